"""The data sets and folds of the accuracy experiment, and its finished cells on disk."""

import json
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyweka_ps import Dataset, load_csv, load_dataset
from pyweka_ps._files import write_text

PAPER_SETS = ("scene", "medical", "yeast", "enron", "reuters")
SETS = (*PAPER_SETS, "music", "flags", "banking", "goemotions")
OUT = Path(__file__).with_name("results") / "accuracy"


def texts(file: str) -> Dataset:
    path = Path(os.environ.get("PYWEKA_PS_DATA", "."), file)
    if not path.exists():
        sys.exit(f"{path} is missing. docs/figures.md says how to make it.")
    return load_csv(path, tags="tags", ignore=["id"], blank="no")


def whole(name: str) -> Dataset:
    return texts(f"{name}.csv") if name.startswith(("banking", "feelings")) else load_dataset(name)


@cache
def folds(name: str) -> list[tuple[Dataset, Dataset]]:
    """GoEmotions has its own split. The others are cut in half, and each half trains in turn."""
    if name == "goemotions":
        return [(texts("goemotions-train.csv.bz2"), texts("goemotions-test.csv.bz2"))]
    data = whole(name)
    order = np.random.default_rng(7).permutation(len(data.Y))
    first, second = data.take(order[: len(order) // 2]), data.take(order[len(order) // 2 :])
    return [(first, second), (second, first)]


def cell(work: Callable[[], dict[str, Any]], *names: object) -> dict[str, Any]:
    """The work's result, which is computed only if no earlier run left it."""
    path = OUT / "cells" / f"{', '.join(map(str, names))}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps(work()))
        print("Done:", path.stem, file=sys.stderr)
    return json.loads(path.read_bytes())
