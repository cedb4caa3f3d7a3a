"""Bringing what earlier releases stored up to date: model files, pickles and study cells.

No other Python module knows an old format. A MEKA model must open with no Python, so its migration
is in Java, in FirstFormat.java.
"""

import inspect
import pkgutil
import sys
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from ._settings import top_count

if TYPE_CHECKING:
    from .methods import Method

Json = dict[str, Any]

# Model files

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


def upgraded_manifest(manifest: Json) -> Json:
    """A model file's JSON document, in the present format."""
    if manifest["format_version"] < 2:
        manifest = _with_parts(manifest)
    if manifest["format_version"] < 3:
        manifest = _with_units(manifest)
    if manifest["format_version"] < 4:
        manifest = manifest | {"familiarity": None}
    return manifest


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


# Pickles

# Pickles of format 1 name these classes. Those that replace them have the same fields.
_MOVED_CLASSES = {
    "pyweka_ps.methods._inputs:Schema": "pyweka_ps.data:Columns",
    "pyweka_ps.methods._voting:Member": "pyweka_ps.model:WekaMember",
}


def register_moved_classes() -> None:
    """Let pickle find each class under its old name."""
    for old, new in _MOVED_CLASSES.items():
        module, name = old.split(":")
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], name, pkgutil.resolve_name(new))


def upgrade_unpickled(method: "Method") -> None:
    """Give a method the settings that are newer than its pickle, and its model as one value."""
    from .model import Model, threshold_rule

    for kind in type(method).__mro__:
        if vars(kind).get("short_name"):
            for name, parameter in inspect.signature(kind).parameters.items():
                if not hasattr(method, name) and parameter.default is not parameter.empty:
                    setattr(method, name, parameter.default)
    state = method.__dict__
    if "_schema" in state:  # Format 1 kept the model's parts as attributes.
        columns, members = state.pop("_schema"), tuple(state.pop("members_"))
        features = tuple(column._replace(unit=None) for column in columns.features)
        columns = replace(columns, features=features)
        rule = threshold_rule(state.pop("threshold_"), method.keeps_top_label)
        method._model = Model(columns, (), members, method.combiner, rule, method._recipe())


# Study cells

_MEASURES_SINCE_FORMAT_2 = ["auc_micro", "auc_macro", "coverage", "log_loss"]


def upgraded_cell(record: Json) -> Json:
    """A stored fold in the present format. Its ``format_version`` stays that of its file."""
    if record["format_version"] > 2:
        return record
    if record["format_version"] == 2:
        return record | {"measured": [*record["metrics"], *_MEASURES_SINCE_FORMAT_2]}
    # Format 1 had only our own methods, whose defaults never change.
    method, learner = record["identity"]["method"], str(record["settings"].get("learner")).split()
    is_plain_smo = learner[0].endswith("SMO") and "-M" not in learner
    return record | {
        "basis": {"versions": {"weka": record["versions"]["weka"], method: "1"}},
        "chosen": {},
        "measured": list(record["metrics"]),
        "binary_scores": method in ("cm", "ps", "algl") or (method == "bm" and is_plain_smo),
    }


def correction_marks(estimator: object, is_tuned: bool, has_weights: bool, has_dates: bool) -> Json:
    """Keys for a fold's identity, so that a fold which an old release got wrong is not reused."""
    # Release 0.1.0 tuned a threshold in place of a count of labels.
    keeps_count = is_tuned and top_count(getattr(estimator, "threshold", None))
    # Release 0.2.0 dropped the row weights of another library's single-label estimator, and gave
    # any estimator its dates in milliseconds.
    is_ours = type(estimator).__module__.startswith("pyweka_ps.")
    marks = {"kept_count": keeps_count, "kept_weights": has_weights and not is_ours}
    marks["dates_in_years"] = has_dates and not is_ours
    marks["run_as_given"] = not is_ours and _may_have_been_wrapped(estimator)
    return {name: True for name, applies in marks.items() if applies}


def _may_have_been_wrapped(estimator: Any) -> bool:
    """Releases up to 0.3.0 trained a copy for each label if a fit failed, and kept no trace of it.

    scikit-learn's own multi-label estimators fail so only for a step or a setting of one label.
    """
    if not (hasattr(estimator, "__sklearn_tags__") and hasattr(estimator, "get_params")):
        return False
    from sklearn.utils import get_tags

    from .learning import parts_of

    parts = parts_of(estimator)
    if any(hasattr(part, "param_grid") or hasattr(part, "param_distributions") for part in parts):
        return False
    if not all(type(part).__module__.startswith("sklearn.") for part in parts):
        return True
    steps = [part for part in parts if hasattr(part, "transform") and not hasattr(part, "predict")]
    return (
        not get_tags(estimator).target_tags.multi_output
        or any(get_tags(step).target_tags.required for step in steps)
        or any(isinstance(getattr(part, "class_weight", None), dict) for part in parts)
        or any(getattr(part, "monotonic_cst", None) is not None for part in parts)
    )
