"""Calibrated Pruned Sets (CPS). It is this project's own, and not from the papers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
import sklearn
from threadpoolctl import threadpool_limits

from .._errors import InputError
from .._progress import progress_bar
from .._settings import OBJECTIVE, Count, Seed, generator, thread_count
from .._table import Array
from ..data import Rows
from ..learning import Problem, Trainer
from ..model import BestExpected, Model, SetScores
from ._base import Method


class CalibratedPrunedSets(Method):
    """A probability for every label set, and the set with the best expected score.

    It needs no setting, and takes numbers, categories, missing values, sparse rows, dates and text.
    It learns from every known label cell, and counts the copies of a row as one.

    Parameters
    ----------
    objective : str, default="accuracy"
        What ``predict`` maximises: "accuracy" (the Jaccard index), "exact_match", "f1_example",
        "f1_micro", "f1_macro" or "hamming_loss". Changing it needs no new fit.
    n_jobs : int or None, default=-1
        Threads for training. They do not change the model.
    random_state : int, RandomState or None, default=0
        Seeds the inner folds and the trees.

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> data = load_dataset("sample")
    >>> model = CalibratedPrunedSets().fit(data.X[:300], data.Y[:300])
    >>> sets, chances = model.predict_sets(data.X[300:], 3)
    >>> sets.shape, chances.shape, model.confidence(data.X[300:]).shape
    ((100, 3, 6), (100, 3), (100,))
    """

    short_name = "CPS"
    settings = (OBJECTIVE,)
    needs_whole_sets = False
    version = f"2, scikit-learn {sklearn.__version__}"  # Its trees and LIBLINEAR learn here.

    def __init__(
        self, objective: str = "accuracy", *, n_jobs: int | None = -1, random_state: Seed = 0
    ) -> None:
        self.objective = objective
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _learn(self, trainer: Trainer) -> Model:
        # Late, since the other methods need none of the learners that it imports.
        from ..cps import TrainingSet, fit_experts, fit_mixture, fit_rule, merged_copies, scaled

        examples, groups = merged_copies(trainer.examples)
        random = generator(self.random_state)
        # One BLAS thread, since its last bits depend on how many there are.
        with threadpool_limits(1), progress_bar("Learning", or_lines=True) as show:
            data = scaled(examples)
            training = TrainingSet.of(data, examples, groups, random)
            fitted = fit_experts(training, thread_count(self.n_jobs), show)
            opinions = [opinion for each in fitted for opinion in each.held_out.values()]
            mixture = fit_mixture(training, opinions)
            rule = fit_rule(training, mixture, opinions, self.objective)
        experts = tuple(each.expert for each in fitted)
        return Model(data.columns, data.encoders, experts, mixture, rule, self._recipe())

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        raise InputError("cps weighs several models, so it has no one problem. Use --method ps.")

    @property
    def model_(self) -> Model:
        """The fitted model, with the objective that is set now."""
        model = super().model_
        OBJECTIVE.check(self.objective)
        return replace(
            model, rule=replace(cast(BestExpected, model.rule), objective=self.objective)
        )

    def predict_proba(self, X: Rows) -> Array:
        """Each label's probability, of shape (n_rows, n_labels)."""
        return super().predict_proba(X)

    def predict_sets(self, X: Rows, k: int = 5) -> tuple[Array, Array]:
        """Each row's k likeliest label sets, from the likeliest. They may be new ones.

        Returns
        -------
        sets : array of shape (n_rows, k, n_labels)
            0 and 1. There are fewer than k if the labels make fewer sets.
        probabilities : array of shape (n_rows, k)
        """
        Count("k", least=1).check(k)
        batches = cast(Iterator[SetScores], self.model_.batches(X, self.n_jobs))
        sets, chances = zip(*(scores.likeliest(int(k)) for scores in batches), strict=True)
        return np.concatenate(sets).astype(int), np.concatenate(chances)

    def confidence(self, X: Rows) -> Array:
        """The score that each row's prediction is expected to get, from 0 to 1.

        That is the objective's; 1 less the loss for "hamming_loss", and the row's own F1 for
        "f1_micro" and "f1_macro".
        """
        model = self.model_
        return np.concatenate([model.rule.confidence(s) for s in model.batches(X, self.n_jobs)])
