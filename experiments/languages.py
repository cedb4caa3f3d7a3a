"""The accuracy experiment's parts on other languages, and on long texts."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from earlier import RELEASE, environment_of
from held_out import cell, texts
from measure import print_table

from pyweka_ps import CalibratedPrunedSets
from pyweka_ps.data import features_of
from pyweka_ps.evaluation import measures

BRIGHTER = {"Spanish": "esp", "Chinese": "chn", "Ukrainian": "ukr", "Igbo": "ibo"}
ENGLISH = {
    "Banking": "banking.csv",
    "English feelings": "feelings-english.csv",
    "GoEmotions": "goemotions-test.csv.bz2",
    "Patient feedback": "patient-feedback.csv.bz2",
}
FILES = {name: f"brighter-{code}-train.csv.bz2" for name, code in BRIGHTER.items()} | ENGLISH
N_ROWS, N_TEST_ROWS, N_DRAWS = 150, 600, 5
# Macro F1 of fine-tuned transformers: Muhammad et al. 2025, Table 5.
PUBLISHED = {
    "RemBERT": {"Spanish": 77.44, "Chinese": 53.08, "Ukrainian": 53.45, "Igbo": 47.90},
    "The best of five": {"Spanish": 77.44, "Chinese": 58.48, "Ukrainian": 53.45, "Igbo": 47.90},
}
PREAMBLE_WORDS = 500
# It gets plain lists, and uses only what both releases have.
SCORER = """
import json, sys, warnings
import numpy as np, pandas as pd
from pyweka_ps import CalibratedPrunedSets
from pyweka_ps.evaluation import accuracy
warnings.simplefilter("ignore")
embeddings, names, splits = json.load(sys.stdin)
method = CalibratedPrunedSets(embeddings=embeddings)
scores = []
for X, Y, X_test, Y_test in splits:
    method.fit(X, pd.DataFrame(Y, columns=names))
    scores.append(accuracy(np.array(Y_test), np.array(method.predict(X_test))))
print(scores)
"""


@cache
def rows_of(file: str) -> tuple[list[str], Any, list[str]]:
    data = texts(file)
    table = features_of(data)
    return table.texts(table.names.index("text")), np.asarray(data.Y, dtype=int), data.label_names


def scored(name: str, contender: str, preamble: str, n_draws: int) -> dict[str, float]:
    """Each half of the rows gives some draws to learn from, and the other half tests those."""
    every, Y, names = rows_of(FILES[name])
    halves = np.array_split(np.random.default_rng(7).permutation(len(Y)), 2)
    splits = [
        [
            side
            for rows in (seen[draw * N_ROWS :][:N_ROWS], tested[:N_TEST_ROWS])
            for side in ([preamble + every[row] for row in rows], Y[rows].tolist())
        ]
        for seen, tested in (halves, halves[::-1])
        for draw in range(n_draws)
    ]
    done = subprocess.run(
        [sys.executable, "-c", SCORER],
        input=json.dumps(["none" if contender == "Words" else "auto", names, splits]),
        stdout=subprocess.PIPE,
        text=True,
        cwd=tempfile.gettempdir(),
        env=os.environ | (environment_of() if contender == RELEASE else {}),
        check=True,
    )
    return {"accuracy": 100 * mean(json.loads(done.stdout))}


def scores_of(name: str, preamble: str = "", n_draws: int = N_DRAWS) -> list[float]:
    return [
        cell(partial(scored, name, each, preamble, n_draws), name, each, len(preamble), n_draws)[
            "accuracy"
        ]
        for each in ("Words", RELEASE, "CPS")
    ]


def languages_table() -> None:
    found = {name: scores_of(name) for name in FILES}
    means = {"The first three": [*BRIGHTER][:3], "The English sets": [*ENGLISH]}
    for title, names in means.items():
        found[title] = np.mean([found[name] for name in names], axis=0).tolist()
    rows = [[k, *(f"{x:.1f}" for x in v), f"{v[2] - v[1]:+.2f}"] for k, v in found.items()]
    print_table(f"{N_ROWS} rows", ("Data", "Words", RELEASE, "CPS", "Gain"), rows)


def long_texts_table() -> None:
    words = (Path(__file__).parents[1] / "LICENSE").read_text().split()
    sentences = " ".join(words[100:][:PREAMBLE_WORDS]) + ". "
    preambles = {
        "None": "",
        "Of sentences": sentences,
        "With no full stop": sentences.translate(dict.fromkeys(map(ord, ".:!?"))),
    }
    rows = [
        [name, kind, *(f"{each:.1f}" for each in scores_of(name, preamble, n_draws=1))]
        for name in [*ENGLISH][:2]
        for kind, preamble in preambles.items()
    ]
    print_table("After a preamble", ("Data", "Preamble", "Words", RELEASE, "CPS"), rows)


def on_standard_split(code: str, embeddings: str) -> dict[str, float]:
    train, test = (texts(f"brighter-{code}-{part}.csv.bz2") for part in ("train", "test"))
    assert train.label_names == test.label_names
    method = CalibratedPrunedSets("f1_macro", embeddings=embeddings).fit(train)
    return {"f1_macro": 100 * measures(test.Y, method.predict(test.X))["f1_macro"]}


def brighter_table() -> None:
    found = {
        title: {
            name: cell(partial(on_standard_split, code, embeddings), name, title)["f1_macro"]
            for name, code in BRIGHTER.items()
        }
        for title, embeddings in (("CPS on words", "none"), ("CPS", "auto"))
    }
    rows = [
        [title, *(f"{x:.1f}" for x in (*each.values(), mean([*each.values()][:3])))]
        for title, each in (found | PUBLISHED).items()
    ]
    print_table("Macro F1 on BRIGHTER", ("Method", *BRIGHTER, "The first three"), rows)
