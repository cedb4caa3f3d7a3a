"""The steps that methods share: making problems, pruning, training and choosing thresholds."""

from ._encoding import encoded
from ._identifiers import without_row_numbers as without_row_numbers
from ._problem import Problem, count_label_sets
from ._problem_files import write_problems
from ._pruning import pruned_sets
from ._thresholds import decide, jaccard, learn_threshold
from ._trainer import Trainer

__all__ = [
    "Problem",
    "Trainer",
    "count_label_sets",
    "decide",
    "encoded",
    "jaccard",
    "learn_threshold",
    "pruned_sets",
    "write_problems",
]
