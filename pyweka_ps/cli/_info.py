"""pyweka-ps info"""

from pathlib import Path
from typing import Any

import click

from .._errors import InputError
from .._files import atomic_write, check_writable
from ._options import data_options, json_option, pruning_options, take_reading
from ._output import print_json, print_table

_PICTURE_ENDINGS = (".png", ".svg", ".pdf")


@click.command()
@click.argument("source", metavar="DATA")
@data_options
@json_option
@click.option("--plot", metavar="FILE", help="Draw the labels and their pruning: PNG, SVG or PDF.")
@pruning_options
def info(source: str, as_json: bool, plot: str | None, **options: Any) -> None:
    """Describe a data set."""
    if plot:
        check_writable(plot)
        if Path(plot).suffix.lower() not in _PICTURE_ENDINGS:
            raise InputError(f"Cannot draw {plot}. End its name in {', '.join(_PICTURE_ENDINGS)}.")
    data = take_reading(options).load(source)
    facts = {"name": data.name} | data.statistics()
    if as_json:
        print_json(facts)
    else:
        _print_facts(facts, [column.kind for column in data.X.header])
    if plot:
        from ..data import labelled
        from ..evaluation.plots import overview

        figure = overview(labelled(data), **{k: v for k, v in options.items() if v is not None})
        with atomic_write(plot) as file:
            figure.savefig(file, format=Path(plot).suffix[1:].lower())


def _print_facts(facts: dict[str, Any], kinds: list[str]) -> None:
    click.echo(facts["name"])
    rows = [
        ("Rows", facts["rows"]),
        ("Features", facts["features"]),
        *((f"  {kind}", kinds.count(kind)) for kind in dict.fromkeys(kinds)),
        ("Labels", facts["labels"]),
        ("Labels per row", f"{facts['cardinality']:.3f}"),
        ("Distinct label sets", facts["distinct_sets"]),
        ("Distinct sets per row", f"{facts['distinct_proportion']:.3f}"),
    ]
    if facts["rows_with_missing_labels"]:
        rows.append(("Rows with missing labels", facts["rows_with_missing_labels"]))
    print_table(None, rows)
    click.echo()
    print_table(
        ("Label", "Rows"), list(zip(facts["label_names"], facts["label_counts"], strict=True))
    )
