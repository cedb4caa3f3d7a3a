"""pyweka-ps evaluate"""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from statistics import mean, stdev
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError
from .._files import check_output
from .._progress import progress_bar
from ._options import (
    data_options,
    json_option,
    learning_options,
    make_estimator,
    suggest_cps,
    take_reading,
)
from ._output import print_json, print_table, tuning_lines

if TYPE_CHECKING:
    from ..evaluation import Outcome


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

    from ..data import write_predictions

    reading = take_reading(options)
    with ThreadPoolExecutor(1) as aside:  # Java reads while scikit-learn is imported.
        aside.submit(import_module, "pyweka_ps.evaluation")
        data, test_data = reading.load_pair(source, test) if test else (reading.load(source), None)
    from ..evaluation import Folds, per_label as label_measures

    estimator = make_estimator(options)
    folds = Folds.of(data, test_data, split, cv, options["random_state"])
    outcomes: list[Outcome] = []
    with progress_bar("Folds") as show:
        show(0, len(folds.splits))
        for outcome in folds.evaluate(estimator):
            outcomes.append(outcome)
            show(len(outcomes), len(folds.splits))
    predicted = np.concatenate([outcome.predicted for outcome in outcomes])
    tested = np.concatenate([rows for _, rows in folds.splits])
    records = [_fold_record(outcome) for outcome in outcomes]

    names = data.label_names
    if predictions:
        numbers = np.repeat(np.arange(len(outcomes)) + 1, [len(rows) for _, rows in folds.splits])
        all_scores = np.concatenate([outcome.scores for outcome in outcomes]) if scores else None
        extra = {"fold": numbers, "row": folds.test_rows[tested] + 1}
        write_predictions(predictions, names, predicted, all_scores, extra)
    by_label = label_measures(folds.test.Y[tested], predicted)
    result = {
        "data": data.name,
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
        suggest_cps()


def _fold_record(fold: "Outcome") -> dict[str, Any]:
    return {
        "metrics": fold.metrics,
        "engine": fold.engine,
        "threshold": fold.settings.get("threshold"),
        "fit_seconds": fold.fit_seconds,
        "predict_seconds": fold.predict_seconds,
        "tuning": fold.tuning,
    }


def _print_result(result: dict[str, Any], per_label: bool) -> None:
    from ..evaluation import TITLES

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
