"""pyweka-ps evaluate"""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from statistics import mean, stdev
from typing import Any

import click

from .._errors import InputError
from .._files import check_output
from ._options import (
    data_options,
    json_option,
    learning_options,
    make_estimator,
    take_reading,
)
from ._output import print_json, print_table, progress_bar, tuning_lines, tuning_record


@click.command()
@click.argument("source", metavar="DATA")
@click.option("--test", metavar="DATA", help="Train on DATA and test on this.")
@click.option("--split", type=float, help="Train on this share of the shuffled rows.")
@click.option("--cv", help="Folds, such as 10, or rounds of folds.  [default: 5x2]")
@click.option("--predictions", metavar="FILE", help="Write each test row's labels: CSV or ARFF.")
@click.option("--scores", is_flag=True, help="Add the scores to the predictions.")
@click.option("--per-label", is_flag=True, help="Also print each label's precision and recall.")
@json_option
@learning_options
@data_options
def evaluate(
    source: str,
    test: str | None,
    split: float | None,
    cv: str | None,
    predictions: str | None,
    scores: bool,
    per_label: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a method and measure it on held-out rows."""
    if sum(choice is not None for choice in (test, split, cv)) > 1:
        raise InputError("Give only one of --test, --split and --cv.")
    check_output(predictions, source, test)
    import numpy as np

    from ..data._dataset import labelled_rows
    from ..data._predictions import write_predictions

    reading = take_reading(options)
    with ThreadPoolExecutor(1) as aside:  # Java reads while scikit-learn is imported.
        aside.submit(import_module, "pyweka_ps.evaluation")
        data = reading.load_pair(source, test) if test else [reading.load(source)] * 2
    from ..evaluation import evaluate_fold
    from ..evaluation import per_label as label_measures
    from ..evaluation._folds import chosen_splits

    train_data, test_data = data
    estimator = make_estimator(options)
    rows = labelled_rows(train_data.Y, source)
    if test:
        splits = [(rows, labelled_rows(test_data.Y, test))]
    else:
        folds = chosen_splits(len(rows), split, cv, options["random_state"])
        splits = [(rows[a], rows[b]) for a, b in folds]

    records: list[dict[str, Any]] = []
    outputs = []
    with progress_bar("Folds") as show:
        for train_rows, test_rows in splits:
            show(len(records), len(splits))
            fold = evaluate_fold(estimator, train_data.take(train_rows), test_data.take(test_rows))
            records.append(_fold_record(fold))
            outputs.append(
                (fold.predicted, fold.scores, test_rows, [len(records)] * len(test_rows))
            )
            del fold  # Its model would share the heap with the next.
    predicted, all_scores, tested, fold_numbers = map(np.concatenate, zip(*outputs, strict=True))

    names = train_data.label_names
    if predictions:
        extra = {"fold": fold_numbers, "row": tested + 1}
        write_predictions(predictions, names, predicted, all_scores if scores else None, extra)
    by_label = label_measures(test_data.Y[tested], predicted)
    result = {
        "data": train_data.name,
        "method": options["method"],
        "engine": records[0]["engine"],
        "folds": len(records),
        "metrics": {k: mean(r["metrics"][k] for r in records) for k in records[0]["metrics"]},
        "fit_seconds": sum(record["fit_seconds"] for record in records),
        "predict_seconds": sum(record["predict_seconds"] for record in records),
        "per_fold": records,
        "per_label": {
            n: {k: v[i].item() for k, v in by_label.items()} for i, n in enumerate(names)
        },
    }
    if as_json:
        print_json(result)
    else:
        _print_result(result, per_label)


def _fold_record(fold: Any) -> dict[str, Any]:
    return {
        "metrics": fold.metrics,
        "engine": fold.model.engine_,
        "threshold": fold.model.threshold_ if hasattr(fold.model, "threshold") else None,
        "fit_seconds": fold.fit_seconds,
        "predict_seconds": fold.predict_seconds,
        "tuning": fold.tuning and tuning_record(fold.tuning),
    }


def _print_result(result: dict[str, Any], per_label: bool) -> None:
    from ..evaluation._measures import TITLES

    folds = result["per_fold"]
    count = f"{len(folds)} fold{'s' * (len(folds) > 1)}"
    click.echo(f"{result['method']} on {result['data']}: {count}, {result['engine']} engine\n")
    rows = [[TITLES[name], f"{value:.4f}"] for name, value in result["metrics"].items()]
    if len(folds) > 1:
        for row, name in zip(rows, result["metrics"], strict=True):
            row.append(f"{stdev(fold['metrics'][name] for fold in folds):.4f}")
    print_table(("Measure", "Mean", "SD") if len(folds) > 1 else ("Measure", "Value"), rows)
    if per_label:
        click.echo()
        print_table(
            ("Label", "Precision", "Recall", "Rows"),
            [
                (name, f"{label['precision']:.3f}", f"{label['recall']:.3f}", label["support"])
                for name, label in result["per_label"].items()
            ],
        )
    click.echo()
    for number, fold in enumerate(folds, start=1):
        if fold["tuning"]:
            click.echo(f"Fold {number} " + "\n".join(tuning_lines(fold["tuning"])))
    click.echo(f"Fit {result['fit_seconds']:.1f} s, predict {result['predict_seconds']:.1f} s")
