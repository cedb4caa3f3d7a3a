"""Rows that CPS has nothing to go by for, and columns that give the answer away."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, cli, data_file

from pyweka_ps import CalibratedPrunedSets, load_model

SENSELESS = ["zzqx vbnm", "asdf qwer zxcv", "Guten Morgen allerseits", "...", "", None]


@cache
def rows(file):
    found = pd.read_csv(data_file(file), keep_default_na=False).sample(1500, random_state=0)
    return found.assign(tags=[[*filter(None, cell.split(";"))] for cell in found["tags"]])


@cache
def model_of(file):
    return CalibratedPrunedSets().fit(rows(file)[["text"]][:300], rows(file)["tags"][:300])


def texts(values):
    return pd.DataFrame({"text": list(values)})


@pytest.mark.parametrize(
    "file",
    ["banking.csv", "feelings-english.csv", "feelings-chinese.csv", "patient-feedback.csv.bz2"],
)
def test_foreign_and_senseless_rows_are_caught_and_few_ordinary_ones(file):
    model = model_of(file)
    assert model.unfamiliar(rows(file)[["text"]][300:]).mean() <= 0.03
    assert model.unfamiliar(texts(SENSELESS)).all()
    assert model.unfamiliar(rows("brighter-esp-train.csv.bz2")[["text"]]).mean() > 0.9


def test_a_precision_writes_nothing_for_them_and_predict_counts_them(tmp_path):
    model = model_of("banking.csv")
    new = texts(["my pin is not working", "card tarjeta perdida necesito ayuda urgente por favor"])
    assert model.predict(new).any(axis=1).all()
    model.save(tmp_path / "m")
    for each in (load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert each.predict(new, precision=0.5).any(axis=1).tolist() == [True, False]
    new.to_csv(tmp_path / "new.csv", index=False)
    done = cli("predict", tmp_path / "m", tmp_path / "new.csv", "--as-tags", "--precision", 0.5)
    assert done.stdout.splitlines()[2] == "," and "pin" in done.stdout.splitlines()[1]
    assert "nothing to go by in 1 of 2 rows" in done.stderr and "(rows 2)" in done.stderr


def test_no_text_is_something_to_go_by_only_if_training_rows_had_none():
    train = rows("feelings-english.csv")[:200].assign(site=["north", "south"] * 100)
    silent = pd.DataFrame({"text": [None], "site": ["north"]})
    X, tags = train[["text", "site"]].copy(), train["tags"].tolist()
    assert CalibratedPrunedSets().fit(X, tags).unfamiliar(silent).all()
    for n_silent in (6, 40):
        X.iloc[:n_silent, 0], tags[:n_silent] = None, [[]] * n_silent
        model = CalibratedPrunedSets().fit(X, tags)
        assert model.unfamiliar(silent).all() or model.predict_tags(silent) == [[]]
    assert not model.unfamiliar(silent).any()


def test_a_row_of_numbers_is_unfamiliar_only_if_it_is_empty(sample):
    model, X = CalibratedPrunedSets().fit(sample.X[:40], sample.Y[:40]), np.array(sample.X[:2])
    X[0], X[1, 1:] = np.nan, np.nan
    assert model.unfamiliar(X).tolist() == [True, False]


@pytest.mark.parametrize("method", ["cps", "bm"])
def test_a_column_that_decides_is_named_and_missed_when_it_is_empty(method, tmp_path):
    train, new = (INPUTS / "tagging" / f"leak-{name}.csv" for name in ("train", "new"))
    options, said = (train, "--tags", "tags", "--method", method), "'sent_to' alone decides 'app'"
    assert said in cli("evaluate", *options, "--cv", 2).stderr
    assert said in cli("train", *options, "-o", tmp_path / "m").stderr
    assert "leans on 'sent_to', which is empty" in cli("predict", tmp_path / "m", new).stderr
    assert not cli("predict", tmp_path / "m", train).stderr


@pytest.mark.parametrize(
    "leak",
    [
        lambda on, n: 1 * on,
        lambda on, n: 100 * on + n / 10,
        lambda on, n: np.where(on, "escalated", ""),
        lambda on, n: [
            f"call {each} {'upset' if o else 'over'} now" for o, each in zip(on, n, strict=True)
        ],
    ],
    ids=["flag", "amount", "gap", "note"],
)
def test_any_kind_of_column_may_decide_but_noise_does_not(leak, tmp_path):
    found, random = rows("feelings-english.csv")[:120], np.random.RandomState(0)
    is_on = np.array(["fear" in tags for tags in found["tags"]])
    sheet = found[["text"]].assign(
        leak=leak(is_on, np.arange(120) % 97),
        noise=random.rand(120),
        tags=[";".join(tags) or "[]" for tags in found["tags"]],
    )
    sheet.to_csv(tmp_path / "d.csv", index=False)
    said = cli("train", tmp_path / "d.csv", "--tags", "tags", "-o", tmp_path / "m").stderr
    assert "The column 'leak' alone decides 'fear'." in said
    sheet.assign(noise="").to_csv(tmp_path / "new.csv", index=False)
    assert "leans on" not in cli("predict", tmp_path / "m", tmp_path / "new.csv").stderr
