"""The ways in which people tag a sheet, played on sets whose every row has its true tags.

A way takes a shuffled set, and returns a sheet. Its column ``true`` has each row's right tags, and
``tags`` has what the person wrote.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

N_TAGGED, N_BLANK, MOST_ROWS = 300, 600, 4000
FILES = {
    "banking": "banking.csv",
    "english": "feelings-english.csv",
    "patients": "patient-feedback.csv.bz2",
}
STOCK_ANSWER = {"text": "Did not answer", "true": "no reply"}

Way = Callable[[pd.DataFrame, Generator], pd.DataFrame]


@cache
def rows_of(file: str) -> pd.DataFrame:
    path = Path(os.environ.get("PYWEKA_PS_DATA", "."), file)
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    return rows.drop(columns="id").rename(columns={"tags": "true"})


def shuffled(name: str, random: Generator) -> pd.DataFrame:
    """Of a large set only a part is used, so that fewer texts need encoding."""
    rows = rows_of(FILES[name])
    rows = rows.sample(min(len(rows), MOST_ROWS), random_state=0)
    return rows.sample(frac=1, random_state=random).reset_index(drop=True)


def sheet(tagged: pd.DataFrame, blank: pd.DataFrame) -> pd.DataFrame:
    tagged = tagged.assign(tags=tagged["true"].replace("", "[]"))
    return pd.concat([tagged, blank.assign(tags="")], ignore_index=True).fillna("")


def with_chosen(rows: pd.DataFrame, chosen: Iterable[int]) -> pd.DataFrame:
    """The chosen rows are tagged. The blank ones were set aside first, so they are any rows."""
    return sheet(rows.loc[list(chosen)[:N_TAGGED]], rows[:N_BLANK])


def first_tags(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["true"].str.split(";").str[0]


def at_random(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    return with_chosen(rows, rows.index[N_BLANK:])


def few_at_random(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    return with_chosen(rows, rows.index[N_BLANK : N_BLANK + 80])


def beside_other_columns(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """At random, with a record number, a date, a site and an age. Some people wrote nothing."""
    found = at_random(rows, random)
    found["record"] = [f"WARD {'ABCD'[n % 4]} {500 + n} - Q{1 + n % 2}" for n in found.index]
    found["day"] = days(random.integers(700, size=len(found)))
    found["site"] = random.choice(["north", "south", "west"], len(found))
    found["age"] = random.integers(18, 90, len(found))
    is_silent = (found["tags"] == "") & (random.random(len(found)) < 0.1)
    found.loc[is_silent, ["text", "true"]] = ""
    return found


def days(numbers: Iterable[int]) -> list[str]:
    return [str(np.datetime64("2022-01-01") + np.timedelta64(number, "D")) for number in numbers]


def oldest_undated(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """Topics come and go: each tag has a time of its own, around which its rows arrive."""
    rows = rows[: N_TAGGED + N_BLANK]
    season = {tag: random.normal() for tag in sorted(set(first_tags(rows)))}
    times = first_tags(rows).map(season) + random.normal(size=len(rows))
    rows = rows.iloc[np.argsort(times.to_numpy())]
    return sheet(rows[:N_TAGGED], rows[N_TAGGED:])


def oldest(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    found = oldest_undated(rows, random)
    return found.assign(number=found.index + 1, day=days(found.index // 2))


def six_of_each_tag(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    pool = rows[N_BLANK:].drop_duplicates("text")
    counts = first_tags(pool).value_counts(sort=False)
    commonest = counts.sort_values(ascending=False, kind="stable").index[:25]
    pool = pool[first_tags(pool).isin(commonest)]
    return with_chosen(rows, pool.groupby(first_tags(pool)).head(6).index)


def with_tags_shuffled(way: Way) -> Way:
    """The blank rows' true tags are dealt from the same pack, so that chance is the truth."""

    def dealt(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
        found = way(rows, random)
        tagged, blank = found[found["tags"] != ""], found[found["tags"] == ""]
        pack = tagged["true"].to_numpy()
        return sheet(
            tagged.assign(true=random.permutation(pack)),
            blank.assign(true=random.choice(pack, len(blank))),
        )

    return dealt


def searched(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """The rows that a search for some common long words finds."""
    words = rows["text"][N_BLANK:].map(lambda text: set(re.findall(r"[a-z]{5,}", text.lower())))
    counts = Counter(word for each in words for word in sorted(each))
    wanted = set(random.choice([word for word, _ in counts.most_common(30)], 10, replace=False))
    return with_chosen(rows, words.index[words.map(wanted.intersection).map(bool)])


def short_texts(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    lengths = rows["text"][N_BLANK:].str.len()
    return with_chosen(rows, lengths.index[lengths <= lengths.median()])


def common_tags(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """The person skips a row whose tags are unusual, as one row in three is."""
    counts = rows["true"].map(rows["true"].value_counts())[N_BLANK:]
    usual = counts.rank(method="first", pct=True) > 1 / 3
    return with_chosen(rows, counts.index[usual])


def with_copies(change: Callable[[str, Generator], str]) -> Way:
    def copied(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
        copies = pd.concat([rows[N_BLANK : N_BLANK + 200]] * 3).sample(frac=1, random_state=random)
        found = sheet(copies, rows[:N_BLANK])
        return found.assign(text=[change(text, random) for text in found["text"]])

    return copied


def forwarded(text: str, random: Generator) -> str:
    return f"Fwd: {text} (ref {random.integers(100_000, 1_000_000)})"


def retyped(text: str, random: Generator) -> str:
    slip = random.integers(len(text) or 1)
    opening, ending = random.choice(["", "RE: ", "FW: "]), random.choice(["", " Thanks", " -- Sam"])
    return f"{opening}{text[:slip]}{text[slip + 1 :]}{ending}"


def stock_answer(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    stock = rows[:160].assign(**STOCK_ANSWER)
    tagged = rows[N_BLANK : N_BLANK + N_TAGGED]
    return sheet(pd.concat([tagged, stock[:60]]), pd.concat([rows[:N_BLANK], stock[60:]]))


def skipped_answer(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """The person passes over a stock answer, which has no tags."""
    stock = rows[:200].assign(text="I do not know what to say about it", true="")
    return sheet(rows[N_BLANK : N_BLANK + N_TAGGED], pd.concat([rows[:N_BLANK], stock]))


def repeats(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """A third of the blank rows repeat a tagged one."""
    tagged = rows[N_BLANK : N_BLANK + N_TAGGED]
    return sheet(tagged, pd.concat([rows[:400], tagged.sample(200, random_state=random)]))


def flag_from_tags(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    found = at_random(rows, random)
    commonest = found["true"].str.split(";").explode().value_counts().index[0]
    return found.assign(flag=[int(commonest in tags.split(";")) for tags in found["tags"]])


def another_language(rows: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """A third of the blank rows are Spanish, with their own tags."""
    spanish = rows_of("brighter-esp-train.csv.bz2").sample(200, random_state=random)
    blank = rows[:N_BLANK].copy()
    blank.loc[:199, ["text", "true"]] = spanish[["text", "true"]].to_numpy()
    return sheet(rows[N_BLANK : N_BLANK + N_TAGGED], blank)


AT_RANDOM: dict[str, Way] = {
    "At random": at_random,
    "At random, 80 rows": few_at_random,
    "At random, beside other columns": beside_other_columns,
    "At random, beside a flag from the tags": flag_from_tags,
    "At random, tags shuffled": with_tags_shuffled(at_random),
    "Each text three times, forwarded": with_copies(forwarded),
    "Each text three times, retyped": with_copies(retyped),
    "With a stock answer": stock_answer,
    "A third of the blank rows repeat": repeats,
}
OTHERWISE: dict[str, Way] = {
    "The oldest, with dates": oldest,
    "The oldest, without": oldest_undated,
    "Six of each tag": six_of_each_tag,
    "Six of each, tags shuffled": with_tags_shuffled(six_of_each_tag),
    "Found by searching": searched,
    "The shorter half": short_texts,
    "Unusual rows skipped": common_tags,
    "A stock answer skipped": skipped_answer,
    "A third of the blank rows in Spanish": another_language,
}
