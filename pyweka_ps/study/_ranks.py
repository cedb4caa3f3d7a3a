"""The methods' ranks over the data sets, and whether they differ."""

from typing import NamedTuple

import numpy as np

from ..evaluation import Ranking, friedman_test
from ._tables import BINARY, LEVEL, WORSE, Entry, Summary, TextTable, entries

FEWEST = 3  # Data sets, and methods.


class Ranked(NamedTuple):
    title: str  # The measure's.
    methods: list[str]  # Those with a value on every fold that did not overrun.
    ranking: Ranking
    binary: list[str]  # Those of them whose scores for this measure were only 0 and 1.


def rankings(summary: Summary) -> dict[str, Ranked]:
    """By measure."""
    design, found = summary.design, {}
    for measure in design.measures:
        methods = [
            m
            for m in design.methods
            if all(
                summary.is_complete(d, m, measure) or summary.has_overrun(d, m)
                for d in design.names
            )
        ]
        has_values = any(summary.is_complete(d, m, measure) for d in design.names for m in methods)
        if has_values and min(len(methods), len(design.names)) >= FEWEST:
            means = np.array([[summary.mean(d, m, measure) for m in methods] for d in design.names])
            losses = means if design.measures[measure].is_loss else -means
            losses = np.nan_to_num(losses, nan=np.finfo(float).max)
            ranking = friedman_test(losses, lower_is_better=True, level=LEVEL)
            binary = [
                m
                for m in methods
                if any(summary.ranks_by_binary_scores(d, m, measure) for d in design.names)
            ]
            found[measure] = Ranked(design.measures[measure].title, methods, ranking, binary)
    return found


def rank_tables(summary: Summary, ranked: dict[str, Ranked]) -> list[TextTable]:
    if not ranked:
        return []
    return [_ranks(summary, ranked), _tests(ranked), _pairs(next(iter(ranked.values())))]


def _ranks(summary: Summary, ranked: dict[str, Ranked]) -> TextTable:
    note = (
        f"1 is the best. {WORSE} is behind the best by Nemenyi's test, where the Friedman test "
        f"finds a difference, both at {LEVEL}. A method that lacks a fold's value has no rank."
    )
    if summary.overran:
        note += " But where it is unfinished, it is last."
    methods = summary.design.methods
    rows = [
        [Entry(method), *(_rank(method, each) for each in ranked.values())] for method in methods
    ]
    header = ["Method", *(each.title for each in ranked.values())]
    return TextTable("ranks", "Average ranks", note + binary_note(*ranked.values()), header, rows)


def _rank(method: str, ranked: Ranked) -> Entry:
    if method not in ranked.methods:
        return Entry("n/a")
    ranking = ranked.ranking
    rank, best = ranking.ranks[ranked.methods.index(method)], ranking.ranks.min()
    is_behind = ranking.p < LEVEL and rank - best > ranking.critical_difference
    mark = BINARY if method in ranked.binary else WORSE * bool(is_behind)
    return Entry(f"{rank:.2f}", f" {mark}".rstrip(), bool(rank == best))


def _tests(ranked: dict[str, Ranked]) -> TextTable:
    rows = [
        entries(
            *(title + f" {BINARY}" * bool(binary), len(methods)),
            *(f"{found.chi_square:.2f}", f"{found.f:.2f}".replace("inf", "∞"), p_text(found.p)),
            f"{found.critical_difference:.2f}",
        )
        for title, methods, found, binary in ranked.values()
    ]
    note = (
        "p is that of Iman and Davenport's F. Two methods differ if their average ranks are "
        f"further apart than the critical difference (CD) of Nemenyi's test at {LEVEL}."
    )
    header = ["Measure", "Methods", "χ²", "F", "p", "CD"]
    return TextTable(
        "friedman", "Friedman test", note + binary_note(*ranked.values()), header, rows
    )


def _pairs(ranked: Ranked) -> TextTable:
    names = [method + f" {BINARY}" * (method in ranked.binary) for method in ranked.methods]
    rows = [
        entries(
            name,
            *(p_text(p) * (other != row) for other, p in enumerate(ranked.ranking.pairwise_p[row])),
        )
        for row, name in enumerate(names)
    ]
    note = "The p-value of each pair." + binary_note(ranked)
    return TextTable(
        "nemenyi", f"{ranked.title}, by Nemenyi's test", note, ["Method", *names], rows
    )


def p_text(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def binary_note(*ranked: Ranked) -> str:
    note = f" {BINARY} A method's scores are only 0 and 1, which counts against it here."
    return note * any(each.binary for each in ranked)
