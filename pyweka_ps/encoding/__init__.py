"""Encoders, which turn columns into features, and what they must not learn from."""

from ._copies import Copies as Copies
from ._dates import DateEncoder as DateEncoder
from ._encoder import Encoded as Encoded, Encoder as Encoder, encoded as encoded
from ._filter import FilterEncoder as FilterEncoder
from ._identifiers import without_row_numbers as without_row_numbers
from ._indicators import Indicators as Indicators
from ._privacy import (
    FEWEST_SOURCES as FEWEST_SOURCES,
    sources_with_stock_answers as sources_with_stock_answers,
    with_rare_categories_withheld as with_rare_categories_withheld,
)
from ._roles import TERM as TERM
from ._scaling import Scaling as Scaling, counted_features as counted_features
from ._terms import (
    WORD_AS_READ as WORD_AS_READ,
    count_terms as count_terms,
    folded as folded,
    texts_of as texts_of,
)
from ._text import (
    TextEncoder as TextEncoder,
    Vocabulary as Vocabulary,
    free_text_columns as free_text_columns,
    vocabularies_of as vocabularies_of,
)
