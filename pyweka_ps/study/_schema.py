"""The keys of a study, and what each takes."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, ValidationError

from .._errors import InputError, did_you_mean
from ..data import Dataset

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def _wanted(words: str, **limits: Any) -> object:
    return Field(description=words, **limits)


Text = Annotated[str | None, _wanted("a text in quotes")]
Flag = Annotated[bool, _wanted("true or false")]
Names = Annotated[list[str] | None, _wanted('a list of names, such as ["a", "b"]')]
Table = Annotated[dict[str, object], _wanted("a table")]
Rounds = Annotated[str | int | None, _wanted('a number of folds, or rounds such as "5x2"')]
CopiesRule = Annotated[Literal["together", "apart"] | None, _wanted("'together' or 'apart'")]
Rows = Annotated[
    str | Path | InstanceOf[Dataset] | None, _wanted("a file's name, or in Python a Dataset")
]
Repeats = Annotated[int, _wanted("a count from 1 to 1000", ge=1, le=1000)]
Shares = Annotated[
    list[Annotated[float, Field(gt=0, le=1)]] | None,
    _wanted("a list of shares of the training rows, such as [0.25, 1.0]", min_length=1),
]
_Lists = dict[str, Annotated[list[object], Field(min_length=1)]]
_LISTS = "each parameter a list of values, such as { p = [1, 2] }"


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class StudyKeys(_Keys):
    title: Text = None
    seed: Annotated[int, _wanted("a value of type int, from 0 to 2**32 - 1", ge=0, lt=2**32)] = 0
    cv: Rounds = None
    split: Annotated[float | None, _wanted("a share, such as 0.5")] = None
    repeats: Repeats = 1
    train_sizes: Shares = None
    filter: object = None
    time_limit: Annotated[
        float | None, _wanted("a number of seconds, such as 600, up to 4,000,000", gt=0, le=4e6)
    ] = None
    stratify: Flag = False
    group: Text = None
    copies: CopiesRule = None
    measures: Annotated[
        list[object] | None, _wanted('a list such as ["accuracy", "auc_macro"]', min_length=1)
    ] = None
    baselines: Names = None
    t_test: Annotated[Literal["corrected", "plain"], _wanted("'corrected' or 'plain'")] = (
        "corrected"
    )
    published: Annotated[str | Path | None, _wanted("a file's name")] = None
    meka_results: Annotated[
        str | Path | list[str | Path] | None, _wanted("a file's name, or a list of them")
    ] = None
    datasets: Table = Field({})
    methods: Table = Field({})


class DataKeys(_Keys):
    data: Rows = None
    test: Rows = None
    group: object = None
    copies: CopiesRule = None
    train_sizes: Shares = None
    cooccurrence_plot: Flag = False
    # How to read a file.
    labels: Annotated[
        int | str | Path | list[object] | None, _wanted("a count, a list of columns or an XML file")
    ] = None
    tags: Annotated[str | int | list[str] | None, _wanted("a column's name, or a list of them")] = (
        None
    )
    ignore: Annotated[list[object], _wanted('a list of columns, such as ["id"]')] = Field([])
    types: Table = Field({})
    header: Flag = True
    tag_separator: Text = None
    separator: Text = None
    quote: Text = None
    decimal: Text = None
    date_order: Text = None
    encoding: Text = None
    sheet: Text = None
    blank: Text = None
    header_rows: Annotated[int | None, _wanted("a count, such as 2")] = None
    merge_by: Text = None
    codebook: object = None


class MethodKeys(_Keys):
    """Any other key is a parameter of the method."""

    model_config = ConfigDict(extra="allow")

    method: Text = None
    estimator: object = None
    meka: Annotated[str | None, _wanted('a MEKA command line, such as "BCC"')] = None
    params: Table = Field({})
    tune: Flag = False
    grid: Annotated[_Lists | None, _wanted(_LISTS, min_length=1)] = None
    tune_for: Text = None
    inner_cv: Rounds = None
    repeats: Repeats = 1
    filter: object = None


class SweepKeys(_Keys):
    sweep: Annotated[_Lists, _wanted(_LISTS, min_length=1)]


class FilterKeys(_Keys):
    filter: object = None
    by: Text = None
    combine: Annotated[str, _wanted("'max', 'mean' or 'min'")] = "max"


class MeasureKeys(_Keys):
    function: object = None
    name: Text = None
    of: Annotated[Literal["labels", "scores"] | None, _wanted("'labels' or 'scores'")] = None
    lower_is_better: Annotated[bool | None, _wanted("true or false")] = None
    params: Table = Field({})


K = TypeVar("K", bound=_Keys)


def checked(kind: type[K], table: object) -> K:
    if not isinstance(table, Mapping):
        raise InputError("this must be a table of settings.")
    try:
        return kind.model_validate({key: _as_toml(key, value) for key, value in table.items()})
    except ValidationError as fault:
        key = fault.errors()[0]["loc"][0]
    check_names("a key", [key], kind.model_fields)
    raise InputError(f"{key} is {table[key]!r}. Give {kind.model_fields[str(key)].description}.")


def _as_toml(key: str, value: object) -> object:
    """Python has more kinds of number and of list."""
    if key in ("grid", "sweep") and isinstance(value, Mapping):
        return {name: _as_list(each) for name, each in value.items()}
    if key == "train_sizes":
        return _as_list(value)
    return value.item() if isinstance(value, np.generic) else value


def _as_list(value: object) -> object:
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_as_toml("", each) for each in value]
    return value


def check_names(what: str, names: Iterable[object], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            advice = did_you_mean(str(name), known) or f" Choose from {', '.join(known)}."
            raise InputError(f"{what} names '{name}', which is unknown.{advice}")


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as fault:
        raise InputError(f"this is not valid TOML: {fault}.") from None
