"""What a release shows to its users, observed through its public names alone.

To record a release, run this file with that release's Python: `python released.py FOLDER`.
"""

import hashlib
import inspect
import json
import pickle
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from subprocess import PIPE

import click
import numpy as np
import pandas as pd
from click.testing import CliRunner
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

import pyweka_ps as ps
from pyweka_ps.cli import main
from pyweka_ps.evaluation import evaluate_fold
from pyweka_ps.study import run_study

PACKAGES = "", ".data", ".methods", ".evaluation", ".evaluation.plots", ".study", ".meka"
CLEAN = Path(__file__).parent / "inputs" / "clean.arff"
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
}
COMMANDS = [
    "info sample",
    "evaluate sample --cv 2 --json --predictions p.csv --scores",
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
NOT_COMPARED = ("pyweka_ps", *ADDED_KEYS)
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
        return {key: timeless(value[key]) for key in kept}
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


def seeded(form):
    arguments, X = real(form) if form in ("flags", "medical") else synthetic(form)
    chosen = [name for name in SEEDED if form in ("dense", "flags") or "tuned" not in name]
    return {name: answers(clone(SEEDED[name]).fit(*arguments), X) for name in chosen}


def commands(folder):
    """What each command prints and writes."""
    seen = {}
    for line in COMMANDS:
        words = [str(CLEAN) if word == "CLEAN" else word for word in line.split()]
        words = [str(folder / w) if w in ("m", "p.csv", "p.arff", "t.arff") else w for w in words]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        printed = result.stdout.replace(str(folder), "")
        printed = timeless(json.loads(printed)) if "--json" in words else printed.split()
        written = [path.read_text("utf-8") for path in sorted(folder.glob("[pt].*"))]
        seen[line] = [result.exit_code, digest(json.dumps(printed, sort_keys=True), *written)]
    return seen


def study(folder):
    (folder / "study.toml").write_text(STUDY)
    rows = run_study(folder / "study.toml", folder).rows
    return {
        "rows": digest(timeless(rows)),
        "columns": list(rows[0]),
        "cells": sorted(path.stem for path in folder.glob("cells/*")),
    }


def reply_to_plugin(folder, method):
    """`rows.bin` is clean.arff as the release's plugin packs it."""
    settings = {"eps": "p=0\0n_estimators=3", "rm": "threshold=top-2", "bm": "threshold=0.4"}
    blocks = (
        f"method={method}\0labels=3\0learner=SMO\0{settings[method]}".encode(),
        (folder / "rows.bin").read_bytes(),
    )
    version = (folder / "version.txt").read_text()
    command = [sys.executable, "-c", "from pyweka_ps.meka._child import main; main()", version]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, cwd=folder) as child:
        child.stdin.write(b"".join(len(block).to_bytes(4, "big") + block for block in blocks))
        child.stdin.flush()
        reply = child.stdout.read()
    return [reply[:4].decode(), digest(reply)]


def pack_rows():
    import jpype

    text = jpype.JClass("java.io.StringReader")(CLEAN.read_text("utf-8"))
    table = jpype.JClass("pywekaps.core.Table").of(jpype.JClass("weka.core.Instances")(text))
    return bytes(memoryview(table.toBytes()))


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
        default = option.default if isinstance(option.default, str | int) else None
        for spelling in option.opts:
            found[f"{path} {spelling}"] = [option.nargs, option.multiple, option.required, default]
        for choice in getattr(option.type, "choices", ()):
            found[f"{path} {option.opts[0]} {choice}"] = []
    for name, child in getattr(command, "commands", {}).items():
        found |= flags(child, f"{path} {name}")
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
    (folder / "rows.bin").write_bytes(pack_rows())
    (folder / "version.txt").write_text(ps.__version__)
    forms = "dense", "sparse", "frame", "flags", "medical"
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        facts = {
            "surface": surface(),
            "flags": flags(),
            "seeded": {form: seeded(form) for form in forms},
            "pickles": {name: answers_of_pickle(name, each) for name, each in estimators.items()},
            "commands": commands(Path(one)),
            "study": study(Path(other)),
            "plugin": {method: reply_to_plugin(folder, method) for method in ("eps", "rm", "bm")},
        }
    for name, fact in facts.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(each)}" for key, each in fact.items())
        (folder / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
