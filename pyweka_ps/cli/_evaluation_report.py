"""What `evaluate` prints."""

from statistics import mean, stdev
from typing import TypedDict

import click

from .._errors import listed
from .._table import Array
from ..data import Dataset
from ..evaluation import (
    PRINTED_MEASURES,
    Facts,
    Folds,
    Outcome,
    TuningRecord,
    compared,
    per_label_of,
    sentences_of,
)
from ._output import print_table, tuning_lines

ORDERS = ("f1", "precision", "recall", "rows", "name")


class _FoldRecord(TypedDict):
    metrics: dict[str, float]
    engine: str
    threshold: object
    fit_seconds: float
    predict_seconds: float
    tuning: TuningRecord | None
    wrapper: str | None


class Summary(Facts):
    """What ``--json`` prints."""

    data: str
    method: str
    filters: list[str]
    engine: str
    folds: int
    metrics: dict[str, float]
    fit_seconds: float
    predict_seconds: float
    per_fold: list[_FoldRecord]
    per_label: dict[str, dict[str, float]]


def summary(
    folds: Folds,
    method: str,
    filters: list[str],
    outcomes: list[Outcome],
    tested: Dataset,
    predicted: Array,
) -> Summary:
    records = [_fold_record(outcome) for outcome in outcomes]
    by_label = per_label_of(compared(tested.Y, predicted))
    return {
        "data": folds.train.name,
        **folds.facts(),
        "method": method,
        "filters": filters,
        "engine": records[0]["engine"],
        "folds": len(records),
        "metrics": {name: mean(values) for name, values in _by_measure(records).items()},
        "fit_seconds": sum(record["fit_seconds"] for record in records),
        "predict_seconds": sum(record["predict_seconds"] for record in records),
        "per_fold": records,
        "per_label": {
            name: {key: values[index].item() for key, values in by_label.items()}
            for index, name in enumerate(tested.label_names)
        },
    }


def _by_measure(folds: list[_FoldRecord]) -> dict[str, list[float]]:
    """The measures that every fold has."""
    shared = (name for name in folds[0]["metrics"] if all(name in f["metrics"] for f in folds))
    return {name: [fold["metrics"][name] for fold in folds] for name in shared}


def _fold_record(fold: Outcome) -> _FoldRecord:
    return {
        "metrics": fold.metrics,
        "engine": fold.engine,
        "threshold": fold.settings.get("threshold"),
        "fit_seconds": fold.fit_seconds,
        "predict_seconds": fold.predict_seconds,
        "tuning": fold.tuning,
        "wrapper": fold.wrapper,
    }


def print_result(result: Summary, with_labels: bool, sort: str | None, is_saved: bool) -> None:
    folds = result["per_fold"]
    count = "a saved model" if is_saved else f"{len(folds)} fold{'s' * (len(folds) > 1)}"
    after = f" after {listed(result['filters'])}" if result["filters"] else ""
    click.echo(
        f"{result['method']}{after} on {result['data']}: {count}, {result['engine']} engine\n"
    )
    rows = []
    for name, values in _by_measure(folds).items():
        if name in PRINTED_MEASURES:
            spread = [f"{stdev(values):.4f}"] if len(folds) > 1 else []
            rows.append([PRINTED_MEASURES[name], f"{mean(values):.4f}", *spread])
    print_table(("Measure", "Mean", "SD") if len(folds) > 1 else ("Measure", "Value"), rows)
    if with_labels:
        click.echo()
        _print_labels(result["per_label"], sort)
    click.echo()
    for sentence in sentences_of(result):
        click.echo(sentence)
    if result["copies"]:
        click.echo("If new rows will repeat these too, give --copies apart.")
    if wrapper := folds[0]["wrapper"]:
        click.echo(f"It is a single-label classifier, so {wrapper} trained a copy for each label.")
    if result["engine"] == "MEKA":
        click.echo(_threshold_of_meka(folds[0]["threshold"]))
    for number, fold in enumerate(folds, start=1):
        if fold["tuning"]:
            click.echo(f"Fold {number} " + "\n".join(tuning_lines(fold["tuning"])))
    first = "Predict" if is_saved else f"Fit {result['fit_seconds']:.1f} s, predict"
    click.echo(f"{first} {result['predict_seconds']:.1f} s")


def _threshold_of_meka(threshold: object) -> str:
    if threshold == "own":
        return "The labels are decided by the method's own rule."
    said = f"The labels are decided by MEKA's threshold {threshold}"
    if isinstance(threshold, float) or str(threshold).startswith("["):
        return f"{said}."
    return f"{said}, which is set on the test rows' scores. For a fixed one, add -threshold 0.5."


def _print_labels(labels: dict[str, dict[str, float]], sort: str | None) -> None:
    names = list(labels)
    if sort == "name":
        names.sort(key=str.casefold)
    elif sort:  # Among equals, the tag with more rows matters more.
        key = "support" if sort == "rows" else sort
        names.sort(key=lambda name: (labels[name][key], -labels[name]["support"]))
    shares = "precision", "recall", "f1"
    rows = [(n, *(f"{labels[n][k]:.3f}" for k in shares), labels[n]["support"]) for n in names]
    print_table(("Label", "Precision", "Recall", "F1", "Rows"), rows)
