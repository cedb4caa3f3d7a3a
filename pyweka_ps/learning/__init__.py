"""The steps that methods share: making problems, pruning, training and choosing thresholds."""

from ._column_skill import (
    column_skills as column_skills,
    said_of_deciding_columns as said_of_deciding_columns,
)
from ._estimators import (
    encoded_for as encoded_for,
    fit_with_any_seed as fit_with_any_seed,
    form_for as form_for,
    parts_of as parts_of,
    set_unset_seeds as set_unset_seeds,
    weight_parameter as weight_parameter,
)
from ._problem import Problem, chain, count_label_sets, draw_sample, one_label
from ._problem_files import write_problems
from ._pruning import pruned_sets
from ._python_learner import (
    check_python_learner as check_python_learner,
    is_python_learner as is_python_learner,
)
from ._tag_rules import fit_tag_rules as fit_tag_rules
from ._thresholds import decide, jaccard, learn_threshold
from ._trainer import Trainer
from ._weka_learner import encoded_for_weka as encoded_for_weka

__all__ = [
    "Problem",
    "Trainer",
    "chain",
    "count_label_sets",
    "decide",
    "draw_sample",
    "jaccard",
    "learn_threshold",
    "one_label",
    "pruned_sets",
    "write_problems",
]
