"""Training Calibrated Pruned Sets: scale, fit the experts, and mix their held-out opinions."""

from ._copies import merged_copies
from ._experts import fit_experts
from ._familiarity import fit_familiarity
from ._held_out import HeldOut, held_out
from ._meaning import fit_meaning
from ._mixture import fit_mixture
from ._rule import fit_rule
from ._training_set import TrainingSet, scaled

__all__ = [
    "HeldOut",
    "TrainingSet",
    "fit_experts",
    "fit_familiarity",
    "fit_meaning",
    "fit_mixture",
    "fit_rule",
    "held_out",
    "merged_copies",
    "scaled",
]
