"""The columns that every results.csv has. Any other measure or setting comes after them."""

from ..evaluation import PRINTED_MEASURES, TITLES, USUAL_MEASURES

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
    *PRINTED_MEASURES,
    "binary_scores",
    "libraries",
    *TITLES,
    "predictions",
    "wrapper",
    "repeat",
    "train_size",
)
