"""What the measures are called, and of what kind each is."""

import re
from collections.abc import Iterable

# Those that every release has taken.
USUAL_MEASURES = {
    "accuracy": "Accuracy",
    "f1_micro": "F1, micro",
    "hamming_loss": "Hamming loss",
    "exact_match": "Exact match",
    "f1_example": "F1, by example",
    "f1_macro": "F1, macro",
    "ranking_loss": "Ranking loss",
    "one_error": "One-error",
    "average_precision": "Average precision",
}
# Those that `evaluate` prints.
PRINTED_MEASURES = USUAL_MEASURES | {
    "f1_hierarchical": "F1, hierarchical",
    "auc_micro": "AUC, micro",
    "auc_macro": "AUC, macro",
    "coverage": "Coverage",
    "log_loss": "Log loss",
}
USUAL_DEPTHS = (1, 3, 5)
_AT_K = {"precision": "Precision", "ndcg": "nDCG"}
TITLES = {
    **PRINTED_MEASURES,
    "precision_micro": "Precision, micro",
    "precision_macro": "Precision, macro",
    "precision_example": "Precision, by example",
    "recall_micro": "Recall, micro",
    "recall_macro": "Recall, macro",
    "recall_example": "Recall, by example",
    "auprc_micro": "AUPRC, micro",
    "auprc_macro": "AUPRC, macro",
    **{f"{name}_at_{k}": f"{title} at {k}" for name, title in _AT_K.items() for k in USUAL_DEPTHS},
}
LOSSES = ("hamming_loss", "ranking_loss", "one_error", "coverage", "log_loss")


def depths_of(measures: Iterable[str]) -> dict[str, int]:
    """The k of each name such as ``precision_at_10``."""
    found = (re.fullmatch(r"(?:precision|ndcg)_at_([1-9][0-9]{0,5})", name) for name in measures)
    return {each[0]: int(each[1]) for each in found if each}


def title_of(measure: str) -> str:
    name, _, k = measure.partition("_at_")
    return f"{_AT_K[name]} at {k}" if k else TITLES[measure]


def is_of_scores(measure: str) -> bool:
    """Whether it judges the labels' scores, and not the predicted sets."""
    of_sets = "accuracy", "hamming_loss", "exact_match", "f1_", "precision_", "recall_"
    return "_at_" in measure or not measure.startswith(of_sets)
