"""Counts how well the stored results agree with the papers, and tests their other readings.

python experiments/compare.py
"""

from collections import defaultdict
from itertools import combinations, product
from math import comb
from statistics import mean, mode

import numpy as np
from measure import print_table
from result_files import HERE, RESULTS, rows_of

from pyweka_ps import (
    LabelClustering,
    LabelPowerset,
    LabelRanking,
    PrunedSets,
    PywekaError,
    RAkEL,
    load_dataset,
)
from pyweka_ps._table import Array
from pyweka_ps.evaluation import (
    FoldResult,
    accuracy,
    cross_validation,
    evaluate_fold,
    paired_t_test,
)
from pyweka_ps.methods import make_method
from pyweka_ps.study._schema import parse_toml
from pyweka_ps.study._spec import read_study

PAPERS_STUDIES = "read2008-tuned", "read2008"
SETS = "Scene", "Medical", "Yeast", "Enron", "Reuters"
MEASURES = {"accuracy": "accuracy", "f1_micro": "F1", "hamming_loss": "Hamming loss"}
PUBLISHED = {
    (row["dataset"], row["method"], row["measure"].removesuffix("_percent")): row
    for row in rows_of(HERE / "published" / "read2008.csv")
    if row["measure"] != "build_seconds"
}


def folds_of(study: str) -> dict[tuple[str, str, str], Array]:
    """Each result has a row for each seed, and a column for each fold."""
    runs: dict[tuple[str, str, str], dict[str, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in rows_of(RESULTS / study / "results.csv"):
        for measure in ("accuracy", "f1_micro", "f1_example", "hamming_loss"):
            runs[row["dataset"], row["method"], measure][row["repeat"]].append(float(row[measure]))
    return {key: np.array([*by_seed.values()]) for key, by_seed in runs.items()}


def tolerance(measure: str, published: float) -> float:
    """Hamming losses range from 0.011 to 0.217, and are printed with three decimals."""
    return {"accuracy": 1.5, "f1_micro": 0.02, "hamming_loss": max(0.05 * published, 0.001)}[
        measure
    ]


def count_of_near(gaps: dict[str, tuple[float, float]]) -> str:
    """Each result has its gap and its tolerance."""
    misses = [f"{name} {gap:+.3g}" for name, (gap, most) in gaps.items() if abs(gap) > most]
    named = f" (not {', '.join(misses)})" if 0 < len(misses) < 5 else ""
    return f"{len(gaps) - len(misses)} of {len(gaps)}{named}"


def verdict(first: Array, second: Array, measure: str, test_train_ratio: int = 1) -> str:
    t, p = paired_t_test(first, second, test_train_ratio)
    return "" if p >= 0.05 else "better" if (t > 0) != (measure == "hamming_loss") else "worse"


def agreement(study: str) -> list[str]:
    folds, cells = folds_of(study), []
    for ours, theirs in (*zip(MEASURES, MEASURES, strict=True), ("f1_example", "f1_micro")):
        scale = 100 if ours == "accuracy" else 1
        gaps = {
            f"{method} on {name}": (
                scale * folds[name, method, ours].mean() - float(row["mean"]),
                tolerance(measure, float(row["mean"])),
            )
            for (name, method, measure), row in PUBLISHED.items()
            if measure == theirs
        }
        cells.append(count_of_near(gaps))
    return [study, *cells]


def marks(study: str | None, test_train_ratio: int) -> list[str]:
    """How many of the printed marks a study's t-test gives. With no study, nothing is marked."""
    folds, found = folds_of(study) if study else None, []
    for (name, method, measure), row in PUBLISHED.items():
        printed = {"CM": row["versus_cm"]} if method != "CM" else {}
        if method in ("PS", "EPS") and measure != "hamming_loss":
            printed["RAkEL"] = row["versus_rakel"]
        for baseline, mark in printed.items():
            ours = ""
            if folds:
                pair = folds[name, method, measure], folds[name, baseline, measure]
                ours = verdict(*pair, measure, test_train_ratio)
            found.append((method, baseline, mark, mark == ours))
    groups = [
        found,
        [each for each in found if each[2] == "better"],
        [each for each in found if each[:3] == ("EPS", "CM", "better")],
        [each for each in found if each[:3] == ("EPS", "RAkEL", "better")],
        [each for each in found if each[2] == "worse"],
        [each for each in found if not each[2]],
    ]
    return [f"{sum(each[3] for each in group)} of {len(group)}" for group in groups]


def marks_table() -> None:
    tests = {"corrected": 1, "plain": 0}
    rows = [
        [f"{s}, {name}", *marks(s, ratio)] for name, ratio in tests.items() for s in PAPERS_STUDIES
    ]
    wins = "Wins", "EPS's wins over CM", "EPS's wins over RAkEL"
    header = "Study and t-test", "All marks", *wins, "Losses", "No difference"
    print_table("Marks", header, [*rows, ["Marking nothing", *marks(None, 0)]])


def rows_that_ps_makes() -> None:
    """On Reuters' training halves, for every setting that the paper searches."""
    Y = np.asarray(load_dataset("reuters").Y) == 1
    halves, rows = [Y[train] for train, _ in cross_validation(len(Y))], []
    for strategy, b in product("AB", (1, 2, 3)):
        methods = [PrunedSets(p, strategy, b) for p in range(1, 6)]
        random = np.random.RandomState(0)
        made = [
            mean(len(m.make_problems(half, random)[0].rows) for half in halves) for m in methods
        ]
        rows.append([f"{strategy}{b}", *(f"{count:,.0f}" for count in (*made, mean(made)))])
    header = "Strategy", *(f"p={p}" for p in range(1, 6)), "Mean"
    print_table("Rows that PS makes of Reuters' 3,000", header, rows)


def gupta_agreement() -> None:
    folds, published = folds_of("gupta2013"), rows_of(HERE / "published" / "gupta2013.csv")
    cells = []
    for measure, most in (("f1_micro", 0.02), ("hamming_loss", 0.005)):
        gaps = {
            f"{row['method']} on {row['dataset']}": (
                folds[row["dataset"], row["method"], measure].mean() - float(row["mean"]),
                most,
            )
            for row in published
            if row["measure"] == measure
        }
        cells.append(count_of_near(gaps))
    header = "Study", "Micro F1 within 0.02", "Hamming loss equal in the two printed decimals"
    print_table("Agreement with Gupta and Anand", header, [["gupta2013", *cells]])


def where_ps_is_worse() -> None:
    rows = []
    for study in PAPERS_STUDIES:
        folds, cells = folds_of(study), []
        for rival in ("CM", "BM", "RM", "RAkEL", "EPS"):
            worse = {
                name: [
                    title
                    for m, title in MEASURES.items()
                    if verdict(folds[name, "PS", m], folds[name, rival, m], m) == "worse"
                ]
                for name in SETS
            }
            found = (f"{name}: {', '.join(titles)}" for name, titles in worse.items() if titles)
            cells.append((rival, "; ".join(found) or "Nowhere"))
        rows.append(cells)
    table = [[rival, first, second] for (rival, first), (_, second) in zip(*rows, strict=True)]
    print_table("Where PS is significantly worse", ("Than", *PAPERS_STUDIES), table)


def parameters() -> None:
    """Both studies have the same folds, so a gap in accuracy is due to the parameters alone."""
    tuned, published = map(folds_of, PAPERS_STUDIES)
    results = [rows_of(RESULTS / study / "results.csv") for study in reversed(PAPERS_STUDIES)]
    rows = []
    for method in ("RM", "PS", "EPS", "RAkEL"):
        for name in SETS:
            own = (
                [r for r in each if (r["dataset"], r["method"]) == (name, method)]
                for each in results
            )
            pair = tuned[name, method, "accuracy"], published[name, method, "accuracy"]
            gap = f"{100 * (pair[0].mean() - pair[1].mean()):+.2f} {verdict(*pair, 'accuracy')}"
            rows.append([method, name, *map(usual_parameters, own), gap.strip()])
    print_table("Table 6", ("Method", "Data", "Published", "Our tuning", "Accuracy"), rows)


def usual_parameters(folds: list[dict[str, str]]) -> str:
    """The most frequent ones, and the mean threshold."""
    spelled = (
        f"p={r['p']}, {r['strategy']}{r['b']}" if r["p"] else r["k"] and f"k={r['k']}"
        for r in folds
    )
    cuts = [float(row["threshold"]) for row in folds if row["threshold"]]
    return ", ".join(filter(None, [mode(spelled), f"t={mean(cuts):.2f}" if cuts else ""]))


def figure_1() -> None:
    Y = np.asarray(load_dataset("medical").Y)
    is_edge, sets = Y.T @ Y >= 3, [np.flatnonzero(row) for row in Y]
    has_edge = (is_edge & ~np.eye(len(is_edge), dtype=bool)).any(axis=0)
    readings = {
        "Every pair of the row's labels is an edge": [
            all(is_edge[pair] for pair in combinations(each, 2)) for each in sets
        ],
        "Every label of the row has an edge": [has_edge[each].all() for each in sets],
        "Some label of the row has an edge": [has_edge[each].any() for each in sets],
        "At least three rows have the row's label set": [
            (row == Y).all(axis=1).sum() >= 3 for row in Y
        ],
    }
    rows = [[reading, f"{np.mean(covered):.1%}"] for reading, covered in readings.items()]
    print_table("Figure 1", ("A row is covered if", "Rows covered"), rows)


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


def labels_that_rakel_loses() -> None:
    """Whether the labels that no member knows explain the spread of seeds.py."""
    rows, keys = [], parse_toml((HERE / "read2008.toml").read_text(encoding="utf-8"))
    accuracies = rows_of(RESULTS / "read2008-seeds" / "accuracy.csv")
    for name in ("Medical", "Enron", "Reuters"):
        Y, lost, found = np.asarray(load_dataset(name).Y) == 1, [], []
        method = RAkEL(sampling="random", **keys["methods"]["RAkEL"]["on"][name])
        for row in accuracies:
            if (row["dataset"], row["method"]) == (name, "RAkEL"):
                problems = method.make_problems(Y, np.random.RandomState(int(row["seed"])))
                known = np.unique([problem.labels for problem in problems])
                lost.append(1 - Y[:, known].sum() / Y.sum())
                found.append(float(row["accuracy"]))
        spread = f"{min(lost):.0%} to {max(lost):.0%}"
        rows.append([name, spread, f"{np.corrcoef(lost, found)[0, 1]:.2f}"])
    header = "Data", "True labels in no member's subset", "Correlation with accuracy"
    print_table("The labels that RAkEL loses", header, rows)


def gupta_build_times() -> None:
    """The study trains each final model once; this is the median of three."""
    spec, times = read_study(HERE / "gupta2013.toml"), defaultdict(list)
    for row in rows_of(RESULTS / "gupta2013" / "results.csv"):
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
            *("Study", "Accuracy within 1.5", "Micro F1 within 0.02"),
            *("Hamming loss within 5% or 0.001", "F1 by example within 0.02"),
        ),
        [agreement(study) for study in PAPERS_STUDIES],
    )
    marks_table()
    rows_that_ps_makes()
    gupta_agreement()
    where_ps_is_worse()
    parameters()
    figure_1()
    hamming_loss_as_printed()
    top_label()
    cluster_sizes()
    labels_that_rakel_loses()
    gupta_build_times()
