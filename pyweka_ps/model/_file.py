"""The model file: a zip of one JSON document, with an entry for each array and classifier."""

import io
import json
import zipfile
from collections.abc import Sequence
from importlib import metadata
from typing import Any, BinaryIO

import numpy as np

from .. import bridge
from .._archives import ZIP_DAMAGE
from .._errors import InputError, warn
from .._part import Part
from .._table import Array, Column, Header
from .._version import __version__
from ..bridge.wire import SERIALISED
from ..data import Columns
from ..encoding import Encoder
from ._estimator_file import estimator_bytes, read_estimator
from ._familiarity import Familiarity
from ._migrations import Json, upgraded_manifest
from ._parts import Combiner, Member, Rule
from ._tag_rules import TagRules

FORMAT = "pyweka-ps model"
FORMAT_VERSION = 4
_MANIFEST = "model.json"
_MAX_ENTRY_BYTES = 2**31 - 16
_MAX_MANIFEST_BYTES = 512 << 20
_SURELY_FITS = 64 << 20  # Bytes.
_PARTS = "encoders", "members", "combiner", "rule", "familiarity", "tag_rules"
_DAMAGE: tuple[type[Exception], ...] = (
    *ZIP_DAMAGE,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
)


def write_model(
    file: BinaryIO, model: dict[str, Any], compress: bool, apart: list[object] | None = None
) -> None:
    """``model`` holds a Model's fields. Python's own objects go into ``apart``, if it is given."""
    columns, recipe = model["columns"], model["recipe"]
    with zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(archive, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, apart)
        parts = {name: writer.stored(model[name]) for name in _PARTS}
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "versions": writer.versions,
            **recipe,
            "settings": {name: writer.setting(each) for name, each in recipe["settings"].items()},
            **writer.columns(columns),
            **parts,
        }
        writer.add(_MANIFEST, json.dumps(manifest, default=_plain).encode())


def encoding_bytes(columns: Columns, encoders: tuple[Encoder, ...]) -> bytes:
    """The part of a model file that an estimator with no model of ours needs."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(archive, zipfile.ZIP_STORED)
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION} | writer.columns(columns)
        manifest["encoders"] = writer.stored(encoders)
        writer.add(_MANIFEST, json.dumps(manifest, default=_plain).encode())
    return file.getvalue()


def read_encoding(data: bytes) -> tuple[Columns, tuple[Encoder, ...]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        reader = _Reader(archive, ["*"])  # It is part of a pickle, which can run anything.
        return reader.encoding(reader.manifest())


class _Writer:
    def __init__(
        self, archive: zipfile.ZipFile, compression: int, apart: list[object] | None = None
    ) -> None:
        self.versions = {"pyweka_ps": __version__}  # And those of the libraries that it has met.
        self._apart = apart
        self._archive = archive
        self._compression = compression
        self._counts = {"arrays": 0, "members": 0, "estimators": 0, "filters": 0}

    def add(self, name: str, data: bytes) -> None:
        # A bare ZipInfo has a fixed date, so equal models give equal files.
        self._archive.writestr(zipfile.ZipInfo(name), data, self._compression, compresslevel=1)

    def columns(self, columns: Columns) -> dict[str, object]:
        return {
            "features": [column._asdict() for column in columns.features],
            "features_are_named": columns.named,
            "labels": [column._asdict() for column in columns.labels],
            "label_dtype": columns.dtype,
            "binary_classes": self.stored(columns.binary_classes),
        }

    def setting(self, value: object) -> object:
        """A learner is stored untrained, whatever its owner has trained it on."""
        if not _is_estimator(value):
            return value
        from sklearn.base import clone

        return self.stored(clone(value, safe=False))

    def stored(self, value: object) -> object:
        """The value as JSON, with its bulk moved to entries of their own."""
        is_users_part = isinstance(value, Part) and not value.tag
        if self._apart is not None and (is_users_part or _is_estimator(value)):
            self._apart.append(value)
            return {"apart": len(self._apart) - 1}
        if _is_estimator(value):
            self.versions["scikit-learn"] = metadata.version("scikit-learn")
            return {"estimator": self._entry("estimators", estimator_bytes(value))}
        if isinstance(value, Part):
            return {"tag": value.tag} | {k: self.stored(v) for k, v in value.stored().items()}
        if isinstance(value, tuple):
            return [self.stored(item) for item in value]
        if isinstance(value, bridge.Trained):
            self.versions["weka"] = bridge.weka_version()
            return {"trained": self._entry("members", value.to_bytes())}
        if isinstance(value, bridge.TrainedFilter):
            self.versions["weka"] = bridge.weka_version()
            if self._compression == zipfile.ZIP_DEFLATED:  # A pickle needs no allow-list.
                _warn_if_refused(value)
            return {"trained_filter": self._entry("filters", value.to_bytes())}
        if isinstance(value, np.ndarray) and value.dtype == object:
            return {"items": value.tolist(), "dtype": "object"}
        if isinstance(value, np.ndarray):
            npy = io.BytesIO()
            np.save(npy, value, allow_pickle=False)
            return {"array": self._entry("arrays", npy.getvalue())}
        return value

    def _entry(self, folder: str, data: bytes) -> str:
        name = f"{folder}/{self._counts[folder]}"
        self._counts[folder] += 1
        self.add(name, data)
        return name


def _warn_if_refused(trained: bridge.TrainedFilter) -> None:
    try:
        bridge.TrainedFilter.from_bytes(trained.to_bytes(), [])
    except InputError as refusal:
        warn(f"This model will not open as it is, since {refusal}")


def _is_estimator(value: object) -> bool:
    return hasattr(value, "fit") and not isinstance(value, Part | type)


def _plain(value: object) -> object:
    """NumPy's numbers as Python's. A RandomState has been used up, so it is stored as None."""
    return value.item() if isinstance(value, np.generic) else None


def placed_members(
    members: Sequence[Member], columns: Columns, encoders: Sequence[Encoder]
) -> tuple[Member, ...]:
    """Stored members, once they know the features that the encoders make."""
    features = columns.features
    for encoder in encoders:
        features = encoder.header(features)
    return tuple(each.placed(features, len(columns.labels)) for each in members)


def read_model(
    file: BinaryIO, allow: Sequence[str], apart: Sequence[object] = ()
) -> dict[str, Any]:
    """A Model's fields."""
    if file.read(2) == SERIALISED:
        raise InputError(
            "this is a Weka or MEKA model. Open it there, or give it to `pyweka-ps meka import`."
        )
    try:
        with zipfile.ZipFile(file) as archive:
            return _Reader(archive, allow, apart).model()
    except InputError:
        raise
    except _DAMAGE as fault:
        raise InputError(
            f"this is not a model file, or it is cut or damaged ({fault}). Copy or train it again."
        ) from None


class _Reader:
    def __init__(
        self, archive: zipfile.ZipFile, allow: Sequence[str], apart: Sequence[object] = ()
    ) -> None:
        self._apart = apart
        self._archive = archive
        self._allow = allow

    def encoding(self, manifest: Json) -> tuple[Columns, tuple[Encoder, ...]]:
        columns = Columns(
            _header(manifest["features"]),
            _header(manifest["labels"]),
            manifest["features_are_named"],
            np.dtype(manifest["label_dtype"]).name,
            self._value(manifest["binary_classes"]),
        )
        return columns, self._value(manifest["encoders"])

    def model(self) -> dict[str, Any]:
        manifest = self.manifest()
        columns, encoders = self.encoding(manifest)
        members, combiner, rule, familiarity, tag_rules = (
            self._value(manifest[name]) for name in _PARTS[1:]
        )
        kinds = (encoders, Encoder), (members, Member), ([combiner], Combiner), ([rule], Rule)
        if not (members and all(isinstance(part, kind) for some, kind in kinds for part in some)):
            raise ValueError("a part is missing or out of place")
        if not (
            isinstance(familiarity, Familiarity | None) and isinstance(tag_rules, TagRules | None)
        ):
            raise ValueError("a part is out of place")
        if tag_rules:
            tag_rules.check(len(columns.labels))
        recipe = {name: str(manifest[name]) for name in ("method", "estimator")}
        return {
            "columns": columns,
            "encoders": encoders,
            "members": placed_members(members, columns, encoders),
            "combiner": combiner,
            "rule": rule,
            "familiarity": familiarity,
            "tag_rules": tag_rules,
            "recipe": recipe
            | {"settings": {k: self._setting(v) for k, v in manifest["settings"].items()}},
        }

    def manifest(self) -> Json:
        manifest = json.loads(self._entry(_MANIFEST, _MAX_MANIFEST_BYTES))
        if manifest["format"] != FORMAT:
            raise ValueError("another format")
        version = manifest["format_version"]
        if version > FORMAT_VERSION:
            raise _too_new(f"format version {version}")
        return upgraded_manifest(manifest)

    def _setting(self, stored: object) -> object:
        is_learner = isinstance(stored, dict) and list(stored) in (["estimator"], ["apart"])
        return self._value(stored) if is_learner else stored

    def _value(self, stored: Any) -> Any:
        match stored:
            case {"tag": tag, **values}:
                if tag not in Part.by_tag:
                    raise _too_new(f"a part '{tag}'")
                fields = {str(name): self._value(value) for name, value in values.items()}
                return Part.by_tag[tag].from_stored(fields)
            case {"trained": name}:
                return bridge.Trained.from_bytes(self._entry(name), self._allow)
            case {"trained_filter": name}:
                return bridge.TrainedFilter.from_bytes(self._entry(name), self._allow)
            case {"estimator": name}:
                return read_estimator(self._entry(name), self._allow)
            case {"apart": place}:
                return self._apart[place]
            case {"array": name}:
                return _array(self._entry(name))
            case {"items": items, "dtype": dtype}:
                return np.array(items, dtype=dtype)
            case list():
                return tuple(map(self._value, stored))
        return stored

    def _entry(self, name: str, limit: int = _MAX_ENTRY_BYTES) -> bytes:
        if self._archive.getinfo(name).file_size > limit:
            raise ValueError(f"{name} is too large")
        return self._archive.read(name)


def _array(data: bytes) -> Array:
    try:
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except MemoryError:
        if len(data) > _SURELY_FITS:
            raise
        raise ValueError("an array is shorter than its shape says") from None


def _too_new(what: str) -> InputError:
    return InputError(
        f"the model has {what}, which is newer than this pyweka_ps ({__version__}) reads. "
        "Upgrade pyweka_ps."
    )


def _header(columns: list[Json]) -> Header:
    return tuple(Column(**column)._replace(values=tuple(column["values"])) for column in columns)
