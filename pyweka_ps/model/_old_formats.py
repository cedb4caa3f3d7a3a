"""All that the files, pickles and plugins of version 0.1.0 need."""

import struct
import sys
from types import ModuleType
from typing import Any

import numpy as np

from .. import bridge
from .._errors import SetupError
from .._table import Header
from ..data import Columns, on_value
from ._members import WekaMember
from ._rules import Threshold, TopLabels, threshold_rule
from ._votes import SoftVote, Vote, VoteShare
from ._wire import ints, texts

# Format 1 stored only the method, which implied its class and its vote.
_METHODS = {
    "cm": ("LabelPowerset", "vote"),
    "bm": ("BinaryRelevance", "soft_vote"),
    "rm": ("LabelRanking", "soft_vote"),
    "ps": ("PrunedSets", "vote"),
    "eps": ("EnsemblePrunedSets", "vote_share"),
    "rakel": ("RAkEL", "vote"),
    "algl": ("LabelClustering", "vote"),
}

# Pickles name these two modules. The classes that replace theirs have the same fields.
for _name, _classes in (("_inputs", {"Schema": Columns}), ("_voting", {"Member": WekaMember})):
    _module = ModuleType(f"pyweka_ps.methods.{_name}")
    vars(_module).update(_classes)
    sys.modules[_module.__name__] = _module


def first_manifest_upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    estimator, combiner = _METHODS[manifest["method"]]
    rule = threshold_rule(manifest["threshold"], keep_top=manifest["method"] == "rm")
    binary = manifest["binary_classes"]
    return manifest | {
        "estimator": estimator,
        "binary_classes": binary and {"items": binary, "dtype": None},
        "encoders": [],
        "members": [_member(*each) for each in enumerate(manifest["members"])],
        "combiner": {"tag": combiner},
        "rule": {"tag": rule.tag, **rule.stored()},
    }


def _member(number: int, entry: dict[str, Any]) -> dict[str, Any]:
    table = np.zeros((len(entry["classes"]), len(entry["labels"])), dtype=bool)
    for row, places in zip(table, entry["classes"], strict=True):
        row[places] = True
    return {
        "tag": "weka",
        "labels": np.array(entry["labels"], dtype=int),
        "table": table,
        "n_rows": int(entry["rows"]),
        "trained": {"trained": f"members/{number}"},
    }


def first_java_bytes(model: Any, labels: Header, summary: str) -> bytes:
    """A Model for a plugin that was installed before the package was upgraded."""
    if model.encoders or not isinstance(model.combiner, Vote):
        raise SetupError(
            "The MEKA plugin is too old for this data. Run `pyweka-ps meka install` again, and "
            "restart MEKA."
        )
    pieces = [struct.pack(">i", 1), _flat(model.columns.features), bytes([model.columns.named])]
    pieces += [_flat(labels), texts([on_value(label) for label in labels])]
    pieces.append(struct.pack(">i", len(model.members)))
    for member in model.members:
        pieces += [member._trained.to_bytes(), ints(member.labels)]
        pieces += [ints(member.labels[row]) for row in member.table]
    rule, kind = model.rule, type(model.combiner)
    vote = len(labels), kind is SoftVote, kind is VoteShare, model.recipe.method == "rm"
    threshold = rule.value if isinstance(rule, Threshold) else 0
    count = rule.count if isinstance(rule, TopLabels) else 0
    return b"".join([*pieces, struct.pack(">i???di", *vote, threshold, count), texts([summary])])


def _flat(header: Header) -> bytes:
    kinds, counts, names = bridge.flat_header(header)
    return ints(kinds) + ints(counts) + texts(names)
