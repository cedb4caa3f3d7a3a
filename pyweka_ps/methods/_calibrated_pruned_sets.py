"""Calibrated Pruned Sets (CPS). It is this project's own, and not from the papers."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np
import sklearn

from .._errors import InputError
from .._progress import progress_bar
from .._settings import (
    EMBEDDINGS,
    OBJECTIVE,
    Count,
    Embeddings,
    Encodes,
    Seed,
    generator,
    thread_count,
)
from .._table import Array
from .._threads import one_blas_thread
from ..data import Dataset, Rows
from ..embeddings import encoder_for_training
from ..encoding import Copies
from ..learning import Problem, Trainer, fit_tag_rules
from ..model import (
    FAMILIAR,
    BestExpected,
    Model,
    Recipe,
    SetScores,
    cut_for,
    with_embeddings,
)
from ._base import Method, check_settings, trainer_for

if TYPE_CHECKING:
    from ..cps import HeldOut

MOST_LABELS = 10_000


class CalibratedPrunedSets(Method):
    """A probability for every label set, and the set with the best expected score.

    It needs no setting, and takes numbers, categories, missing values, sparse rows, dates and text.
    It learns from every known label cell, and counts the copies of a row as one, unless many people
    gave its text. Fitting shows a progress bar on a terminal, and otherwise prints a line to stderr
    about every 15 seconds.

    Parameters
    ----------
    objective : str, default="accuracy"
        What ``predict`` maximises: "accuracy" (the Jaccard index), "exact_match", "f1_example",
        "f1_micro", "f1_macro" or "hamming_loss". Changing it needs no new fit.
    embeddings : str, path or object, default="auto"
        The sentence encoder for columns of text: "none", its name on the Hugging Face Hub, its
        folder, or any object whose ``encode`` turns a list of texts into their vectors. If the
        ``text`` extra is installed, "auto" chooses an English encoder, a multilingual one or none,
        by the training rows. Changed after the fit, it says where the model's own encoder now is.
    n_jobs : int or None, default=-1
        Threads for training and predicting. They change no result.
    random_state : int, RandomState or None, default=0
        Seeds the inner folds and the trees.

    Attributes
    ----------
    label_names_, model_
        As for ``EnsemblePrunedSets``.

    See Also
    --------
    fill_tags : Fills the untagged rows of a DataFrame with this method.

    Examples
    --------
    >>> from pyweka_ps import CalibratedPrunedSets, load_dataset
    >>> data = load_dataset("sample")
    >>> model = CalibratedPrunedSets().fit(data.X[:300], data.Y[:300])
    >>> sets, chances = model.predict_sets(data.X[300:], 3)
    >>> sets.shape, chances.shape, model.confidence(data.X[300:]).shape
    ((100, 3, 6), (100, 3), (100,))
    """

    short_name = "CPS"
    settings = (OBJECTIVE, EMBEDDINGS)
    needs_whole_sets = False
    version = f"5, scikit-learn {sklearn.__version__}"  # It grows the forest's trees.

    embeddings: Embeddings = "auto"

    def __init__(
        self,
        objective: str = "accuracy",
        *,
        embeddings: Embeddings = "auto",
        n_jobs: int | None = -1,
        random_state: Seed = 0,
    ) -> None:
        self.objective = objective
        self.embeddings = embeddings
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _learn(self, trainer: Trainer) -> Model:
        return self._learn_holding_out(trainer)[0]

    def _learn_holding_out(
        self, trainer: Trainer, wanted: Sequence[int] = ()
    ) -> tuple[Model, "HeldOut"]:
        # Late, since the other methods need none of the learners that it imports.
        from .. import cps

        if (n_labels := trainer.examples.Y.shape[1]) > MOST_LABELS:
            raise InputError(
                f"cps learns at most {MOST_LABELS:,} labels, and these rows have {n_labels:,}. "
                "Leave out the rarest ones."
            )
        copies = Copies(trainer.examples.table)
        examples, groups, merged = cps.merged_copies(trainer.examples, copies)
        random, jobs = generator(self.random_state), thread_count(self.n_jobs)
        with one_blas_thread(), progress_bar("Learning", or_lines=True) as show:
            data = cps.scaled(examples)
            training = cps.TrainingSet.of(data, examples, groups, random, merged[list(wanted)])
            # First, so that a fault of the encoder's is met before the long work.
            meaning = cps.fit_meaning(data, training, self._embeddings(), jobs)
            fitted = cps.fit_experts(training, jobs, show) + meaning
            opinions = [opinion for each in fitted for opinion in each.held_out.values()]
            mixture = cps.fit_mixture(training, opinions, jobs)
            tag_rules = fit_tag_rules(training.labels, learns_alone=True)
            held_out = cps.held_out(training, opinions, merged, jobs, tag_rules)
        experts = tuple(each.expert for each in fitted)
        rule = cps.fit_rule(training, held_out, self.objective, tag_rules)
        familiarity = cps.fit_familiarity(data, training, held_out, rule, copies)
        parts = data.encoders, experts, mixture, rule
        return Model(data.columns, *parts, self._recipe(), familiarity, tag_rules), held_out

    def __sklearn_clone__(self) -> "CalibratedPrunedSets":
        """A clone shares an encoder that is an object, which may fill a GPU."""
        without = copy(self).set_params(embeddings=None)
        return Method.__sklearn_clone__(without).set_params(embeddings=self.embeddings)

    def _embeddings(self) -> str | Encodes:
        return EMBEDDINGS.plain(self.embeddings)

    def _versions(self, texts: Sequence[str]) -> dict[str, str]:
        if not texts:
            return {}
        encoder = encoder_for_training(self._embeddings(), texts)  # "auto" depends on the machine.
        return {"encoder": encoder.identity.checksum[:12] if encoder else "none"}

    def _recipe(self) -> Recipe:
        recipe, setting = super()._recipe(), self._embeddings()
        if "embeddings" not in recipe.settings:
            return recipe
        stored = setting if isinstance(setting, str) else "auto"  # No file holds an object.
        return replace(recipe, settings={**recipe.settings, "embeddings": stored})

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        raise InputError("cps weighs several models, so it has no one problem. Use --method ps.")

    @property
    def model_(self) -> Model:
        """The fitted model, with the objective that is set now."""
        model = super().model_
        OBJECTIVE.check(self.objective)
        if self._embeddings() != self._model.recipe.settings.get("embeddings", "auto"):
            model = with_embeddings(model, self._embeddings())
        return replace(
            model, rule=replace(cast(BestExpected, model.rule), objective=self.objective)
        )

    def predict(self, X: Rows, precision: float | None = None) -> Array:
        """The predicted labels: 0 and 1, of shape (n_rows, n_labels).

        With a ``precision``, such as 0.9, only those are kept that are likely enough for that
        share of them to be right, and an ``unfamiliar`` row gets none.
        """
        if precision is None:
            return super().predict(X)
        model = self.model_
        cut, table = cut_for(model.rule, precision), model.read(X)
        labels, chances, _ = model.answers_for(table, self.n_jobs)
        is_familiar = np.c_[model.verdicts_for(table) == FAMILIAR]
        return model.columns.as_given(
            labels * (model.for_cut(labels, chances) >= cut) * is_familiar
        )

    def unfamiliar(self, X: Rows) -> Array:
        """Which rows the model has nothing to go by for, as booleans of shape (n_rows,).

        Such a row is empty, or has no text where the training rows had some, or has a text of
        which the model knows too little, as in another language. Its labels, probabilities and
        confidence mean nothing. Up to 3% of ordinary rows are caught too.
        """
        model = self.model_
        return model.verdicts_for(model.read(X)) != FAMILIAR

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
            Each set's probability.
        """
        Count("k", least=1).check(k)
        model = self.model_
        batches = model.by_batch(
            lambda scores: cast(SetScores, scores).likeliest(int(k), model.tag_rules),
            X,
            self.n_jobs,
        )
        sets, chances = zip(*batches, strict=True)
        return np.concatenate(sets).astype(int), np.concatenate(chances)

    def confidence(self, X: Rows) -> Array:
        """The score that each row's prediction is expected to get, from 0 to 1.

        The score is the measure that ``objective`` names. For "hamming_loss" it is 1 minus the
        loss, and for "f1_micro" and "f1_macro" it is the row's own F1.
        """
        model = self.model_
        return np.concatenate([*model.by_batch(model.confidence, X, self.n_jobs)])


def fit_holding_out(
    method: CalibratedPrunedSets, data: Dataset, wanted: Sequence[int] = ()
) -> "HeldOut":
    """Fits the method, and returns its held-out answers, which no model keeps.

    Of very many rows only some are held out, and the ``wanted`` ones before any other.
    """
    check_settings(method)
    model, held_out = method._learn_holding_out(trainer_for(method, data, None, None), wanted)
    method._adopt(model)
    return held_out
