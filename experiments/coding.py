"""The accuracy experiment's parts on a codebook, on a tag that comes late, and on shares."""

import os
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd
from held_out import cell
from languages import ENGLISH
from measure import print_table
from peers import Array

from pyweka_ps import CalibratedPrunedSets, Dataset, PywekaError, count_tags, fill_tags
from pyweka_ps.evaluation import accuracy

SEEDS = range(100, 112)  # The intervals were settled on other seeds.
MOST_ROWS, N_TAGGED = 2500, 200
SIZES, N_TEST_ROWS = (10, 25, 50, 150), 800
QUIET: dict[str, Any] = {"verbose": False}


def read(file: str) -> pd.DataFrame:
    return pd.read_csv(Path(os.environ["PYWEKA_PS_DATA"], file), keep_default_na=False)


def shuffled(name: str, seed: int) -> pd.DataFrame:
    frame = read(ENGLISH[name]).sample(frac=1, random_state=seed, ignore_index=True)
    frame = frame[frame["text"] != ""].head(MOST_ROWS).reset_index(drop=True)
    return frame[["text"]].assign(tags=frame["tags"].str.strip().replace("", "[]"))


def on(cells: pd.Series, names: Any = None) -> pd.DataFrame:
    found = cells.fillna("").astype(str).replace("[]", "").str.get_dummies(";")
    return found if names is None else found.reindex(columns=names, fill_value=0)


def first_tagged(frame: pd.DataFrame, count: int) -> pd.DataFrame:
    return frame.assign(tags=frame["tags"].where(frame.index < count))


def with_codebook(given: str, size: int, seed: int) -> dict[str, float]:
    """Banking's tags under their own names or under codes, with their descriptions or without."""
    book, frame = read("banking-codebook.csv"), shuffled("Banking", seed)
    Y = on(frame["tags"], book["tag"])
    if "Codes" in given:
        Y.columns = book["tag"] = [f"Q{number}" for number in range(len(book))]
    book = book if "descriptions" in given else book[["tag"]]
    if size:
        train = Dataset("d", frame["text"][:size].tolist(), Y[:size]).with_codebook(book)
        predicted = CalibratedPrunedSets().fit(train).predict(frame["text"][-N_TEST_ROWS:].tolist())
    else:
        done = fill_tags(first_tagged(frame, 0), "tags", codebook=book, **QUIET)
        predicted = on(done["tags_suggested"], book["tag"])[-N_TEST_ROWS:].to_numpy()
    return {"accuracy": 100 * accuracy(Y[-N_TEST_ROWS:].to_numpy(), predicted)}


def codebook_table() -> None:
    def score(given: str, size: int) -> str:
        if (given, size) == ("Codes", 0):  # Nothing is suggested.
            return ""
        runs = (partial(with_codebook, given, size, seed) for seed in SEEDS[:3])
        cells = (cell(run, "codebook", given, size, n) for n, run in enumerate(runs))
        return f"{mean(each['accuracy'] for each in cells):.1f}"

    kinds = "Codes", "Codes and descriptions", "Names", "Names and descriptions"
    rows = [[given, *(score(given, size) for size in (0, *SIZES))] for given in kinds]
    print_table("A codebook", ("It has", "No row", *(f"{size} rows" for size in SIZES)), rows)


def segmentations(frame: pd.DataFrame, Y: Array, seed: int) -> dict[str, Array]:
    """The second leans on the commonest tags, which is what a model of the text cannot all see."""
    random = np.random.default_rng(seed)
    commonest = np.argsort(-Y.sum(axis=0), kind="stable")[:2]
    leaning = Y[:, commonest] @ [1.0, -1.0] + random.normal(size=len(Y))
    return {
        "Equal": random.integers(2, size=len(frame)),
        "Different": np.searchsorted(np.quantile(leaning, [0.05, 0.25, 0.6]), leaning),
    }


def counted(name: str, seed: int) -> dict[str, Any]:
    frame = shuffled(name, seed)
    truth, found = on(frame["tags"]), dict[str, Any]()
    for kind, segments in segmentations(frame, truth.to_numpy(), seed).items():
        sheet = first_tagged(frame, N_TAGGED).assign(by=[f"s{each}" for each in segments])
        try:
            table = count_tags(sheet, "tags", by="by", **QUIET)
        except PywekaError:
            continue
        done = on(fill_tags(sheet, "tags", **QUIET)["tags"], truth.columns)
        for own in table.itertuples():
            rows = np.ones(len(sheet), bool) if pd.isna(own.by) else sheet["by"] == own.by
            true = truth[own.tag][rows].mean()
            tagged = truth[own.tag][rows & (sheet.index < N_TAGGED)]
            figures = own.share, tagged.mean() if len(tagged) else 0, done[own.tag][rows].mean()
            holds = own.low - 1e-4 <= true <= own.high + 1e-4
            errors = [abs(each - true) for each in figures]
            found.setdefault("Overall" if pd.isna(own.by) else kind, []).append([holds, *errors])
        found[f"{kind} differ"] = bool(table["differs"].notna().any())
    return {key: np.asarray(value).tolist() for key, value in found.items()}


def shares_table() -> None:
    rows, alarms = [], []
    for name in ENGLISH:
        runs = [cell(partial(counted, name, seed), "shares", name, seed) for seed in SEEDS]
        for kind in ("Overall", "Equal", "Different"):
            holds, *errors = 100 * np.mean([row for r in runs for row in r.get(kind, ())], axis=0)
            rows.append([name, kind, f"{holds:.1f}", *(f"{each:.2f}" for each in errors)])
        said = [[r[k] for r in runs if k in r] for k in ("Equal differ", "Different differ")]
        refused = 2 * len(runs) - sum(map(len, said))
        alarms.append([name, refused, *(f"{sum(each)} of {len(each)}" for each in said)])
    header = "Data", "Segments", "Intervals hold", "count", "Tagged rows", "Finished sheet"
    print_table("Shares", header, rows)
    print_table("Differences found", ("Data", "Refused", "Equal", "Different"), alarms)


def late_tag(name: str, n_since: int, seed: int) -> dict[str, list[int]]:
    """The third commonest tag comes after 200 rows. Then 100 more are tagged, or a few with it."""
    frame = shuffled(name, seed)
    truth = on(frame["tags"])
    tag = truth.sum().sort_values(ascending=False, kind="stable").index[2]
    has_it, is_old = truth[tag] == 1, frame.index < N_TAGGED
    without = [";".join(t for t in cell.split(";") if t != tag) or "[]" for cell in frame["tags"]]
    is_since = ~is_old & (frame.index < N_TAGGED + 100)
    if n_since < 100:
        is_since = has_it & ~is_old & ((has_it & ~is_old).cumsum() <= n_since)
    cells = np.where(is_old, without, frame["tags"].where(is_since))
    sheet, found = frame.assign(tags=cells, tags_checked=np.where(is_since, "x", "")), {}
    for title, new_tags in (("Unnamed", ()), ("Named", tag)):
        done = fill_tags(sheet, "tags", new_tags=new_tags, **QUIET)
        written = on(done["tags"], [tag])[tag] == 1
        found[title] = _hits(written, has_it, ~is_old & ~is_since)
    return found | {"Suggested": _hits(on(done["tags_suggested"], [tag])[tag] == 1, has_it, is_old)}


def _hits(given: pd.Series, true: pd.Series, rows: Array) -> list[int]:
    return [int(each[rows].sum()) for each in (given & true, given, true)]


def new_tag_table() -> None:
    rows = []
    for name in ENGLISH:
        for n_since, since in ((100, "100 at random"), (8, "8 that have it")):
            runs = [
                cell(partial(late_tag, name, n_since, s), "new", name, since, s) for s in SEEDS[:3]
            ]
            rows.append([name, since])
            for title in runs[0]:
                right, given, true = np.sum([run[title] for run in runs], axis=0)
                rows[-1].append(f"{100 * right / max(given, 1):.0f}, {100 * right / true:.0f}")
    print_table("A new tag: precision, recall", ("Data", "Rows since", *runs[0]), rows)
