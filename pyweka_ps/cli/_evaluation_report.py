"""What `evaluate` prints."""

from statistics import mean, stdev
from typing import TYPE_CHECKING, Any

import click

from ._output import print_table, tuning_lines

if TYPE_CHECKING:
    from ..data import Dataset
    from ..evaluation import Outcome

ORDERS = {"f1": "f1", "precision": "precision", "recall": "recall", "rows": "support", "name": ""}


def summary(
    data: str, method: str, outcomes: list["Outcome"], tested: "Dataset", predicted: Any
) -> dict[str, Any]:
    from ..evaluation import per_label

    records = [_fold_record(outcome) for outcome in outcomes]
    by_label = per_label(tested.Y, predicted)
    return {
        "data": data,
        "method": method,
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


def _by_measure(folds: list[dict[str, Any]]) -> dict[str, list[float]]:
    """The measures that every fold has."""
    shared = (name for name in folds[0]["metrics"] if all(name in f["metrics"] for f in folds))
    return {name: [fold["metrics"][name] for fold in folds] for name in shared}


def _fold_record(fold: "Outcome") -> dict[str, Any]:
    return {
        "metrics": fold.metrics,
        "engine": fold.engine,
        "threshold": fold.settings.get("threshold"),
        "fit_seconds": fold.fit_seconds,
        "predict_seconds": fold.predict_seconds,
        "tuning": fold.tuning,
    }


def print_result(result: dict[str, Any], per_label: bool, sort: str | None, is_saved: bool) -> None:
    from ..evaluation import TITLES

    folds = result["per_fold"]
    count = "a saved model" if is_saved else f"{len(folds)} fold{'s' * (len(folds) > 1)}"
    click.echo(f"{result['method']} on {result['data']}: {count}, {result['engine']} engine\n")
    rows = [[TITLES[name], f"{value:.4f}"] for name, value in result["metrics"].items()]
    if len(folds) > 1:
        for row, values in zip(rows, _by_measure(folds).values(), strict=True):
            row.append(f"{stdev(values):.4f}")
    print_table(("Measure", "Mean", "SD") if len(folds) > 1 else ("Measure", "Value"), rows)
    if per_label:
        click.echo()
        _print_labels(result["per_label"], sort)
    click.echo()
    for number, fold in enumerate(folds, start=1):
        if fold["tuning"]:
            click.echo(f"Fold {number} " + "\n".join(tuning_lines(fold["tuning"])))
    first = "Predict" if is_saved else f"Fit {result['fit_seconds']:.1f} s, predict"
    click.echo(f"{first} {result['predict_seconds']:.1f} s")


def _print_labels(labels: dict[str, dict[str, Any]], sort: str | None) -> None:
    names = list(labels)
    if sort:  # Among equals, the tag with more rows matters more.
        key = ORDERS[sort]
        names.sort(
            key=lambda n: (labels[n][key], -labels[n]["support"]) if key else (n.casefold(),)
        )
    shares = "precision", "recall", "f1"
    rows = [(n, *(f"{labels[n][k]:.3f}" for k in shares), labels[n]["support"]) for n in names]
    print_table(("Label", "Precision", "Recall", "F1", "Rows"), rows)
