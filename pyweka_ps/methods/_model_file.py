"""The model file: a zip of one JSON document and one binary entry for each member."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import bridge
from .._errors import InputError
from .._files import PathLike, atomic_write
from .._table import Column, Header
from .._version import __version__
from ._inputs import Schema
from ._thresholds import LEARNED, Threshold, check_threshold
from ._voting import Member

FORMAT = "pyweka-ps model"
FORMAT_VERSION = 1
_MANIFEST = "model.json"
_MAX_ENTRY_BYTES = 2**31 - 16
_MAX_MANIFEST_BYTES = 512 << 20
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
)


@dataclass(frozen=True)
class StoredModel:
    method: str
    settings: dict[str, Any]
    schema: Schema
    members: list[Member]
    threshold: Threshold


def write_model(path: PathLike, model: StoredModel) -> None:
    schema = model.schema
    binary = schema.binary_classes
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "versions": {"pyweka_ps": __version__, "weka": bridge.weka_version()},
        "method": model.method,
        "settings": model.settings,
        "threshold": model.threshold,
        "features": [column._asdict() for column in schema.features],
        "features_are_named": schema.named,
        "labels": [column._asdict() for column in schema.labels],
        "label_dtype": schema.dtype,
        "binary_classes": None if binary is None else binary.tolist(),
        "members": [
            {
                "rows": member.n_rows,
                "labels": member.labels.tolist(),
                "classes": [np.flatnonzero(row).tolist() for row in member.table],
            }
            for member in model.members
        ],
    }
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: bytes) -> None:
            # A bare ZipInfo has a fixed date, so equal models give equal files.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(_MANIFEST, json.dumps(manifest, default=_plain).encode())
        for number, member in enumerate(model.members):
            add(f"members/{number}", member._trained.to_bytes())


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's. A RandomState has been used up, so it is stored as None."""
    return value.item() if isinstance(value, np.generic) else None


def read_model(path: PathLike, allow: Sequence[str]) -> StoredModel:
    with Path(path).open("rb") as file:
        if file.peek(2)[:2] == b"\xac\xed":
            raise InputError("this is a Weka or MEKA model. Open it there.")
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, allow)
        except InputError:
            raise
        except _DAMAGE as fault:
            raise damaged(fault) from None


def damaged(reason: object) -> InputError:
    return InputError(
        f"this is not a model file, or it is cut or damaged ({reason}). Copy or train it again."
    )


def _read(archive: zipfile.ZipFile, allow: Sequence[str]) -> StoredModel:
    manifest = json.loads(_entry(archive, _MANIFEST, _MAX_MANIFEST_BYTES))
    if manifest["format"] != FORMAT:
        raise damaged("another format")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"the model has format version {manifest['format_version']}, which is newer than this "
            f"pyweka_ps ({__version__}) reads. Upgrade pyweka_ps."
        )
    binary = manifest["binary_classes"]
    schema = Schema(
        _header(manifest["features"]),
        _header(manifest["labels"]),
        manifest["features_are_named"],
        np.dtype(manifest["label_dtype"]).name,
        None if binary is None else np.array(binary),
    )
    members = [
        _member(entry, _entry(archive, f"members/{number}", _MAX_ENTRY_BYTES), schema, allow)
        for number, entry in enumerate(manifest["members"])
    ]
    check_threshold(manifest["threshold"])
    if not members or manifest["threshold"] in LEARNED:
        raise damaged("it is not trained")
    settings = dict(manifest["settings"])
    return StoredModel(str(manifest["method"]), settings, schema, members, manifest["threshold"])


def _entry(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).file_size > limit:
        raise damaged(f"{name} is too large")
    return archive.read(name)


def _header(columns: list[dict[str, Any]]) -> Header:
    return tuple(Column(**column)._replace(values=tuple(column["values"])) for column in columns)


def _member(entry: dict[str, Any], data: bytes, schema: Schema, allow: Sequence[str]) -> Member:
    trained = bridge.Trained.from_bytes(data, allow)
    labels = np.arange(len(schema.labels))[entry["labels"]]
    if len(entry["classes"]) != trained.n_classes:
        raise damaged("a member's classes do not match")
    table = np.zeros((trained.n_classes, len(labels)), dtype=bool)
    for row, places in zip(table, entry["classes"], strict=True):
        row[places] = True
    return Member(labels, table, int(entry["rows"]), trained, schema.features)
