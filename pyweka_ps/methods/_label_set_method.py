"""What the methods share that predict the label set of one class."""

from dataclasses import replace

from ..learning import Trainer
from ..model import ClassDistribution, Model, WinningClass
from ._base import Method


class LabelSetMethod(Method):
    scores_from: str

    def _learn(self, trainer: Trainer) -> Model:
        model = super()._learn(trainer)
        if self.scores_from == "winner":
            return model
        return replace(model, combiner=ClassDistribution(), rule=WinningClass())
