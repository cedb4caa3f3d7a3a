"""CPS's time and memory on large data, beside a peer in the same run.

python experiments/cps_speed.py [peers] [tags] [growth] [threads] [steps]
"""

import json
import re
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import peers
from held_out import folds
from measure import Measured, chosen_parts, in_child, machine, print_table, repeat
from scipy import sparse

from pyweka_ps import CalibratedPrunedSets, Dataset, PrunedSets, PywekaWarning, cps, load_dataset
from pyweka_ps.evaluation import accuracy

NAPKIN_CUT = 0.2
N_TEXTS, N_TAGS, N_STOP_WORDS = 3000, 3000, 50
STEPS: dict[str, list[str]] = {
    "Copies and scaling": ["merged_copies", "scaled", "fit_familiarity"],
    "Experts": ["fit_experts"],
    "Mixture": ["fit_mixture", "held_out", "fit_rule"],
    "Predict": [],  # What the others leave.
}


def split(name: str) -> tuple[Dataset, Dataset]:
    if name in ("bibtex", "delicious"):
        return load_dataset(f"{name}-train"), load_dataset(f"{name}-test")
    return folds(name)[0]


def napkin(train: Dataset, test: Dataset) -> float:
    """napkinXC's probabilistic label tree, with its defaults. The top label is always kept."""
    from napkinxc.models import PLT

    X, X_test = map(sparse.csr_matrix, peers.prepare(train, test))
    with tempfile.TemporaryDirectory() as folder:
        tree = PLT(folder, threads=1, seed=0)
        tree.fit(X, [np.flatnonzero(row).tolist() for row in train.Y])
        likely, top = tree.predict(X_test, threshold=NAPKIN_CUT), tree.predict(X_test, top_k=1)
    chosen = np.zeros(test.Y.shape, dtype=bool)
    for row, some, first in zip(chosen, likely, top, strict=True):
        row[some + first] = True
    return accuracy(test.Y, chosen)


def on_split(name: str, contender: str, threads: int) -> Callable[[], float]:
    train, test = split(name)
    peers.THREADS = threads
    if contender == "napkinXC":
        return lambda: napkin(train, test)
    if contender != "CPS":
        return lambda: peers.run_peer(contender, train, test, ["accuracy"])["accuracy"]
    PrunedSets().fit(load_dataset("sample"))  # As in benchmark.py, the JVM's start is not timed.
    method = CalibratedPrunedSets(embeddings="none", n_jobs=threads)
    return lambda: accuracy(test.Y, method.fit(train).predict(test.X))


def on_many_tags(n_joined: int, embeddings: str) -> Callable[[], float]:
    """GoEmotions' first texts, each tagged with those of its words that are fairly frequent."""
    X = folds("goemotions")[0][0].X
    each = [X.header[0].values[int(code)] for code in X[: N_TEXTS * n_joined, 0]]
    texts = [" ".join(each[at : at + n_joined]) for at in range(0, len(each), n_joined)]
    words = [sorted(set(re.findall("[a-z]{3,}", text.lower()))) for text in texts]
    frequent = Counter(word for own in words for word in own).most_common(N_STOP_WORDS + N_TAGS)
    tags = {word for word, _ in frequent[N_STOP_WORDS:]}
    rows = [[word for word in own if word in tags] for own in words]

    def work() -> float:
        started = time.process_time()
        CalibratedPrunedSets(embeddings=embeddings).fit(texts, rows)
        return time.process_time() - started

    return work


def on_part(name: str, n_rows: int, n_labels: int) -> Callable[[], Any]:
    """Learns the commonest labels of some random rows, then predicts those rows."""
    data = load_dataset(name)
    rows = np.sort(np.random.RandomState(0).permutation(len(data.Y))[:n_rows])
    labels = np.sort(np.argsort(-data.Y.sum(axis=0), kind="stable")[:n_labels])
    X, Y = data.X[rows], data.Y[rows][:, labels]
    PrunedSets().fit(load_dataset("sample"))
    return lambda: CalibratedPrunedSets().fit(X, Y).predict(X)


def by_step(name: str, threads: int) -> Callable[[], dict[str, float]]:
    """The seconds of each step of a fit and a prediction."""
    work, seconds = on_split(name, "CPS", threads), dict.fromkeys(STEPS, 0.0)

    def timed(step: str, function: Callable[..., Any], *args: Any) -> Any:
        started = time.perf_counter()
        result = function(*args)
        seconds[step] += time.perf_counter() - started
        return result

    for step, functions in STEPS.items():
        for function in functions:
            setattr(cps, function, partial(timed, step, getattr(cps, function)))

    def run() -> dict[str, float]:
        seconds.update(dict.fromkeys(STEPS, 0.0))
        timed("Predict", work)
        return seconds | {"Predict": 2 * seconds["Predict"] - sum(seconds.values())}

    return run


def measured(work: Callable[..., Callable[[], Any]], *args: object) -> Measured:
    return in_child(__file__, work.__name__, *args)


def peers_table() -> None:
    rows = []
    rivals = {
        "bibtex": ["Linear SVM", "napkinXC"],
        "delicious": ["napkinXC"],
        "cal500": ["Extra trees", "RBF SVM"],
    }
    for name, others in rivals.items():
        ours = measured(on_split, name, "CPS", 1)
        for peer in others:
            theirs = measured(on_split, name, peer, 1)
            both = [cell for m in (theirs, ours) for cell in (m, f"{100 * m.answer:.1f}")]
            rows.append([name, peer, *both, f"{ours.seconds / theirs.seconds:.2f}"])
    header = "Data", "Peer", "Its time", "Its accuracy", "CPS's time", "CPS's accuracy", "Ratio"
    print_table("One thread", header, rows)


def tags_table() -> None:
    rows = []
    for n_joined, embeddings in ((1, "none"), (1, "auto"), (3, "none")):
        result = measured(on_many_tags, n_joined, embeddings)
        rows.append([n_joined, embeddings, result, f"{result.answer:.0f} s"])
    header = "Comments in a text", "`embeddings`", "Time, peak memory", "Processor time"
    print_table("Thousands of tags", header, rows)


def growth_table() -> None:
    steps = {
        "Ohsumed, 1,393 and 13,929 rows": [("ohsumed", n, 23) for n in (1393, 13929)],
        "Yeast, 241 and 2,417 rows": [("yeast", n, 14) for n in (241, 2417)],
        "Reuters, 3,000 rows, 10 and 100 labels": [("reuters", 3000, n) for n in (10, 100)],
        "Corel5k, 3,000 rows, 37 and 370 labels": [("corel5k", 3000, n) for n in (37, 370)],
    }
    rows = []
    for title, sizes in steps.items():
        small, large = (measured(on_part, *size) for size in sizes)
        rows.append([title, small, large, f"{large.seconds / small.seconds:.1f}"])
    print_table("Ten times the data", ("Data", "Small", "Large", "Ratio"), rows)


def threads_table() -> None:
    rows = []
    for name in ("music", "scene", "yeast", "enron", "reuters", "goemotions", "bibtex"):
        one, two = (measured(on_split, name, "CPS", threads) for threads in (1, 2))
        if one.answer != two.answer:
            sys.exit(f"On {name}, the threads changed the answers.")
        rows.append([name, one, two, f"{one.seconds / two.seconds:.2f}x"])
    print_table("Threads", ("Data", "One thread", "Two threads", "Gain"), rows)


def steps_table() -> None:
    rows = []
    for name in ("scene", "reuters", "goemotions", "bibtex"):
        one, two = (measured(by_step, name, threads).answer for threads in (1, 2))
        rows.append([name, *(f"{one[step]:.2f}, {two[step]:.2f}" for step in STEPS)])
    print_table("Seconds on one thread, and on two", ("Data", *STEPS), rows)


PARTS = {
    "peers": peers_table,
    "tags": tags_table,
    "growth": growth_table,
    "threads": threads_table,
    "steps": steps_table,
}
WORK = {work.__name__: work for work in (on_split, on_many_tags, on_part, by_step)}

if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        warnings.simplefilter("ignore", PywekaWarning)
        work, *args = json.loads(sys.argv[2])
        repeat(WORK[work](*args))
    else:
        parts = chosen_parts(PARTS, __doc__)
        print(f"Measured on {machine()}.")
        for part in parts:
            part()
