"""A model as the bytes that its Java twin reads. Fields.java is the other end."""

import struct
from collections.abc import Iterator

import numpy as np

from .. import bridge
from .._part import Part
from .._table import Header
from ..bridge.wire import doubles, flat_header, ints, text
from ..data import on_value
from ._description import describe
from ._mixture import Mixture
from ._model import Model
from ._notes import label_sets_text, member_notes
from ._outside import OwnAnswers
from ._python_members import EachLabel

FORMAT_VERSION = 4


def java_bytes(model: Model, labels: Header, pickle: bytes | None = None) -> bytes:
    """``labels`` are the model's, as MEKA's data declares them.

    A model with no twin goes as its ``pickle``, which Java hands back to Python to predict.
    """
    fields: dict[str, object] = {
        "features": _header(model.columns.features),
        "named": model.columns.named,
        "labels": _header(labels),
        "on_values": tuple(map(on_value, labels)),
        "probabilities": isinstance(model.combiner, Mixture | OwnAnswers | EachLabel),
        "summary": describe(model),
        "label_sets": label_sets_text(model),
        "notes": member_notes(model),
    }
    if pickle is None:
        # Java only keeps the familiarity, for a model that is imported again.
        parts = "encoders", "members", "combiner", "rule", "familiarity", "tag_rules"
        fields |= {name: part for name in parts if (part := getattr(model, name)) is not None}
    else:
        fields |= {"encoders": (), "members": (), "pickle": pickle}
    return b"".join([struct.pack(">i", FORMAT_VERSION), *_pieces(fields)])


def _header(header: Header) -> dict[str, object]:
    kinds, counts, texts = flat_header(header)
    return {"kinds": np.array(kinds), "counts": np.array(counts), "texts": tuple(texts)}


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, Part | dict):
        tag, fields = (value.tag, value.stored()) if isinstance(value, Part) else ("", value)
        yield b"p" + text(tag) + struct.pack(">i", len(fields))
        for name, field in fields.items():
            yield text(name)
            yield from _pieces(field)
    elif isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.ndim > 1):
        yield b"l" + struct.pack(">i", len(value))
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, np.ndarray):
        # Booleans go as the places that are true.
        items = np.flatnonzero(value) if value.dtype == bool else value
        yield b"d" + doubles(items) if value.dtype.kind == "f" else b"i" + ints(items)
    elif isinstance(value, bridge.Trained):
        yield from (b"m", value.to_bytes())
    elif isinstance(value, bridge.TrainedFilter):
        yield from _pieces(value.to_bytes())
    elif isinstance(value, bytes):
        yield from (b"b" + struct.pack(">i", len(value)), value)
    elif isinstance(value, str):
        yield b"t" + text(value)
    else:
        yield b"n" + struct.pack(">d", value)
