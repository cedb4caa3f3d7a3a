"""pyweka-ps evaluate"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.special import expit

from .._errors import InputError, counting_warnings, warn
from .._progress import progress_bar
from .._read_options import ReadOptions
from .._table import Array, Header
from ..data import (
    Answers,
    Layout,
    Source,
    account_of_reading,
    open_grouped,
    open_source,
    with_test_set,
)
from ..evaluation import Folds, Outcome, Protocol, TunedCV, after_filters, outcome_of_fitted
from ..io import check_table_output, is_model_file
from ..labels import tag_cells
from ..methods import Method, load_model
from ..model import Model
from ._answers import Kept, check_confidence, features_in, layout_options, picked, take_layout
from ._data_options import codebook_option, data_options, take_read_options
from ._evaluation_report import ORDERS, print_result, summary
from ._method_options import learning_options, method_name
from ._options import allow_option, given_options, json_option
from ._output import print_json
from ._outside import chosen_estimator, filter_options, meka_option, python_options, take_filters
from ._review import review_option, write_review
from ._row_warnings import warn_of_deciding_columns

_NEED_PREDICTIONS = ("as_tags", "top", "confidence", "true_tags")


@dataclass(frozen=True, eq=False)
class _Run:
    """A method, tested on the rows of one file."""

    method: str
    file: Source
    kept: Kept
    folds: Folds
    outcomes: list[Outcome]
    filters: list[str]

    @cached_property
    def tested(self) -> Array:
        """The test rows of all folds in turn, as rows of ``folds.test``."""
        return np.concatenate([rows for _, rows in self.folds.splits])

    @cached_property
    def answers(self) -> Answers:
        """For the rows of ``tested``."""
        return Answers.joined([outcome.answers for outcome in self.outcomes])


@click.command()
@click.argument("source", metavar="[MODEL] DATA")
@click.argument("second", metavar="", required=False)
@click.option("--test", metavar="DATA", help="Train on DATA and test on this.")
@click.option("--split", type=float, help="Train on this share of the shuffled rows.")
@click.option("--cv", help="Folds, such as 10, or rounds of folds.  [default: 5x2]")
@click.option("--stratify", is_flag=True, help="Spread each label evenly over the folds.")
@click.option("--group", metavar="COLUMN", help="Keep rows with the same value in one fold.")
@click.option(
    "--copies",
    type=click.Choice(("together", "apart"), case_sensitive=False),
    help="Keep copies of a row in one fold, or not.  [default: together; catalogue: apart]",
)
@click.option("--per-label", is_flag=True, help="Also print each label's precision, recall and F1.")
@click.option(
    "--sort",
    type=click.Choice(ORDERS, case_sensitive=False),
    help="Print the table of labels, sorted by this from the lowest.",
)
@review_option
@click.option("--predictions", metavar="FILE", help="Write each test row's labels.")
@layout_options
@click.option("--true-tags", is_flag=True, help="Add the true tags to the predictions.")
@json_option
@allow_option
@learning_options
@python_options
@filter_options
@meka_option
@codebook_option
@data_options
def evaluate(
    source: str,
    second: str | None,
    test: str | None,
    split: float | None,
    cv: str | None,
    stratify: bool,
    group: str | None,
    copies: str | None,
    per_label: bool,
    sort: str | None,
    review: str | None,
    predictions: str | None,
    keep: tuple[str, ...],
    true_tags: bool,
    as_json: bool,
    allow: tuple[str, ...],
    **options: Any,
) -> None:
    """Train a method and measure it on held-out rows, or measure a saved model on DATA.

    Choose the rows with --test, --split or --cv. The default is five rounds of two folds. --seed
    sets the shuffle.
    """
    if sum(choice is not None for choice in (test, split, cv)) > 1:
        raise InputError("Give only one of --test, --split and --cv.")
    if (stratify or group or copies) and (test or second):
        raise InputError(
            "--stratify, --group and --copies make folds, so they need no test set. Keep one."
        )
    _check_outputs(predictions, review)
    layout, read_options = take_layout(options), take_read_options(options)
    is_saved = is_model_file(source)
    if is_saved:
        if bool(second) == bool(test) or split is not None or cv is not None:
            raise InputError(
                f"{source} is a model. Give one file to test it on, and no --split or --cv: "
                "pyweka-ps evaluate MODEL DATA"
            )
        run = _of_saved_model(
            source, second or test or "", allow, read_options, layout, keep, options
        )
    elif second:
        raise InputError(f"{source} is not a model file. To test on {second}, give it as --test.")
    else:
        protocol = Protocol(split, cv, options["random_state"], stratify, copies)
        run = _by_training(source, test, protocol, group, read_options, layout, keep, options)
    if predictions:
        _write_predictions(predictions, run, layout, true_tags)
    if review:
        scores = run.answers.scores
        scores = expit(scores) if run.outcomes[0].gives_margins else scores
        write_review(
            review, run.file, run.folds.test, run.folds.test_rows, run.tested, scores, run.kept
        )
    tested = run.folds.test.take(run.tested)
    result = summary(run.folds, run.method, run.filters, run.outcomes, tested, run.answers.labels)
    if as_json:
        print_json(result)
    else:
        print_result(result, per_label or bool(sort), sort, is_saved)


def _check_outputs(predictions: str | None, review: str | None) -> None:
    check_table_output(predictions)
    check_table_output(review)
    if predictions and review and Path(predictions).resolve() == Path(review).resolve():
        raise InputError(f"--predictions and --review are both {review}. Give each its own file.")
    given = click.get_current_context().params
    for name in _NEED_PREDICTIONS if review else (*_NEED_PREDICTIONS, "keep"):
        if given[name] and not predictions:
            raise InputError(f"--{name.replace('_', '-')} needs a file. Add --predictions FILE.")


def _by_training(
    source: str,
    test: str | None,
    protocol: Protocol,
    group: str | None,
    read_options: ReadOptions,
    layout: Layout,
    keep: Sequence[str],
    options: dict[str, Any],
) -> _Run:
    filters = take_filters(options)
    name = options["estimator"] or options["meka"] or method_name(options)
    estimator = chosen_estimator(options)
    method = estimator.estimator if isinstance(estimator, TunedCV) else estimator
    check_confidence(layout, name, isinstance(method, Method) and hasattr(method, "confidence"))
    with account_of_reading(sys.stderr) as account:
        file, groups = open_grouped(source, read_options, group)
        data, test_data = file.dataset(), None
        account += file.account(data)
    warn_of_deciding_columns(data)
    if test:
        file = open_source(test, read_options)
        data, test_data = with_test_set(data, file)
    kept, folds = file.typed(keep), Folds.of(data, test_data, protocol, groups)
    outcomes = []
    with counting_warnings(), progress_bar("Folds") as show:
        show(0, len(folds.splits))
        for outcome in folds.evaluate(
            after_filters(filters, estimator), confidence=layout.confidence
        ):
            outcomes.append(outcome)
            show(len(outcomes), len(folds.splits))
    return _Run(name, file, kept, folds, outcomes, [str(each.filter) for each in filters])


def _of_saved_model(
    path: str,
    test: str,
    allow: Sequence[str],
    read_options: ReadOptions,
    layout: Layout,
    keep: Sequence[str],
    options: dict[str, Any],
) -> _Run:
    for name, flag in given_options().items():
        if name in options and name not in ("n_jobs", "embeddings"):
            warn(f"{flag} has no effect on a saved model.")
    method = load_model(path, allow=allow, embeddings=options["embeddings"])
    method.n_jobs = options["n_jobs"] or -1
    model = method.model_
    check_confidence(layout, model.recipe.method, model.rule.has_confidence)
    file = open_source(test, read_options)
    data = file.test_set(features_in(file, model), _labels_in(file, model))
    kept, folds = file.typed(keep), Folds.of_test_set(data)
    n_unknown = len(folds.test.label_names) - len(model.label_names)
    outcome = outcome_of_fitted(method, folds.test, layout.confidence, n_unknown=n_unknown)
    name, filters = model.recipe.method or model.recipe.estimator, model.filters
    return _Run(name, file, kept, folds, [outcome], [each.command for each in filters])


def _labels_in(file: Source, model: Model) -> Header:
    """A model of bare arrays has its labels by position too, unless the file has their names."""
    labels = model.columns.labels
    if model.columns.named or set(names := file.label_names()) & set(model.label_names):
        return labels
    if len(names) != len(labels):
        raise InputError(
            f"{file.path} has {len(names)} labels, and the model has {len(labels)} of other "
            "names. Give it the model's labels."
        )
    return tuple(label._replace(name=name) for label, name in zip(labels, names, strict=True))


def _write_predictions(path: str, run: _Run, layout: Layout, true_tags: bool) -> None:
    test, rows = run.folds.test, run.folds.test_rows[run.tested]
    extra: dict[str, Array | Sequence[str]] = {}
    if true_tags:
        extra["true_tags"] = tag_cells(test.Y[run.tested], test.label_names, layout.tag_separator)
    sizes = [len(tested) for _, tested in run.folds.splits]
    extra["fold"] = np.repeat(np.arange(len(sizes)) + 1, sizes)
    extra["row"] = rows + 1
    layout.output(test.label_names, run.answers, picked(run.kept, rows), extra).write(path)
