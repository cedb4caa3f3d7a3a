"""The accuracy experiment's parts on tagging a sheet of text from few rows."""

from functools import partial
from statistics import mean
from typing import Any

import numpy as np
from held_out import cell, folds, whole
from measure import print_table
from peers import Array, prepare, tuned_peer
from scipy import sparse
from sklearn.preprocessing import normalize

from pyweka_ps import CalibratedPrunedSets, Dataset
from pyweka_ps.data import features_of, with_header
from pyweka_ps.embeddings import encoder_for_training
from pyweka_ps.evaluation import accuracy, doubts
from pyweka_ps.methods import fit_holding_out

TEXT_SETS = ("banking", "feelings-english", "feelings-chinese")
SIZES = 150, 1000
MOST_TEST_ROWS = 1500
INPUTS = "words", "vectors", "both"
SEEDS = range(10, 20)  # The margin of a precision was settled on the seeds below 10.
PRECISIONS = 0.9, 0.8
SLIP_RATE = 0.05


def run_cps(embeddings: str, train: Dataset, test: Dataset) -> dict[str, float]:
    model = CalibratedPrunedSets(embeddings=embeddings).fit(train)
    return {"accuracy": accuracy(test.Y, model.predict(test.X))}


def run_svm(inputs: str, train: Dataset, test: Dataset) -> dict[str, float]:
    encoder = encoder_for_training("auto", features_of(train).texts(0))
    assert encoder is not None
    words = prepare(train, test)
    vectors = [encoder.features(features_of(each).texts(0), (), 2) for each in (train, test)]
    both = [normalize(sparse.hstack(pair, "csr")) for pair in zip(words, vectors, strict=True)]
    X, X_test = {"words": words, "vectors": vectors, "both": both}[inputs]
    return tuned_peer("Linear SVM", X, train.Y, X_test, test.Y, ["accuracy"])


def few_table() -> None:
    runs = {f"SVM on {inputs}": partial(run_svm, inputs) for inputs in INPUTS}
    runs["CPS on words"], runs["CPS"] = partial(run_cps, "none"), partial(run_cps, "auto")
    rows = []
    for size in SIZES:
        for name in TEXT_SETS:
            cut = [(a.take(slice(size)), b.take(slice(MOST_TEST_ROWS))) for a, b in folds(name)]
            found = [
                100
                * mean(
                    cell(partial(run, *fold), name, size, title, n)["accuracy"]
                    for n, fold in enumerate(cut)
                )
                for title, run in runs.items()
            ]
            gain = found[-1] - max(found[: len(INPUTS)])
            rows.append([name, f"{size:,}", *(f"{each:.1f}" for each in found), f"{gain:+.1f}"])
    print_table("Few rows of text", ("Data", "Rows", *runs, "Gain on the best SVM"), rows)


def precise_split(name: str, size: int, seed: int) -> dict[str, Any]:
    """For each precision: the counts of right, written and true tags of `predict`."""
    data = whole(name)
    data = data.take(np.random.default_rng(seed).permutation(len(data.Y))[: size + MOST_TEST_ROWS])
    model = CalibratedPrunedSets().fit(data.take(slice(size)))
    Y, found = np.asarray(data.Y)[size:] == 1, {}
    for level in PRECISIONS:
        written = model.predict(data.X[size:], precision=level) == 1
        found[str(level)] = [int(each.sum()) for each in (written & Y, written, Y)]
    return found


def precision_table() -> None:
    rows = []
    for size in SIZES:
        for name in TEXT_SETS:
            found = [
                cell(partial(precise_split, name, size, n), name, size, "tag", n) for n in SEEDS
            ]
            rows.append([name, f"{size:,}"])
            for level in PRECISIONS:
                right, written, true = np.transpose([each[str(level)] for each in found])
                held, empty = (right >= level * written).sum(), (written == 0).sum()
                rows[-1] += [
                    f"{held}" + f" ({empty} empty)" * bool(empty),
                    f"{100 * np.mean(right / true):.1f}",
                ]
    titles = [f"{level}: {what}" for level in PRECISIONS for what in ("held", "recall")]
    print_table(f"A precision, on {len(SEEDS)} splits", ("Data", "Rows", *titles), rows)


def with_slips(Y: Array, random: np.random.Generator) -> Array:
    """In some rows a tag is dropped, added or swapped. A common tag is likelier to be added."""
    changed, shares = Y.copy(), Y.sum(axis=0) + 0.5
    for row in random.permutation(len(Y))[: round(SLIP_RATE * len(Y))]:
        kind, on, off = random.integers(3), np.flatnonzero(Y[row]), np.flatnonzero(Y[row] == 0)
        if kind != 0 and len(on):
            changed[row, random.choice(on)] = 0
        if (kind != 1 or not len(on)) and len(off):
            changed[row, random.choice(off, p=shares[off] / shares[off].sum())] = 1
    return changed


def reviewed(name: str, size: int, seed: int) -> dict[str, int]:
    """What `tag --review` lists."""
    data, random = whole(name), np.random.default_rng(seed)
    data = data.take(random.permutation(len(data.Y))[:size])
    Y = with_slips(np.asarray(data.Y), random)
    method = CalibratedPrunedSets()
    held_out = fit_holding_out(method, Dataset(name, data.X, with_header(Y, data.Y.header)))
    listed = doubts(Y, np.arange(size), held_out.chances[held_out.places]).rows
    is_planted = (np.asarray(data.Y) != Y).any(axis=1)
    return {
        "planted": int(is_planted.sum()),
        "listed": len(listed),
        "found": int(is_planted[listed].sum()),
    }


def review_table() -> None:
    rows = []
    for size, n_splits in ((150, 5), (2000, 2)):
        for name in TEXT_SETS:
            found = [
                cell(partial(reviewed, name, size, n), name, size, "review", n)
                for n in range(n_splits)
            ]
            rows.append(
                [name, f"{size:,}", *(f"{mean(f[key] for f in found):.1f}" for key in found[0])]
            )
    print_table("Review", ("Data", "Rows", "Planted", "Listed", "Found"), rows)
