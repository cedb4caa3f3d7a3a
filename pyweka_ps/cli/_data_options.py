"""The options that say how to read DATA."""

import re
import sys
from typing import Any

import click

from .._errors import InputError
from .._read_options import ReadOptions
from ..data import Dataset, account_of_reading, open_source
from ._options import together

data_options = together(
    click.option(
        "--labels",
        multiple=True,
        help="6 (first six columns), -6 (last six), NAME,NAME or FILE.xml.",
    ),
    click.option(
        "--tags",
        metavar="COLUMNS",
        multiple=True,
        help="A column of tags such as work;home. Repeat it for more.",
    ),
    click.option("--merge-by", metavar="COLUMN", help="Join the tags of rows with the same value."),
    click.option("--tag-separator", help="What stands between tags.  [default: ; or | or ,]"),
    click.option(
        "--blank",
        type=click.Choice(("no", "unknown"), case_sensitive=False),
        help="What an empty cell among the tags or labels means.",
    ),
    click.option(
        "--ignore", metavar="COLUMN", multiple=True, help="Leave a column out. Repeat it for more."
    ),
    click.option(
        "--type",
        "types",
        metavar="COLUMN=TYPE",
        multiple=True,
        help="Read a column as numeric, nominal, string or date.",
    ),
    click.option(
        "--no-header", is_flag=True, help="The columns have no names: call them 1, 2, ..."
    ),
    click.option("--header-rows", type=int, help="The rows of the header, if more than one."),
    click.option("--separator", help="CSV: the field separator.  [default: detected]"),
    click.option("--quote", help="CSV: the quote character, or none.  [default: detected]"),
    click.option("--decimal", help="The decimal mark, . or ,  [default: detected]"),
    click.option("--date-order", help="dmy, mdy or ymd, for 03/04/24.  [default: detected]"),
    click.option("--encoding", help="Such as gbk, for a file that is not Unicode."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet.  [default: the first]"),
)


codebook_option = click.option(
    "--codebook",
    metavar="FILE",
    help="Every tag, with its description, parent and alone. Or a sheet of the same workbook.",
)
new_tag_option = click.option(
    "--new-tag",
    "new_tags",
    metavar="TAG",
    multiple=True,
    help="A tag that came after some rows were tagged. It is unknown in those, until checked.",
)


def take_read_options(options: dict[str, Any]) -> ReadOptions:
    """Removes the data options from ``options``."""
    labels, *more = options.pop("labels") or [None]
    labels = [labels, *more] if more else labels
    if isinstance(labels, str) and re.fullmatch(r"[-+]?\d+", labels):
        labels = int(labels)
    types = options.pop("types", ())
    if not all("=" in item for item in types):
        raise InputError("--type takes COLUMN=TYPE, such as --type zip=nominal.")
    options["tags"] = options["tags"] or None
    options["header"] = not options.pop("no_header")
    others = {key: options.pop(key) for key in vars(ReadOptions()) if key in options}
    return ReadOptions(labels, types=dict(item.rsplit("=", 1) for item in types), **others)


def read_data(source: str, options: ReadOptions) -> Dataset:
    with account_of_reading(sys.stderr) as account:
        data = (file := open_source(source, options)).dataset()
        account += file.account(data)
    return data
