"""pyweka-ps info"""

import sys
from pathlib import Path
from typing import Any

import click

from .._errors import InputError, listed, one_line
from .._files import atomic_write, check_output
from .._settings import PRUNING
from .._table import Column
from ..data import Dataset, account_of_reading, fact_rows, labelled, open_source
from ..io import is_model_file
from ._data_options import codebook_option, data_options, take_read_options
from ._options import allow_option, json_option, setting_option, together
from ._output import print_json, print_table

_PICTURE_ENDINGS = (".png", ".svg", ".pdf")
_MOST_NAMES = 50
_PLOT_DEFAULTS = {"p": 1, "strategy": "A", "b": 2}  # Those of `plots.overview`, for the help.

_pruning_options = together(
    *(setting_option(each, shown=_PLOT_DEFAULTS[each.name], scope="--plot") for each in PRUNING)
)


@click.command()
@click.argument("source", metavar="DATA|MODEL")
@codebook_option
@data_options
@json_option
@click.option("--plot", metavar="FILE", help="Draw the labels and their pruning: PNG, SVG or PDF.")
@_pruning_options
@allow_option
def info(
    source: str, as_json: bool, plot: str | None, allow: tuple[str, ...], **options: Any
) -> None:
    """Describe a data set or a model.

    For a data set, it counts rows, features, labels and label sets, and measures the labels'
    imbalance. For a model, it lists the settings, columns and labels, and says what the model holds
    of its training rows. --plot needs the plot extra.
    """
    if plot:
        check_output(plot)
        if Path(plot).suffix.lower() not in _PICTURE_ENDINGS:
            raise InputError(f"Cannot draw {plot}. End its name in {', '.join(_PICTURE_ENDINGS)}.")
    if is_model_file(source):
        if plot:
            raise InputError(f"{source} is a model, and --plot draws data. Leave it out.")
        _describe_model(source, allow, as_json)
        return
    with account_of_reading(None if as_json else sys.stderr) as account:
        data = (opened := open_source(source, take_read_options(options))).dataset()
        account += opened.account(data)
    if plot:  # First, since printing ends the command when its reader has gone.
        from ..evaluation.plots import overview  # Late, since it imports scikit-learn.

        given = {key: value for key, value in options.items() if value is not None}
        figure = overview(labelled(data), **given)
        with atomic_write(plot) as file:
            figure.savefig(file, format=Path(plot).suffix[1:].lower())
    if as_json:
        print_json(
            {"name": data.name} | data.statistics() | {"reading": [*map(str.strip, account)]}
        )
    else:
        _print_facts(data)


def _describe_model(path: str, allow: tuple[str, ...], as_json: bool) -> None:
    from ..model import (  # Late, so that data need not wait for it.
        Model,
        describe,
        engine_of,
        rows_held,
        shown_settings,
    )

    model = Model.load(path, allow=allow)
    features = model.columns.features
    if as_json:
        print_json(
            {
                "method": model.recipe.method,
                "settings": shown_settings(model),
                "engine": engine_of(model),
                "privacy": rows_held(model),
                "features": len(features),
                "feature_types": {column.name: column.kind for column in features},
                "labels": len(model.label_names),
                "label_names": model.label_names,
            }
        )
        return
    click.echo(describe(model))
    click.echo(f"Privacy:   {rows_held(model)}")
    if not model.columns.named:
        click.echo("Columns:   they have no names, and count by position")
    for kind in dict.fromkeys(column.kind for column in features if model.columns.named):
        names = listed((_with_unit(c) for c in features if c.kind == kind), _MOST_NAMES)
        click.echo(one_line(f"{f'{kind.title()}:':11}{names}"))
    click.echo(one_line(f"Labels:    {listed(model.label_names, _MOST_NAMES)}"))


def _with_unit(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name


def _print_facts(data: Dataset) -> None:
    facts, kinds = data.statistics(), [column.kind for column in data.X.header]
    click.echo(data.name)
    rows = fact_rows(facts)
    rows[2:2] = [(f"  {kind}", kinds.count(kind)) for kind in dict.fromkeys(kinds)]
    print_table(None, rows)
    click.echo()
    print_table(
        ("Label", "Rows"), list(zip(facts["label_names"], facts["label_counts"], strict=True))
    )
