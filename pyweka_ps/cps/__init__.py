"""The steps of Calibrated Pruned Sets: scale, train experts, and weigh their held-out opinions."""

from ._lesson import Learned, Lesson
from ._panel import learn_panel
from ._scaling import scaled
from ._weighing import fit_mixture, fit_rule

__all__ = ["Learned", "Lesson", "fit_mixture", "fit_rule", "learn_panel", "scaled"]
