"""Calibrated Pruned Sets beside tuned peers, on the same folds. It resumes where it stopped.

python experiments/accuracy.py [accuracy] [objectives] [calibration] [paper] [small] [ablation]
    [speed] [few] [precision] [review] [languages] [brighter] [long] [codebook] [shares]
    [new]

Those from `few` on use a sentence encoder.

Finished cells are in experiments/results/accuracy/cells. Delete them after changing a method.
"""

import csv
import json
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from ablation import WHOLE, ablate
from coding import codebook_table, new_tag_table, shares_table
from few_rows import few_table, precision_table, review_table
from held_out import PAPER_SETS, SETS, cell, folds
from languages import brighter_table, languages_table, long_texts_table
from measure import chosen_parts, in_child, machine, print_table, repeat
from peers import OBJECTIVES, PEERS, THREADS, run_peer
from reliability import calibration_error, claims, draw

from pyweka_ps import (
    CalibratedPrunedSets,
    Dataset,
    EnsemblePrunedSets,
    PrunedSets,
    PywekaWarning,
    load_dataset,
)
from pyweka_ps.evaluation import accuracy, cross_validation, measures
from pyweka_ps.methods import Method

ON_WORDS = partial(CalibratedPrunedSets, embeddings="none")  # As the peers are.
HERE = Path(__file__).parent
LARGE = "goemotions"
TOO_SLOW = {("reuters", "LightGBM"), ("banking", "LightGBM"), ("banking", "Extra trees")}


def run_cps(train: Dataset, test: Dataset) -> dict[str, Any]:
    model = ON_WORDS().fit(train)
    result: dict[str, Any] = claims(model, test.X, test.Y)
    for objective in OBJECTIVES:
        predicted = model.set_params(objective=objective).predict(test.X)
        result[objective] = measures(test.Y, predicted)[objective]
    return result


def run_default(method: Callable[[], Method], train: Dataset, test: Dataset) -> dict[str, float]:
    return {"accuracy": accuracy(test.Y, method().fit(train).predict(test.X))}


CPS_BY_DEFAULT = partial(run_default, ON_WORDS)


def cells(name: str, title: str, run: Callable[..., dict[str, Any]]) -> list[dict[str, Any]]:
    return [cell(partial(run, *fold), name, title, n) for n, fold in enumerate(folds(name))]


def percent(results: Iterable[dict[str, Any]], measure: str) -> float:
    return 100 * mean(result[measure] for result in results)


def peer_scores(name: str, measure: str) -> dict[str, float]:
    peers = ["Linear SVM"] if name == LARGE else [p for p in PEERS if (name, p) not in TOO_SLOW]
    return {peer: percent(cells(name, peer, partial(run_peer, peer)), measure) for peer in peers}


def against_best(name: str, measure: str) -> list[float]:
    best = max(peer_scores(name, measure).values())
    ours = percent(cells(name, "CPS", run_cps), measure)
    return [best, ours, ours - best]


def with_mean(rows: dict[str, list[float]]) -> dict[str, list[str]]:
    """Each third column is a difference."""
    rows = rows | {"Mean": [mean(column) for column in zip(*rows.values(), strict=True)]}
    return {
        name: [f"{value:{'+' if n % 3 == 2 else ''}.1f}" for n, value in enumerate(row)]
        for name, row in rows.items()
    }


def accuracy_table() -> None:
    rows = []
    for name, last in with_mean({name: against_best(name, "accuracy") for name in SETS}).items():
        others = peer_scores(name, "accuracy") if name in SETS else {}
        if name in SETS and name != LARGE:
            eps = cells(name, "EPS", partial(run_default, EnsemblePrunedSets))
            others["EPS"] = percent(eps, "accuracy")
        rows.append([name, *(f"{others[k]:.1f}" if k in others else "" for k in ("EPS", *PEERS))])
        rows[-1] += last
    print_table("Accuracy", ("Data", "EPS", *PEERS, "Best peer", "CPS", "Gain"), rows)


def objectives_table() -> None:
    rows = {s: against_best(s, "f1_micro") + against_best(s, "exact_match") for s in SETS}
    header = [f"{m}: {c}" for m in ("Micro F1", "Exact") for c in ("best peer", "CPS", "gain")]
    print_table("Objectives", ["Data", *header], [[k, *v] for k, v in with_mean(rows).items()])


def calibration_table() -> None:
    pairs = {
        name: {
            kind: [pair for result in cells(name, "CPS", run_cps) for pair in result[kind]]
            for kind in ("labels", "confidence")
        }
        for name in SETS
    }
    rows = [
        [name, f"{len(each['confidence']):,}"]
        + [f"{100 * calibration_error(each[kind]):.1f}" for kind in each]
        for name, each in pairs.items()
    ]
    print_table("Calibration", ("Data", "Test rows", "Labels", "Confidence"), rows)
    draw(pairs, HERE.parent / "docs" / "figures" / "reliability.png")


def five_by_two(name: str, title: str, run: Callable[..., dict[str, Any]]) -> float:
    data = load_dataset(name)
    results = [
        cell(partial(run, data.take(train), data.take(test)), name, f"{title} 5x2", number)
        for number, (train, test) in enumerate(cross_validation(len(data.Y), "5x2"))
    ]
    return percent(results, "accuracy")


def paper_table() -> None:
    with (HERE / "published" / "read2008.csv").open() as file:
        published = [row for row in csv.DictReader(file) if row["measure"] == "accuracy_percent"]
    rows = []
    for name in PAPER_SETS:
        best, method = max(
            (float(row["mean"]), row["method"])
            for row in published
            if row["dataset"].lower() == name
        )
        ours = five_by_two(name, "CPS", CPS_BY_DEFAULT)
        rows.append([name, f"{best:.1f}, {method}", f"{ours:.1f}", f"{ours - best:+.1f}"])
    print_table("The paper's protocol", ("Data", "The paper's best", "CPS", "Gain"), rows)


def small_table() -> None:
    """One halving of the smallest set says little, so it gets the paper's five."""
    runs = {peer: partial(run_peer, peer) for peer in PEERS} | {"CPS": CPS_BY_DEFAULT}
    row = [f"{five_by_two('flags', title, run):.1f}" for title, run in runs.items()]
    print_table("Flags under 5x2", list(runs), [row])


def ablation_table() -> None:
    results = {name: cells(name, "ablation", ablate) for name in SETS}
    parts = dict.fromkeys(part for each in results.values() for part in each[0] if part != WHOLE)
    rows = []
    for part in parts:
        had = {name: each for name, each in results.items() if all(part in r for r in each)}
        points = {n: 100 * mean(r[part][0] - r[WHOLE][0] for r in each) for n, each in had.items()}
        loss = mean(mean(r[part][1] / r[WHOLE][1] - 1 for r in each) for each in had.values())
        worst = min(points, key=points.__getitem__)
        exact = 100 * mean(mean(r[part][2] - r[WHOLE][2] for r in each) for each in had.values())
        changes = f"{mean(points.values()):+.2f}", f"{points[worst]:+.1f}, {worst}"
        rows.append([part, len(had), *changes, f"{exact:+.2f}", f"{loss:+.1%}"])
    header = "Part", "Sets", "Mean accuracy", "Worst accuracy", "Mean exact match", "Log loss"
    print_table("Left out", header, rows)


def timed_work(name: str, contender: str) -> Callable[[], Any]:
    train, test = folds(name)[0]
    if contender != "CPS":
        return lambda: run_peer(contender, train, test, OBJECTIVES[:1])
    PrunedSets().fit(load_dataset("sample"))  # As in benchmark.py, the JVM's start is not timed.
    return lambda: ON_WORDS(n_jobs=THREADS).fit(train).predict(test.X)


def speed_table() -> None:
    def time_both(name: str, peer: str) -> dict[str, Any]:
        theirs, ours = (in_child(__file__, name, contender) for contender in (peer, "CPS"))
        ratios = [ours.seconds / theirs.seconds, ours.runs[0] / theirs.runs[0]]
        return {"cells": [f"{peer}: {theirs}", str(ours)], "ratios": ratios, "machine": machine()}

    rows, small = [], []
    for name in SETS:
        peer = "Linear SVM" if name == LARGE else "RBF SVM"
        result = cell(partial(time_both, name, peer), name, "speed")
        rows.append([name, *result["cells"], *(f"{ratio:.2f}" for ratio in result["ratios"])])
        small += [] if name == LARGE else [result["ratios"]]
    means = (f"{geometric_mean(column):.2f}" for column in zip(*small, strict=True))
    rows.insert(-1, ["Geometric mean", "", "", *means])
    print_table("Speed", ("Data", "Tuned peer", "CPS", "Ratio", "First run"), rows)
    print(f"\nMeasured on {result['machine']}.")


PARTS = {
    "accuracy": accuracy_table,
    "objectives": objectives_table,
    "calibration": calibration_table,
    "paper": paper_table,
    "small": small_table,
    "ablation": ablation_table,
    "speed": speed_table,
    "few": few_table,
    "precision": precision_table,
    "review": review_table,
    "languages": languages_table,
    "brighter": brighter_table,
    "long": long_texts_table,
    "codebook": codebook_table,
    "shares": shares_table,
    "new": new_tag_table,
}

if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        repeat(timed_work(*json.loads(sys.argv[2])))
    else:
        parts = chosen_parts(PARTS, __doc__)
        warnings.simplefilter("ignore", PywekaWarning)
        for part in parts:
            part()
