"""Counts how well the stored results agree with the papers, and tests their other readings.

python experiments/compare.py
"""

import csv
from collections import defaultdict
from math import comb
from pathlib import Path

import numpy as np
from measure import print_table

from pyweka_ps import LabelClustering, LabelPowerset, LabelRanking, PywekaError, RAkEL, load_dataset
from pyweka_ps.evaluation import (
    FoldResult,
    accuracy,
    cross_validation,
    evaluate_fold,
    paired_t_test,
)
from pyweka_ps.methods import make_method
from pyweka_ps.study._spec import read_study

HERE = Path(__file__).parent
TOLERANCES = {"accuracy": 0.015, "f1_micro": 0.02}


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


PUBLISHED = {
    (row["dataset"], row["method"], row["measure"].removesuffix("_percent")): row
    for row in rows_of(HERE / "published" / "read2008.csv")
    if row["measure"] != "build_seconds"
}


def folds_of(study: str) -> dict[tuple[str, str, str], list[float]]:
    folds = defaultdict(list)
    for row in rows_of(HERE / "results" / study / "results.csv"):
        for measure in ("accuracy", "f1_micro", "f1_example", "hamming_loss"):
            folds[row["dataset"], row["method"], measure].append(float(row[measure]))
    return folds


def agreement(study: str) -> list[str]:
    folds, cells = folds_of(study), []
    for ours, theirs in (("accuracy",) * 2, ("f1_micro",) * 2, ("f1_example", "f1_micro")):
        scale = 100 if ours == "accuracy" else 1
        gaps = {
            f"{method} on {name}": np.mean(folds[name, method, ours]) - float(row["mean"]) / scale
            for (name, method, measure), row in PUBLISHED.items()
            if measure == theirs
        }
        misses = [f"{k} {g * scale:+.3g}" for k, g in gaps.items() if abs(g) > TOLERANCES[theirs]]
        named = f" (not {', '.join(misses)})" if 0 < len(misses) < 4 else ""
        cells.append(f"{len(gaps) - len(misses)} of {len(gaps)}{named}")
    for test_train_ratio in (1, 0):
        same = []
        for (name, method, measure), row in PUBLISHED.items():
            printed = {"CM": row["versus_cm"]} if method != "CM" else {}
            if method in ("PS", "EPS") and measure in TOLERANCES:
                printed["RAkEL"] = row["versus_rakel"]
            for baseline, mark in printed.items():
                pair = folds[name, method, measure], folds[name, baseline, measure]
                t, p = paired_t_test(*pair, test_train_ratio)
                side = "better" if (t > 0) != (measure == "hamming_loss") else "worse"
                same.append(mark == (side if p < 0.05 else ""))
        cells.append(f"{sum(same)} of {len(same)}")
    return [study, *cells]


def five_by_two(estimator: object, name: str) -> list[tuple[FoldResult, np.ndarray]]:
    data = load_dataset(name)
    return [
        (evaluate_fold(estimator, data.take(train), data.take(test)), data.Y[test])
        for train, test in cross_validation(len(data.Y))
    ]


def hamming_loss_as_printed() -> None:
    folds = five_by_two(LabelPowerset(), "scene")
    wrong = np.mean([fold.metrics["hamming_loss"] for fold, _ in folds])
    printed = np.mean([1 - (fold.predicted * Y).mean() for fold, Y in folds])
    published = PUBLISHED["Scene", "CM", "hamming_loss"]["mean"]
    header = "Share of wrong bits", "Printed formula", "Published"
    print_table(
        "Hamming loss of CM on Scene", header, [[f"{wrong:.3f}", f"{printed:.3f}", published]]
    )


def top_label() -> None:
    rows = []
    for name in ("Medical", "Enron"):
        folds = five_by_two(LabelRanking(0.1), name)
        kept = np.mean([fold.metrics["accuracy"] for fold, _ in folds])
        alone = np.mean([accuracy(Y, fold.scores > 0.1) for fold, Y in folds])
        published = PUBLISHED[name, "RM", "accuracy"]["mean"]
        rows.append([name, f"{100 * kept:.2f}", f"{100 * alone:.2f}", published])
    print_table("Accuracy of RM", ("Data", "Top label kept", "Threshold alone", "Published"), rows)


def cluster_sizes() -> None:
    rows = []
    for name in ("enron", "corel5k"):
        train, test = load_dataset(f"{name}-train"), load_dataset(f"{name}-test")
        sizes = train.Y.sum(axis=1).tolist()
        with_root = sum(1 + sum(comb(n, part) for part in range(2, n)) for n in sizes)
        row = [name, f"{with_root:,} rows"]
        for largest in (None, 10):
            try:
                fold = evaluate_fold(LabelClustering(2, largest), train, test)
            except PywekaError as refusal:
                row.append(f"Refused: {str(refusal).partition('. ')[0]}")
            else:
                row.append(
                    f"{fold.model.members_[0].n_rows:,} rows, F1 {fold.metrics['f1_micro']:.3f}"
                )
        rows.append(row)
    header = "Data", "Every cluster", "All but the root", "Up to 10 labels"
    print_table("AlgL at t = 2", header, rows)


def rakel_seeds() -> None:
    counts = np.asarray(load_dataset("medical").Y).sum(axis=0)
    rows = []
    for seed in range(6):
        method = RAkEL(8, sampling="random", threshold=0.19, random_state=seed)
        folds = [fold for fold, _ in five_by_two(method, "medical")]
        known = np.unique([member.labels for member in folds[0].model.members_])
        mean = np.mean([fold.metrics["accuracy"] for fold in folds])
        rows.append([seed, f"{1 - counts[known].sum() / counts.sum():.1%}", f"{100 * mean:.2f}"])
    header = "Seed", "True labels in no member's subset", "Accuracy"
    print_table("RAkEL on Medical with the published parameters", header, rows)


def gupta_build_times() -> None:
    """The study trains each final model once; this is the median of three."""
    spec, times = read_study(HERE / "gupta2013.toml"), defaultdict(list)
    for row in rows_of(HERE / "results" / "gupta2013" / "results.csv"):
        chosen: dict[str, object] = {k: int(row[k]) for k in ("min_size", "p", "b") if row[k]}
        chosen |= {k: row[k] for k in ("strategy", "threshold") if row[k]}
        method, data = make_method(row["method"].lower(), chosen), spec.datasets[row["dataset"]]
        seconds = np.median(
            [evaluate_fold(method, data.train, data.test).fit_seconds for _ in range(3)]
        )
        published = spec.published.get((row["dataset"], row["method"], "build_seconds"))
        times[row["method"]].append(f"{seconds:.2f}" + (f" ({published})" if published else ""))
    rows = [[method, *cells] for method, cells in times.items()]
    print_table("Build time (s) for Gupta and Anand", ("Method", *spec.datasets), rows)


if __name__ == "__main__":
    print_table(
        "Agreement",
        (
            *("Study", "Accuracy within 1.5", "Micro F1 within 0.02", "F1 by example within 0.02"),
            *("Marks matched by the corrected t-test", "Marks matched by the plain t-test"),
        ),
        [agreement(study) for study in ("read2008-tuned", "read2008")],
    )
    hamming_loss_as_printed()
    top_label()
    cluster_sizes()
    rakel_seeds()
    gupta_build_times()
