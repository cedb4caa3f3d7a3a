"""Testing a fitted estimator, and what is kept of the test."""

import time
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, TypedDict

import numpy as np

from ..data import Answers, Dataset, header_of, in_label_order, with_header
from ..methods import Method, MultiLabelClassifier, own_predictions
from ..model import ProblemMember
from ._compared import compared
from ._foreign import Foreign
from ._measures import measures_of
from ._tuning import TunedCV

Fitted: TypeAlias = MultiLabelClassifier | Foreign


class TuningRecord(TypedDict):
    chosen: dict[str, object]
    # As JSON: ``params``, ``seconds``, ``left_out``, and the score under its measure's name.
    trials: list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of a fold. Its model is not, since that would share the heap with the next."""

    answers: Answers
    metrics: dict[str, float]
    fit_seconds: float  # Tuning included.
    predict_seconds: float
    build_seconds: float  # Of the final model alone.
    engine: str
    tuning: TuningRecord | None = None
    gives_margins: bool = False
    wrapper: str | None = None  # What trained a copy of a single-label classifier for each label.
    # Only our own methods have these.
    settings: dict[str, object] = field(default_factory=dict)  # With the threshold that was used.
    rows_made: int | None = None
    classes: int | None = None


def outcome_of_fitted(
    fitted: Fitted, test: Dataset, confidence: bool, *, fit_seconds: float = 0, n_unknown: int = 0
) -> Outcome:
    """The last ``n_unknown`` labels of the test set are new to the model, and count as missed."""
    method = chosen_method(fitted)
    started = time.perf_counter()
    answers = _answers(method, test, confidence)
    predict_seconds = time.perf_counter() - started
    names = method.label_names_
    if n_unknown:
        answers, names = _padded(answers, n_unknown), test.label_names
    true = in_label_order(test.Y, names).matrix()
    own = {label.name: label for label in header_of(test.Y) or ()}
    if own.keys() >= set(names):  # Its labels may have parents.
        true = with_header(true, tuple(own[name] for name in names))
    outcome = Outcome(
        answers=answers,
        metrics=measures_of(compared(true, answers.labels, answers.scores)),
        fit_seconds=fit_seconds,
        predict_seconds=predict_seconds,
        build_seconds=fit_seconds,
        engine=method.engine_,
    )
    if isinstance(method, Foreign):
        return _with_facts_of_foreign(outcome, method)
    if isinstance(method, Method):
        outcome = _with_facts_of_method(outcome, method)
    elif hasattr(method, "threshold"):  # MEKA's classifiers have one.
        outcome = replace(outcome, settings={"threshold": method.threshold})
    if isinstance(fitted, TunedCV):
        return replace(outcome, build_seconds=fitted.refit_seconds_, tuning=tuning_record(fitted))
    return outcome


def chosen_method(fitted: Fitted) -> Fitted:
    """Under tuning, the method with the chosen settings."""
    return fitted.best_estimator_ if isinstance(fitted, TunedCV) else fitted


def _answers(method: Fitted, test: Dataset, confidence: bool) -> Answers:
    if isinstance(method, MultiLabelClassifier) and own_predictions(method):
        return Answers(method.predict(test.X).astype(int), method.predict_proba(test.X))
    if isinstance(method, Method):
        return method.model_.answers(test.X, method.n_jobs, confidence)
    return method.answers(test.X)


def _padded(answers: Answers, n_more: int) -> Answers:
    """With more labels, which are never predicted and score 0."""
    widths = (0, 0), (0, n_more)
    return answers._replace(
        labels=np.pad(answers.labels, widths), scores=np.pad(answers.scores, widths)
    )


def _with_facts_of_foreign(outcome: Outcome, foreign: Foreign) -> Outcome:
    tuning = None
    if best := getattr(foreign.estimator, "best_params_", None):
        chosen: dict[str, object] = {name: spelled(value) for name, value in best.items()}
        tuning = TuningRecord(chosen=chosen, trials=[])
    metrics = dict(outcome.metrics)
    if foreign.member.gives_margins:  # They are no probabilities, even if they lie from 0 to 1.
        metrics.pop("log_loss", None)
    return replace(
        outcome,
        metrics=metrics,
        build_seconds=getattr(foreign.estimator, "refit_time_", outcome.fit_seconds),
        tuning=tuning,
        gives_margins=foreign.member.gives_margins,
        wrapper=foreign.wrapper,
    )


def _with_facts_of_method(outcome: Outcome, method: Method) -> Outcome:
    settings: dict[str, object] = {
        name: spelled(value)
        for name, value in method.get_params(deep=False).items()
        if name != "n_jobs"
    }
    if "threshold" in settings:
        settings["threshold"] = method.threshold_
    members = [member for member in method.members_ if isinstance(member, ProblemMember)]
    return replace(
        outcome,
        settings=settings,
        rows_made=sum(member.n_rows for member in members),
        classes=max((member.n_classes for member in members), default=0),
    )


def spelled(value: object) -> str | int | float | None:
    """A parameter's value as JSON and a CSV cell can hold it."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float | None) else " ".join(repr(value).split())


def tuning_record(search: TunedCV) -> TuningRecord:
    return {"chosen": search.best_params_, "trials": [vars(trial) for trial in search.trials_]}
