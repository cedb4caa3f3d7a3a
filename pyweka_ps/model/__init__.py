"""A fitted model and its parts. Each part has a twin of the same name and tag in Java."""

from ._dates import DateEncoder as DateEncoder
from ._description import describe as describe, engine_of as engine_of
from ._java_form import java_bytes as java_bytes
from ._members import WekaMember as WekaMember
from ._model import Model, Recipe as Recipe
from ._old_formats import first_java_bytes as first_java_bytes
from ._parts import (
    Combiner as Combiner,
    Encoder as Encoder,
    Member as Member,
    Part as Part,
    Rule as Rule,
    Scores as Scores,
)
from ._rules import (
    Threshold as Threshold,
    TopLabels as TopLabels,
    best_first as best_first,
    threshold_rule as threshold_rule,
)
from ._text import (
    TextEncoder as TextEncoder,
    Vocabulary as Vocabulary,
    count_terms as count_terms,
    texts_of as texts_of,
)
from ._votes import SoftVote, Vote, VoteShare

__all__ = ["Model", "SoftVote", "Vote", "VoteShare"]
