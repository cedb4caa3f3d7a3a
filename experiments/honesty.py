"""What `tag` promises, beside the truth, on real sheets that are tagged as people do. It resumes.

python experiments/honesty.py [FIRST_SEED] [SEEDS]

It runs the command, and reads what that prints and writes. It exits with 1 if a target is missed.
Finished cells are in experiments/results/accuracy/cells. Delete them after changing a method.
"""

import re
import sys
import tempfile
import zlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from click.testing import CliRunner
from held_out import cell
from measure import print_table
from ways_of_tagging import AT_RANDOM, FILES, OTHERWISE, shuffled

from pyweka_ps.cli import main

WAYS = AT_RANDOM | OTHERWISE
FIRST_SEED, N_SEEDS = 15, 5  # The product was developed on the seeds below these.
PRECISIONS = {"banking": 0.9, "english": 0.7, "patients": 0.7}  # Each can be had, but not freely.
SAMPLE = 100
FIGURES = {"precision": "written tags", "recall": "true tags", "right rows": "rows"}
TARGET, MOST_UNFAMILIAR = 0.9, 0.03

Result = dict[str, Any]


class Run(NamedTuple):
    printed: str
    sheet: pd.DataFrame


def tag(sheet: pd.DataFrame, *options: object) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        sheet.to_csv(source, index=False, lineterminator="\r\n")  # So a lone \r gets quotes.
        words = "tag", source, "--tags", "tags", "--ignore", "true", "-o", output, *options
        done = CliRunner().invoke(main, [*map(str, words), "--jobs", "1"], catch_exceptions=False)
        if done.exit_code:
            sys.exit(done.output)
        return Run(done.stdout, pd.read_csv(output, dtype=str, keep_default_na=False))


def promised(run: Run) -> dict[str, list[float]]:
    """Each figure, and the lower end of its interval."""
    found = {
        name: re.search(rf"(\d+)% of the {words} to be .*\(likely (\d+)%", run.printed)
        for name, words in FIGURES.items()
    }
    return {name: [int(each[1]) / 100, int(each[2]) / 100] for name, each in found.items() if each}


def tag_sets(cells: Iterable[str]) -> list[set[str]]:
    return [{tag.strip() for tag in each.split(";")} - {"", "[]"} for each in cells]


def real(run: Run) -> dict[str, float]:
    """Of the rows that the model filled."""
    filled = run.sheet[run.sheet["tags_filled_by_model"] != ""]
    pairs = list(zip(tag_sets(filled["tags"]), tag_sets(filled["true"]), strict=True))
    hits = sum(len(written & true) for written, true in pairs)
    totals = {
        "precision": (hits, sum(len(written) for written, _ in pairs)),
        "recall": (hits, sum(len(true) for _, true in pairs)),
        "right rows": (sum(written == true for written, true in pairs), len(pairs)),
    }
    return {name: part / total for name, (part, total) in totals.items() if total}


def with_sample_checked(sheet: pd.DataFrame) -> pd.DataFrame:
    """A person corrects the marked rows, empties those with no tags, and ticks them all."""
    is_marked, checked = sheet["tags_sample"] == "x", sheet.copy()
    checked.loc[is_marked, "tags"] = sheet["true"]
    checked.loc[is_marked, "tags_checked"] = "x"
    return checked


def tried(way: str, name: str, seed: int) -> Result:
    random = np.random.default_rng([seed, zlib.crc32(way.encode())])  # Each way has its own rows.
    sheet = WAYS[way](shuffled(name, random), random)
    first, is_blank = tag(sheet, "--sample", SAMPLE), sheet["tags"] == ""
    is_left = first.sheet["tags"][is_blank & (sheet["text"] != "")] == ""
    result = {
        "promised": promised(first),
        "real": real(first),
        "left blank": float(is_left.mean()),
        "precise": real(tag(sheet, "--precision", PRECISIONS[name])).get("precision"),
    }
    if not result["promised"]:
        second = tag(with_sample_checked(first.sheet))
        result["after a sample"] = {"promised": promised(second), "real": real(second)}
    return result


def comes_true(result: Result) -> bool:
    """Whether all figures are inside or above their intervals, as those are printed."""
    lows = {name: low for name, (_, low) in result["promised"].items()}
    return all(round(result["real"].get(name, 1), 2) >= low for name, low in lows.items())


def promises(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["promised"]]


def after_samples(results: Iterable[Result]) -> list[Result]:
    return [result["after a sample"] for result in results if "after a sample" in result]


def precise_runs(results: Iterable[Result]) -> list[bool]:
    """For each run that wrote a tag under --precision, whether that held."""
    return [r["precise"] >= PRECISIONS[r["set"]] for r in results if r["precise"] is not None]


def of(flags: Iterable[bool]) -> str:
    flags = list(flags)
    return f"{sum(flags)} of {len(flags)}" if flags else ""


def table_row(results: list[Result]) -> list[str]:
    said = [each for each in promises(results) if "precision" in each["promised"]]
    means = ["", ""]
    if said:
        pairs = [(r["promised"]["precision"][0], r["real"].get("precision", 0)) for r in said]
        means = [f"{100 * mean(column):.0f}" for column in zip(*pairs, strict=True)]
    return [
        of(bool(result["promised"]) for result in results),
        of(map(comes_true, promises(results))),
        *means,
        of(precise_runs(results)),
        of(bool(each["promised"]) and comes_true(each) for each in after_samples(results)),
    ]


def targets(by_way: dict[str, list[Result]]) -> dict[str, bool]:
    every = [result for results in by_way.values() for result in results]
    random = [result for way in AT_RANDOM for result in by_way[way]]
    kept = [*map(comes_true, promises([*every, *after_samples(every)]))]
    made = [bool(result["promised"]) for result in random]
    left = [result["left blank"] for result in random]
    unfamiliar = f"{mean(left):.1%} as a mean, and at most {max(left):.1%}"
    return {
        f"Promises that came true: {of(kept)}": mean(kept) >= TARGET,
        f"Random tagging that got a promise: {of(made)}": mean(made) >= TARGET,
        f"--precision held, where it wrote: {of(precise_runs(every))}": all(precise_runs(every)),
        f"Ordinary rows left blank: {unfamiliar}": max(left) <= MOST_UNFAMILIAR,
    }


def run(first_seed: int = FIRST_SEED, n_seeds: int = N_SEEDS) -> bool:
    by_way: dict[str, list[Result]] = {way: [] for way in WAYS}
    for name in FILES:  # One set after another, so that its texts are encoded once.
        for seed in range(first_seed, first_seed + n_seeds):
            for way in WAYS:
                found = cell(partial(tried, way, name, seed), name, "honesty", way, seed)
                by_way[way].append(found | {"set": name})
    header = "Tagged rows", "Promised", "Came true", "Precision, said", "Precision, real"
    rows = [[way, *table_row(results)] for way, results in by_way.items()]
    print_table("Promises", (*header, "`--precision` held", "True after a sample"), rows)
    outcomes = targets(by_way)
    print(
        "", *(f"{'Met' if is_met else 'MISSED'}. {t}" for t, is_met in outcomes.items()), sep="\n"
    )
    return all(outcomes.values())


if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:])) or len(sys.argv) > 3:
        sys.exit(__doc__)
    sys.exit(not run(*map(int, sys.argv[1:])))
