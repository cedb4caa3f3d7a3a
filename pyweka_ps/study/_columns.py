"""The columns that every results.csv has. Any other measure or setting comes after them."""

from ..evaluation import PRINTED_MEASURES, TITLES, USUAL_MEASURES

OF_HIERARCHIES = "f1_hierarchical"  # Only a study with parents among its labels has this column.
SETTINGS = "min_size", "p", "strategy", "b", "k", "threshold", "learner", "random_state"
COLUMNS = (
    "dataset",
    "method",
    "fold",
    *USUAL_MEASURES,
    "build_seconds",
    "predict_seconds",
    "rows_made",
    "classes",
    *SETTINGS,
    "pyweka_ps",
    "weka",
    *(name for name in PRINTED_MEASURES if name != OF_HIERARCHIES),
    "binary_scores",
    "libraries",
    *(name for name in TITLES if name != OF_HIERARCHIES),
    "predictions",
    "wrapper",
    "repeat",
    "train_size",
)
