"""Bringing the stored folds of earlier releases up to date, or running them again."""

from typing import Any

from sklearn.utils import get_tags

from .._settings import top_count
from ..learning import parts_of

Json = dict[str, Any]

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
