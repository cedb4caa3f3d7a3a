"""Bringing the model files of earlier releases up to date.

A MEKA model must open with no Python, so its migration is in Java: Model.read.
"""

from typing import Any

import numpy as np

from .._settings import top_count

Json = dict[str, Any]

# Format 1 stored only the method, which implied its class and its vote.
_FIRST_METHODS = {
    "cm": ("LabelPowerset", "vote"),
    "bm": ("BinaryRelevance", "soft_vote"),
    "rm": ("LabelRanking", "soft_vote"),
    "ps": ("PrunedSets", "vote"),
    "eps": ("EnsemblePrunedSets", "vote_share"),
    "rakel": ("RAkEL", "vote"),
    "algl": ("LabelClustering", "vote"),
}
# Before format 4 these stood in the code.
_OF_SHARES = {"smoothing": 0.005, "logits_per_margin": 3}
_CONSTANTS: dict[str, Json] = {
    "scaling": {"most_deviations": 4},
    "trees": _OF_SHARES,
    "pairs": {"sharpness": 4, **_OF_SHARES},
    "mixture": {"bends": np.array([-1, -0.5, 0, 0.5]), "unvoted_share": 0.001},
    "best_expected": {"known_candidates": 10, "sets_summed": 100},
}


def upgraded_manifest(manifest: Json) -> Json:
    """A model file's JSON document, in the present format."""
    if manifest["format_version"] < 2:
        manifest = _with_parts(manifest)
    if manifest["format_version"] < 3:
        manifest = _with_units(manifest)
    if manifest["format_version"] < 4:
        manifest = _with_constants(manifest)
    return {"familiarity": None, "tag_rules": None} | manifest


def _with_constants(stored: Any) -> Any:
    if isinstance(stored, list):
        return [*map(_with_constants, stored)]
    if not isinstance(stored, dict):
        return stored
    own = {name: _with_constants(value) for name, value in stored.items()}
    return _CONSTANTS.get(str(stored.get("tag")), {}) | own


def _with_units(manifest: Json) -> Json:
    """Before format 3 no unit was stored, and a DataFrame's ? could be one of a column's values."""
    features = [column | {"unit": None} for column in manifest["features"]]
    for encoder in manifest["encoders"]:
        for vocabulary in encoder.get("vocabularies", ()):
            if vocabulary["unit"] == "value" and "?" in vocabulary["terms"]:
                features[vocabulary["column"]]["values"] = ["?"]
    return manifest | {"features": features}


def _with_parts(manifest: Json) -> Json:
    estimator, combiner = _FIRST_METHODS[manifest["method"]]
    threshold, binary = manifest["threshold"], manifest["binary_classes"]
    rule: Json
    if count := top_count(threshold):
        rule = {"tag": "top_labels", "count": count}
    else:
        keep_top = manifest["method"] == "rm"
        rule = {"tag": "threshold", "value": float(threshold), "keep_top": keep_top}
    return manifest | {
        "estimator": estimator,
        "binary_classes": binary and {"items": binary, "dtype": None},
        "encoders": [],
        "members": [_member(*each) for each in enumerate(manifest["members"])],
        "combiner": {"tag": combiner},
        "rule": rule,
    }


def _member(number: int, entry: Json) -> Json:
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
