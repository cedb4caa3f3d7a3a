"""Pretrained sentence encoders, which give a text a vector for its meaning."""

from ._choice import (
    DEFAULT_ENCODER as DEFAULT_ENCODER,
    encoder_for_model as encoder_for_model,
    encoder_for_training as encoder_for_training,
)
from ._encoder import SentenceEncoder as SentenceEncoder
