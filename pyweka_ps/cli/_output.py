"""Printing tables, JSON and what tuning chose."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from .._errors import one_line, printable

if TYPE_CHECKING:
    from ..evaluation import TuningRecord


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(header: Sequence[str] | None, rows: Sequence[Sequence[object]]) -> None:
    from rich import box  # Late, since a command that prints JSON needs no tables.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), show_edge=False, pad_edge=False)
    for index, title in enumerate(header or [""] * len(rows[0])):
        table.add_column(title, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(str(cell))) for cell in row))
    Console().print(table)


def spell(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())


def tuning_lines(record: "TuningRecord") -> list[str]:
    left_out = [trial for trial in record["trials"] if trial["left_out"]]
    lines = [f"chose {spell(record['chosen']) or 'nothing: there is nothing to tune'}"]
    if record["trials"]:
        lines[0] += f" ({len(record['trials']) - len(left_out)} tried, {len(left_out)} left out)"
    for reason in dict.fromkeys(trial["left_out"] for trial in left_out):
        first, *more = (trial["params"] for trial in left_out if trial["left_out"] == reason)
        lines.append(
            f"  left out {spell(first)}{f' and {len(more)} more' if more else ''}: {reason}"
        )
    return lines


def print_csv(text: str) -> None:
    # Without color, Click would take escape codes out of a redirected file's kept texts.
    click.echo(printable(text) if sys.stdout.isatty() else text, nl=False, color=True)
