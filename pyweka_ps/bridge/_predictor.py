"""A whole model in the form that Java runs without Python."""

from collections.abc import Sequence

import jpype

from .._table import Array, Header
from ._jvm import java_class, run
from ._learning import Trained
from ._transfer import ints, java_header


def pack_predictor(
    features: Header,
    named: bool,
    labels: Header,
    on_values: Sequence[str],
    members: Sequence[tuple[Trained, Array, Array]],
    rule: tuple[bool, bool, bool, float, int],
    summary: str,
) -> bytes:
    """Each member comes with its labels and table; ``rule`` is the arguments of Java's Vote."""
    voter = java_class("Vote$Voter")
    voters = [
        voter(
            trained.java, ints(known), jpype.JArray(jpype.JInt, 2)([ints(known[c]) for c in table])
        )
        for trained, known, table in members
    ]
    vote = java_class("Vote")(jpype.JArray(voter)(voters), len(labels), *rule)
    texts = jpype.JArray(jpype.JString)(on_values)
    predictor = java_class("Predictor")(
        java_header(features), named, java_header(labels), texts, vote, summary
    )
    return bytes(memoryview(run(predictor.save())))
