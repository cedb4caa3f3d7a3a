"""The file beside a finished sheet, which saves the next round from encoding its texts again."""

import shutil
import zipfile
from pathlib import Path

from ..data import Dataset, features_of
from ..embeddings import load_vectors, save_vectors
from ..model import Meaning, Model

_ENDING = ".vectors"


def vectors_beside(sheet: str) -> Path:
    return Path(sheet + _ENDING)


def reuse_vectors(source: str, output: str) -> None:
    """Those of either sheet. A corrected sheet may have a new name, so else the folder's newest."""
    own = [path for path in map(vectors_beside, {source, output}) if path.is_file()]
    others = filter(zipfile.is_zipfile, Path(source).parent.glob(f"*{_ENDING}"))
    for path in own or sorted(others, key=lambda path: path.stat().st_mtime)[-1:]:
        load_vectors(path)


def keep_vectors(model: Model, data: Dataset, output: str) -> Path | None:
    """The file, if one is worth writing. Whoever may not read the output may not read it either."""
    meaning = next((member for member in model.members if isinstance(member, Meaning)), None)
    if meaning is None or not Path(output).is_file() or Path(output).is_symlink():
        return None
    table, path = features_of(data), vectors_beside(output)
    rows = table.select([table.names.index(column.name) for column in model.columns.features])
    if not save_vectors(meaning.sentence_encoder, [*meaning.names, *meaning.texts(rows)], path):
        return None
    shutil.copymode(output, path)
    return path
