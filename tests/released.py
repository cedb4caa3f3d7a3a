"""What a release shows to its users, observed through its public names alone.

To record a release, run this file with that release's Python: `python released.py FOLDER`.
It records only what the manual promises, so not the text that commands print for people.
"""

import csv
import hashlib
import inspect
import io
import json
import os
import pickle
import shlex
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import click
import numpy as np
import pandas as pd
from click.testing import CliRunner
from samples import bags, messages
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

import pyweka_ps as ps
from pyweka_ps.cli import main
from pyweka_ps.evaluation import evaluate_fold
from pyweka_ps.study import run_study

PACKAGES = "", ".data", ".model", ".methods", ".evaluation", ".evaluation.plots", ".study", ".meka"
CLEAN = Path(__file__).parent / "inputs" / "clean.arff"
SHEETS = CLEAN.with_name("sheets")
SEEDED = {
    "cm": ps.LabelPowerset(),
    "cm, J48": ps.LabelPowerset(learner="J48"),
    "bm": ps.BinaryRelevance(),
    "bm, auto": ps.BinaryRelevance("auto", random_state=2),
    "rm": ps.LabelRanking(),
    "rm, top-2": ps.LabelRanking("top-2"),
    "ps": ps.PrunedSets(),
    "ps, B1, stock": ps.PrunedSets(2, "B", 1, engine="stock"),
    "ps, RBF": ps.PrunedSets(learner='SMO -K "RBFKernel -G 1"'),
    "eps": ps.EnsemblePrunedSets(),
    "eps, seed 7": ps.EnsemblePrunedSets(2, "A", 3, 4, 0.8, "cardinality", random_state=7),
    "eps, whole samples": ps.EnsemblePrunedSets(n_estimators=2, max_samples=1),
    "rakel": ps.RAkEL(),
    "rakel, random": ps.RAkEL(2, 5, "random", random_state=3),
    "algl": ps.LabelClustering(2, random_state=1),
    "tuned ps": ps.TunedCV(ps.PrunedSets(), cv=2),
    "tuned eps": ps.TunedCV(ps.EnsemblePrunedSets(1, "A", 2, 3, 0.9, 0.3), cv=2),
    "tuned rm": ps.TunedCV(ps.LabelRanking("cardinality"), cv=3, random_state=4),
    "tuned rakel": ps.TunedCV(ps.RAkEL(n_estimators=4), cv=2, max_k=4),
    "tuned rakel, one label each": ps.TunedCV(ps.RAkEL(), cv=2, max_k=1),
    "tuned bm": ps.TunedCV(ps.BinaryRelevance()),
    "tuned algl": ps.TunedCV(ps.LabelClustering(), cv=2),
    "ps, distribution": ps.PrunedSets(learner="NaiveBayes", scores_from="distribution"),
    "cc": ps.ClassifierChain(),
    "cc, random, J48": ps.ClassifierChain("random", learner="J48", random_state=5),
    "ecc": ps.EnsembleClassifierChains(3),
    "ecc, seed 2": ps.EnsembleClassifierChains(2, 0.9, "cardinality", random_state=2),
    "tuned ecc": ps.TunedCV(ps.EnsembleClassifierChains(2), cv=2),
}
COMMANDS = [
    "info sample --json",
    "evaluate sample --method eps --cv 2 --json --predictions p.csv --scores",
    "evaluate sample --method rakel -k 2 --members 4 --sampling random --split 0.5 --seed 3 --json",
    "evaluate sample --method ps --split 0.3 --tune --json",
    "evaluate CLEAN --test CLEAN --method algl --min-size 1 --max-cluster-size none -p 0 --json",
    "train sample --method eps --strategy b -b 1 --max-samples 0.5 --threshold top-2 -o m",
    "predict m sample --scores",
    "train CLEAN --method rm --learner IBk --engine stock --jobs 1 -o m",
    "predict m CLEAN -o p.arff",
    "transform CLEAN -o t.arff",
]
ADDED_KEYS = ("f1", "auc_micro", "auc_macro", "coverage", "log_loss", "binary_scores", "libraries")
ADDED_FACTS = ("label_cells", "known_cells", "copies", "test_rows_in_training", "test_rows")
ADDED_PREFIXES = ("precision_", "recall_", "auprc_", "ndcg_", "predictions")
ADDED_STATISTICS = ("density", "mean_ir", "max_ir", "scumble")
ADDED_COLUMNS = ("repeat", "train_size", "tune", "n_estimators", "max_cluster_size")
NOT_COMPARED = (
    "pyweka_ps",
    "wrapper",
    "reading",
    "filters",
    *ADDED_KEYS,
    *ADDED_FACTS,
    *ADDED_STATISTICS,
)
STUDY = """
cv = 2
seed = 5
[datasets.sample]
[methods]
PS = { tune = true }
EPS = { tune = true, n_estimators = 3 }
BM = { threshold = "0.4" }
AlgL = { max_cluster_size = "none" }
"""


def digest(*parts):
    whole = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        whole.update(str(part.dtype).encode() + part.tobytes() if is_array else str(part).encode())
    return whole.hexdigest()[:20]


def timeless(value):
    if isinstance(value, list):
        return [timeless(item) for item in value]
    if isinstance(value, dict):
        kept = (key for key in value if not key.endswith("seconds") and key not in NOT_COMPARED)
        return {key: timeless(value[key]) for key in kept if not key.startswith(ADDED_PREFIXES)}
    return value


def synthetic(form):
    """The arguments of fit, and rows to predict."""
    data = ps.load_dataset("sample").take(slice(200))
    X, Y = np.array(data.X), np.array(data.Y)
    if form == "sparse":
        X = sparse.csr_matrix(X * (X > 1))
        return (X[:120], Y[:120] == 1, 1 + np.arange(120) % 3), X[120:]
    if form == "frame":
        X = pd.DataFrame(np.where(X > 3, np.nan, X)[:, :8], columns=list("abcdefgh"))
        X["sign"] = pd.cut(data.X[:, 9], [-99, -1, 1, 99], labels=["low", "mid", "high"])
        return (X[:120], pd.DataFrame(Y[:120], columns=data.label_names)), X[120:]
    return (data.take(slice(120)),), data.X[120:]


def sheet():
    """A CSV file as people type it: a unit, decimal commas, dates, yes and no, and text."""
    X, Y = messages(100)
    typed = X.assign(
        size=[f"{size:.2f} kg".replace(".", ",") if size > 0 else "" for size in X["size"]],
        sent=X["sent"].dt.strftime("%m/%d/%Y %H:%M"),
        urgent=np.where(Y["work"] > Y["rain"], "True", "False"),
        tags=["|".join(Y.columns[row == 1]) for row in Y.to_numpy()],
    )
    return typed.to_csv(sep=";", index=False)


def of_text(form):
    """As ``synthetic``, for rows that need the encoders of text and dates."""
    X, Y = messages(100)
    if form == "texts":
        return (X["text"][:60].tolist(), Y[:60].to_numpy()), X["text"][60:].tolist()
    if form == "messages":
        X = X.astype({"sender": "category"})
        return (X[:60], Y[:60]), X[60:]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "sheet.csv")).write_text(sheet(), "utf-8")
        data = ps.load_csv(path, tags="tags", blank="no")
    return (data.take(slice(60)),), data.X[60:]


def real(name):
    data = ps.load_dataset(name)
    return (data.take(slice(0, 300, 2)),), data.X[1:300:2]


def answers(fitted, X):
    chosen = getattr(fitted, "best_estimator_", fitted)
    trials = [(t.params, t.accuracy, t.left_out) for t in getattr(fitted, "trials_", [])]
    return {
        "predictions": digest(fitted.predict(X)),
        "scores": digest(fitted.predict_proba(X)),
        "threshold": getattr(chosen, "threshold_", None),
        "engine": getattr(chosen, "engine_", None),
        "members": digest(
            *(
                part
                for m in getattr(chosen, "members_", [])
                for part in (m.labels, m.table, m.n_rows)
            )
        ),
        "labels": digest(getattr(fitted, "label_names_", None), fitted.classes_),
        "tuning": digest(getattr(fitted, "best_params_", None), trials),
    }


def seeded(form, names):
    make = {"flags": real, "medical": real, "texts": of_text, "messages": of_text, "sheet": of_text}
    arguments, X = make.get(form, synthetic)(form)
    return {name: answers(clone(SEEDED[name]).fit(*arguments), X) for name in names}


def commands(folder):
    """Each command's exit status, its JSON or CSV, and the files that it writes."""
    seen = {}
    for line in COMMANDS:
        words = [str(CLEAN) if word == "CLEAN" else word for word in line.split()]
        words = [str(folder / w) if w in ("m", "p.csv", "p.arff", "t.arff") else w for w in words]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        printed = result.stdout if words[0] == "predict" else ""
        printed = timeless(json.loads(result.stdout)) if "--json" in words else printed
        written = [path.read_text("utf-8") for path in sorted(folder.glob("[pt].*"))]
        seen[line] = [result.exit_code, digest(json.dumps(printed, sort_keys=True), *written)]
    return seen


def readings(folder, cases=None):
    """For each sheet that can be read, the ARFF files that hold its every value and label."""
    if cases is None:
        with (SHEETS / "expected.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        cases = [f"{r['file']} {r['options']}" for r in rows if "error" not in r["outcome"]]
    seen = {}
    for number, case in enumerate(cases):
        name, *options = shlex.split(case)
        words = [
            "transform",
            SHEETS / name,
            *options,
            "--method",
            "bm",
            "-o",
            folder / f"{number}_",
        ]
        result = CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)
        written = [path.read_text("utf-8") for path in sorted(folder.glob(f"{number}_*"))]
        seen[case] = [result.exit_code, len(written), digest(*written)]
    return seen


def study(folder):
    (folder / "study.toml").write_text(STUDY)
    rows = run_study(folder / "study.toml", folder).rows
    return {
        "rows": digest(
            timeless([{k: row[k] for k in row if k not in ADDED_COLUMNS} for row in rows])
        ),
        "columns": list(rows[0]),
        "cells": sorted(path.stem for path in folder.glob("cells/*.json")),
    }


def parameters(function):
    return [
        [p.name, p.kind.name, "" if p.default is p.empty else repr(p.default).split(" at 0x")[0]]
        for p in inspect.signature(function).parameters.values()
    ]


def surface():
    """Each public name, with its parameters in order and their defaults."""
    names = {}
    for package in PACKAGES:
        module = import_module("pyweka_ps" + package)
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            is_exception = inspect.isclass(value) and issubclass(value, BaseException)
            names[path] = parameters(value) if callable(value) and not is_exception else []
            if package or not inspect.isclass(value):
                continue
            for member, function in inspect.getmembers(value, inspect.isfunction):
                if member[0] != "_" and function.__module__.startswith("pyweka_ps"):
                    names[f"{path}.{member}"] = parameters(function)
    return names


def flags(command=main, path="pyweka-ps"):
    found = {}
    for option in command.get_params(click.Context(command)):
        # A flag's default is False before Click 8.3, and unset since.
        has_default = isinstance(option.default, str | int) and option.default is not False
        default = option.default if has_default else None
        for spelling in option.opts:
            found[f"{path} {spelling}"] = [option.nargs, option.multiple, option.required, default]
        for choice in getattr(option.type, "choices", ()):
            found[f"{path} {option.opts[0]} {choice}"] = []
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= flags(command.get_command(context, name), f"{path} {name}")
    return found


class OwnPrunedSets(ps.PrunedSets):
    def predict(self, X):
        return 1 - super().predict(X)


def pickled_estimators():
    """Each is fitted on the frame, so that its pickle holds names and nominal values."""
    (X, Y), _ = synthetic("frame")
    X, Y = X[:60], Y.iloc[:60, :3]
    plain = {
        "cm": ps.LabelPowerset(learner="J48"),
        "bm": ps.BinaryRelevance(),
        "rm": ps.LabelRanking("top-2"),
        "ps": ps.PrunedSets(learner='SMO -K "RBFKernel -G 1"'),
        "eps": ps.EnsemblePrunedSets(n_estimators=2),
        "rakel": ps.RAkEL(2, 2),
        "algl": ps.LabelClustering(2),
        "cc": ps.ClassifierChain(),
        "ecc": ps.EnsembleClassifierChains(2),
        "tuned": ps.TunedCV(ps.EnsemblePrunedSets(n_estimators=2, max_samples=0.99), cv=3),
        "subclass": import_module("released").OwnPrunedSets(),
    }
    fitted = {name: estimator.fit(X, Y) for name, estimator in plain.items()}
    fitted["binary"] = ps.BinaryRelevance().fit(X, np.where(Y["work"], "work", "rest"))
    fitted["pipeline"] = make_pipeline(MaxAbsScaler(), ps.PrunedSets()).fit(X.iloc[:, :8], Y)
    return fitted


def answers_of_pickle(name, estimator):
    X = synthetic("frame")[1]
    return answers(estimator, X.iloc[:, :8] if name == "pipeline" else X)


def cps_rows(form):
    """The arguments of fit, and rows to predict. They are few, so that the models are small."""
    X, Y = messages(32)
    X["text"] = X["text"].str[:24]
    if form == "texts":
        return (X["text"][:20].tolist(), Y.iloc[:20, :2].to_numpy()), X["text"][20:].tolist()
    if form == "bags":
        X, Y = bags(32)
        return (X[:20], Y[:20, :2]), X[20:]
    X["sender"] = X["sender"].replace("bank", "?")
    X["urgent"] = Y["work"] == 1
    return (X[:20], Y[["work", "boss"]][:20]), X[20:]


def answers_of_cps(model, X):
    return {
        "predictions": model.predict(X).tolist(),
        "scores": model.predict_proba(X).round(12).tolist(),
        "confidence": model.confidence(X).round(12).tolist(),
    }


def answers_of_command(model_file, rows_file):
    words = ["predict", str(model_file), str(rows_file), "--scores", "--confidence"]
    lines = CliRunner().invoke(main, words, catch_exceptions=False).stdout.splitlines()
    return np.loadtxt(lines[1:], delimiter=",").round(12).tolist()


def record_cps(folder):
    """CPS may learn better in a later release, so its models are kept and not its seeds."""
    found = {}
    for form in ("texts", "bags", "frame"):
        arguments, X = cps_rows(form)
        model = ps.CalibratedPrunedSets().fit(*arguments)
        model.save(folder / f"cps-{form}.pyweka")
        found[form] = answers_of_cps(model, X)
        if form == "texts":
            (folder / "cps-texts.pickle").write_bytes(pickle.dumps(model))
    rows = pd.read_csv(io.StringIO(sheet()), sep=";", dtype=str).drop(columns="text")
    rows[:24].to_csv(folder / "sheet.csv", sep=";", index=False)
    rows[24:40].to_csv(folder / "sheet-new.csv", sep=";", index=False)
    model = ps.CalibratedPrunedSets().fit(ps.load_csv(folder / "sheet.csv", tags="tags"))
    model.save(folder / "cps-sheet.pyweka")
    found["sheet"] = answers_of_command(folder / "cps-sheet.pyweka", folder / "sheet-new.csv")
    return found


def record(folder):
    folder.mkdir(parents=True, exist_ok=True)
    estimators = pickled_estimators()
    dense, thin = ps.load_arff(CLEAN), ps.load_arff(CLEAN.with_name("sparse.arff"))
    others = {
        "unfitted": ps.TunedCV(ps.RAkEL(k=4), cv=3),
        "datasets": (dense, thin),
        "fold": evaluate_fold(ps.PrunedSets(), dense, dense),
        "member": estimators["cm"].members_[0],
    }
    for name, value in (estimators | others).items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))
    untuned = [name for name in SEEDED if "tuned" not in name]
    forms = dict.fromkeys(("sparse", "frame", "medical", "texts", "messages", "sheet"), untuned)
    forms |= dict.fromkeys(("dense", "flags"), SEEDED)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        facts = {
            "surface": surface(),
            "flags": flags(),
            "seeded": {form: seeded(form, names) for form, names in forms.items()},
            "pickles": {name: answers_of_pickle(name, each) for name, each in estimators.items()},
            "commands": commands(Path(one)),
            "readings": readings(Path(one)),
            "study": study(Path(other)),
            "cps": record_cps(folder),
        }
    for name, fact in facts.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(each)}" for key, each in fact.items())
        (folder / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    os.environ["PYWEKA_PS_EMBEDDINGS"] = "none"  # As in the tests, so that none needs a download.
    record(Path(sys.argv[1]))
