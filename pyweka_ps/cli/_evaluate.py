"""pyweka-ps evaluate"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from .._errors import InputError, warn
from .._files import check_output
from .._progress import progress_bar
from .._quick_start import import_scikit_learn
from ._answers import by_position, check_confidence, layout_options, take_layout
from ._evaluation_report import ORDERS, print_result, summary
from ._options import (
    allow_option,
    data_options,
    json_option,
    learning_options,
    make_estimator,
    suggest_cps,
    take_reading,
)
from ._output import print_json
from ._outside import outside_options, take_outside_estimator

if TYPE_CHECKING:
    from ..data import Layout, ReadOptions, Source
    from ..evaluation import Folds, Outcome

_NEED_PREDICTIONS = ("as_tags", "top", "confidence", "true_tags")


@click.command()
@click.argument("source", metavar="[MODEL] DATA")
@click.argument("second", metavar="", required=False)
@click.option("--test", metavar="DATA", help="Train on DATA and test on this.")
@click.option("--split", type=float, help="Train on this share of the shuffled rows.")
@click.option("--cv", help="Folds, such as 10, or rounds of folds.  [default: 5x2]")
@click.option("--stratify", is_flag=True, help="Spread each label evenly over the folds.")
@click.option("--group", metavar="COLUMN", help="Keep rows with the same value in one fold.")
@click.option("--per-label", is_flag=True, help="Also print each label's precision, recall and F1.")
@click.option(
    "--sort",
    type=click.Choice(list(ORDERS), case_sensitive=False),
    help="Print the labels by this, from the lowest.",
)
@click.option("--review", metavar="FILE", help="Write the rows whose given tags are most doubted.")
@click.option("--predictions", metavar="FILE", help="Write each test row's labels: CSV or ARFF.")
@layout_options
@click.option("--true-tags", is_flag=True, help="Add the true tags to the predictions.")
@json_option
@allow_option
@learning_options
@outside_options
@data_options
def evaluate(
    source: str,
    second: str | None,
    test: str | None,
    split: float | None,
    cv: str | None,
    stratify: bool,
    group: str | None,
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
    """Train a method and measure it on held-out rows, or measure a saved model on DATA."""
    if sum(choice is not None for choice in (test, split, cv)) > 1:
        raise InputError("Give only one of --test, --split and --cv.")
    if (stratify or group) and (test or second):
        raise InputError("--stratify and --group make folds, so they need no test set. Keep one.")
    _check_outputs(predictions, review)
    import numpy as np
    from scipy.special import expit

    from ..data import Answers, is_model_file, tag_cells

    layout, reading = take_layout(options), take_reading(options)
    is_saved = is_model_file(source)
    if is_saved:
        if bool(second) == bool(test) or split is not None or cv is not None:
            raise InputError(
                f"{source} is a model. Give one file to test it on, and no --split or --cv: "
                "pyweka-ps evaluate MODEL DATA"
            )
        run = _of_saved_model(source, second or test or "", allow, reading, layout, keep, options)
    elif second:
        raise InputError(f"{source} is not a model file. To test on {second}, give it as --test.")
    else:
        protocol = split, cv, options["random_state"], stratify
        run = _by_training(source, test, protocol, group, reading, layout, keep, options)
    method, file, kept, folds, outcomes = run
    answers = Answers.joined([outcome.answers for outcome in outcomes])
    tested = np.concatenate([rows for _, rows in folds.splits])

    if predictions:
        names, rows = folds.test.label_names, folds.test_rows[tested]
        extra: dict[str, Any] = {}
        if true_tags:
            extra["true_tags"] = tag_cells(folds.test.Y[tested], names, layout.tag_separator)
        sizes = [len(each) for _, each in folds.splits]
        extra |= {"fold": np.repeat(np.arange(len(sizes)) + 1, sizes), "row": rows + 1}
        layout.output(names, answers, _picked(kept, rows), extra).write(predictions)
    if review:
        scores = expit(answers.scores) if outcomes[0].gives_margins else answers.scores
        _write_review(review, file, kept, folds, tested, scores)
    result = summary(folds.train.name, method, outcomes, folds.test.take(tested), answers.labels)
    if as_json:
        print_json(result)
    else:
        print_result(result, per_label or bool(sort), sort, is_saved)
        if not is_saved and method == options["method"]:
            suggest_cps()


def _check_outputs(predictions: str | None, review: str | None) -> None:
    check_output(predictions)
    check_output(review)
    if predictions and review and Path(predictions).resolve() == Path(review).resolve():
        raise InputError(f"--predictions and --review are both {review}. Give each its own file.")
    given = click.get_current_context().params
    for name in _NEED_PREDICTIONS + ("keep",) * (not review):
        if given[name] and not predictions:
            raise InputError(f"--{name.replace('_', '-')} needs a file. Add --predictions FILE.")


Kept = Mapping[str, Sequence[str]]
Run = tuple[str, "Source", Kept, "Folds", list["Outcome"]]


def _by_training(
    source: str,
    test: str | None,
    protocol: tuple[Any, ...],
    group: str | None,
    reading: "ReadOptions",
    layout: "Layout",
    keep: Sequence[str],
    options: dict[str, Any],
) -> Run:
    from ..data import open_grouped, open_source, with_test_set

    name = options["estimator"] or options["meka"] or options["method"]
    check_confidence(layout, name)
    with ThreadPoolExecutor(1) as aside:  # Java reads while scikit-learn is imported.
        aside.submit(import_scikit_learn)
        file, groups = open_grouped(source, reading, group)
        data, test_data = file.dataset(), None
        if test:
            file = open_source(test, reading)
            data, test_data = with_test_set(data, file)
    from ..evaluation import Folds, Protocol

    kept, estimator = file.typed(keep), take_outside_estimator(options)
    estimator = make_estimator(options) if estimator is None else estimator
    folds = Folds.of(data, test_data, Protocol(*protocol), groups)
    outcomes = []
    with progress_bar("Folds") as show:
        show(0, len(folds.splits))
        for outcome in folds.evaluate(estimator, confidence=layout.confidence):
            outcomes.append(outcome)
            show(len(outcomes), len(folds.splits))
    return name, file, kept, folds, outcomes


def _of_saved_model(
    path: str,
    test: str,
    allow: Sequence[str],
    reading: "ReadOptions",
    layout: "Layout",
    keep: Sequence[str],
    options: dict[str, Any],
) -> Run:
    from ..data import open_source
    from ..evaluation import Folds, outcome_of_fitted
    from ..methods import load_model

    context = click.get_current_context()
    for parameter in context.command.params:
        is_given = context.get_parameter_source(str(parameter.name)) != ParameterSource.DEFAULT
        if is_given and parameter.name in options.keys() - {"n_jobs"}:
            warn(f"{parameter.opts[0]} has no effect on a saved model.")
    method = load_model(path, allow=allow)
    method.n_jobs = options["n_jobs"] or -1
    model = method.model_
    check_confidence(layout, model.recipe.method)
    file = open_source(test, reading)
    data = None if model.columns.named else by_position(model, file, needs_labels=True)
    if data is None or set(data.label_names) & set(model.label_names):
        named = file.test_set(
            data.X.header if data else model.columns.features, model.columns.labels
        )
        data = replace(named, X=data.X) if data else named
    elif data.Y.shape[1] != len(model.label_names):
        raise InputError(
            f"{test} has {data.Y.shape[1]} labels, and the model has {len(model.label_names)} of "
            "other names. Give it the model's labels."
        )
    kept, folds = file.typed(keep), Folds.of_test_set(data)
    n_unknown = len(folds.test.label_names) - len(model.label_names)
    outcome = outcome_of_fitted(method, folds.test, layout.confidence, n_unknown=n_unknown)
    return model.recipe.method or model.recipe.estimator, file, kept, folds, [outcome]


def _picked(kept: Kept, rows: Any) -> Kept:
    return {name: [cells[row] for row in rows.tolist()] for name, cells in kept.items()}


def _write_review(
    path: str, file: "Source", kept: Kept, folds: "Folds", tested: Any, scores: Any
) -> None:
    import numpy as np

    from ..data import Output, tag_cells
    from ..evaluation import doubts

    found = doubts(folds.test.Y, tested, scores)
    rows, names = folds.test_rows[found.rows], folds.test.label_names
    tags = {"given": folds.test.Y[found.rows], "missing": found.missing, "wrong": found.wrong}
    results: list[tuple[str, Any]] = [("row", rows + 1)]
    results += [("line", np.array(file.lines)[rows])] if file.lines else []
    results += [("doubt", found.doubt)]
    results += [(k, tag_cells(Y, names, file.reading.tag_separator)) for k, Y in tags.items()]
    if not kept and file.lines:  # A reader needs the text to judge by.
        kept = file.typed([c.name for c in folds.test.X.header if c.kind == "string"])
    Output(results, _picked(kept, rows)).write(path)
    click.echo(f"Wrote {len(rows)} doubted rows of {len(set(tested))} to {path}", err=True)
