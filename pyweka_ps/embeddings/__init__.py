"""Pretrained sentence encoders, which give a text a vector for its meaning."""

from ._boilerplate import (
    boilerplate_of as boilerplate_of,
    without_boilerplate as without_boilerplate,
)
from ._choice import (
    ENGLISH_ENCODER as ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER as MULTILINGUAL_ENCODER,
    encoder_for_model as encoder_for_model,
    encoder_for_training as encoder_for_training,
    is_chosen_by_texts as is_chosen_by_texts,
    prepare_to_choose as prepare_to_choose,
    say_once as say_once,
)
from ._encoder import Identity as Identity, SentenceEncoder as SentenceEncoder
from ._files import START_ONLY as START_ONLY
from ._vector_files import load_vectors as load_vectors, save_vectors as save_vectors
