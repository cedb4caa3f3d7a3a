"""A model from the bytes that its Java twin writes back. It undoes ``java_bytes``.

Java keeps every number as a double and no column's reading, so each field's declared type and the
model's summary say the rest.
"""

import ast
import re
import struct
from contextlib import suppress
from dataclasses import fields
from typing import Any, BinaryIO

import numpy as np

from .. import bridge
from .._part import Part
from .._table import Array, Header
from ..bridge.wire import header_of, read_array, read_block, read_count, read_text
from ..data import Columns
from ._class_distribution import ClassDistribution
from ._file import placed_members
from ._model import Model, Recipe

Fields = dict[str, Any]  # Each name has a type of its own.

_AS_DECLARED: dict[object, Any] = {
    int: int,
    bool: bool,
    Array: np.array,
    tuple[int, ...]: lambda numbers: tuple(map(int, numbers)),
}


def read_java_fields(stream: BinaryIO) -> Fields:
    """What ``java_bytes`` was given. A model with no twin has only its ``pickle`` of use."""
    return _value(stream)


def model_of_twin(stored: Fields) -> Model:
    """Its recipe has no short name, since the summary gives only its class's."""
    labels = _header(stored["labels"], start=0)
    if rules := stored.get("tag_rules"):
        names = [*(label.name for label in labels), ""]
        labels = tuple(
            c._replace(parent=names[p]) for c, p in zip(labels, rules.parents, strict=True)
        )
    features = _header(stored["features"], start=len(labels))
    columns = Columns(tuple(c._replace(unit=None) for c in features), labels, bool(stored["named"]))
    members = placed_members(stored["members"], columns, stored["encoders"])
    parts = stored["encoders"], members, stored["combiner"], stored["rule"]
    return Model(columns, *parts, _recipe(stored), stored.get("familiarity"), rules)


def _header(flat: Fields, start: int) -> Header:
    header = header_of(flat["kinds"], flat["counts"], flat["texts"])
    return tuple(column._replace(position=start + column.position) for column in header)


def _recipe(stored: Fields) -> Recipe:
    name, _, listed = stored["summary"].partition("\n")[0].removesuffix(")").partition("(")
    settings: dict[str, object] = {}
    for key, text in re.findall(r"(\w+)=(.*?)(?:, (?=\w+=)|$)", listed):
        settings[key] = text
        with suppress(ValueError, SyntaxError):
            settings[key] = ast.literal_eval(text)
    if learner := re.search(r"^Learner: +(.*) \(\w+ engine\)$", stored["summary"], re.MULTILINE):
        settings["learner"] = learner[1]
    if isinstance(stored["combiner"], ClassDistribution):
        settings["scores_from"] = "distribution"
    return Recipe("", name, settings)


def _value(stream: BinaryIO) -> Any:
    match stream.read(1):
        case b"n":
            return struct.unpack(">d", stream.read(8))[0]
        case b"t":
            return read_text(stream)
        case b"b":
            return read_block(stream)
        case b"i":
            return read_array(stream, np.int32)
        case b"d":
            return read_array(stream, np.float64)
        case b"m":  # Java has read the whole MEKA model with no allow-list.
            return bridge.Trained.from_bytes(read_block(stream), ["*"])
        case b"l":
            return tuple(_value(stream) for _ in range(read_count(stream)))
    tag = read_text(stream)
    values = {read_text(stream): _value(stream) for _ in range(read_count(stream))}
    return _part(Part.by_tag[tag], values) if tag in Part.by_tag else values


def _part(kind: type[Part], values: Fields) -> Part:
    if "table" in values:  # Each class's labels, as their places.
        places = np.arange(len(values["labels"]))
        values["table"] = [np.isin(places, row) for row in values["table"]]
        values.setdefault("n_rows", 0)  # Format 1 did not keep it.
    if kind.tag == "matrix":
        values["values"] = values["values"].astype(np.float32)
    if kind.tag == "filter":
        values["filter"] = bridge.TrainedFilter.from_bytes(values["filter"], ["*"])
    for field in fields(kind):
        if field.name in values and field.type in _AS_DECLARED:
            values[field.name] = _AS_DECLARED[field.type](values[field.name])
    return kind.from_stored(values)
