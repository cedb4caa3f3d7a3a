"""Reading ARFF files and Weka's Instances, by MEKA's and Mulan's conventions."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from scipy import sparse

from .. import bridge
from .._errors import InputError, naming, warn
from .._files import PathLike
from .._table import Array, Table
from ._dataset import Dataset
from ._labels import HOW_TO_NAME_LABELS, Labels, relation_hint, split_table, xml_beside
from ._reading import ReadOptions
from ._source import TableSource, kept_places, typed_columns
from ._text import read_text

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*["]"""
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|%.*")
_ESCAPED_QUOTE = re.compile(
    rf"""{_QUOTED}|%.*|(?<![^\s,{{}}])(?P<bare>[^\s,{{}}'"%]*\\['"](?:\\['"]|[^\s,{{}}'"%])*)"""
)
_ATTRIBUTE = re.compile(rf"(?im)^([ \t]*@attribute\s+(?:{_QUOTED}|[^\s{{]+))(.*)")
_TWO_COMMAS = re.compile(r",[ \t]*,")


def load_arff(
    path: PathLike,
    labels: Labels | None = None,
    *,
    ignore: str | Sequence[str] = (),
    encoding: str | None = None,
) -> Dataset:
    """Read an ARFF file, plain or packed with gzip or bzip2.

    Parameters
    ----------
    path : str or path
    labels : int, path or list of str, optional
        ``6`` for the first six columns, ``-6`` for the last six, ``0`` for none, a Mulan XML file,
        or the columns' names. By default an XML file beside the data decides, or else ``-C n`` in
        the relation name.
    ignore : list of str, optional
        Columns to leave out.
    encoding : str, optional
        Such as "gbk", for text that is not Unicode.
    """
    path = Path(path)
    with naming(path):
        source = ArffSource(
            str(path), ReadOptions(labels, ignore=ignore), read_text(path, encoding)
        )
    return source.dataset()


def from_instances(
    instances: Any, labels: Labels | None = None, *, ignore: str | Sequence[str] = ()
) -> Dataset:
    """Convert python-weka-wrapper3's ``Instances``. The other arguments are ``load_arff``'s."""
    table, weights, relation = bridge.read_instances(instances.jobject)
    with naming("Instances"):
        if labels is None:
            labels = _labels_of_relation(relation, "Instances")
            # MEKA moves trailing labels to the front, and leaves the relation name as it was.
            if instances.class_index == -labels and table.names[0].endswith("-"):
                labels = -labels
        return split_table(relation.split(":")[0], table, weights, labels, ignore)


class ArffSource(TableSource):
    def __init__(self, path: str, reading: ReadOptions, text: str) -> None:
        super().__init__(path, reading)
        if "\\'" in text or '\\"' in text:  # Mulan's Delicious has o\'clock, which Weka refuses.
            text = _ESCAPED_QUOTE.sub(lambda at: f"'{at[0]}'" if at["bare"] else at[0], text)
        self._text = text
        self.table, self.weights, self.relation = _parse(text)

    def _dataset(self, needs_labels: bool) -> Dataset:
        self._refuse_sheet_options()
        labels = self.reading.labels
        labels = xml_beside(Path(self.path)) if labels is None else labels
        if labels is None:
            is_unlabelled = not needs_labels and relation_hint(self.relation) is None
            labels = 0 if is_unlabelled else _labels_of_relation(self.relation, self.path)
        return split_table(self.name, self.table, self.weights, labels, self.reading.ignore)

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        """Numbers and dates are read again as strings, which a sparse row may not leave out."""
        table = self.table
        places = {
            place for place in kept_places(names, table.names) if not table.header[place].values
        }
        if places and not sparse.issparse(table.values):
            numbers = count()
            table = _parse(
                _ATTRIBUTE.sub(
                    lambda line: f"{line[1]} string" if next(numbers) in places else line[0],
                    self._text,
                )
            )[0]
        return typed_columns(table, names)


def _parse(text: str) -> tuple[Table, Array, str]:
    _refuse_empty_fields(text)
    try:
        table, weights, relation = bridge.parse_arff(f"{text}\n".encode())
    except InputError:
        _refuse_dialects(text)
        raise
    if not table.n_rows:
        raise InputError("there are no rows. Add some after @data.")
    return table, weights, relation


def _refuse_dialects(text: str) -> None:
    for pattern, what in (
        (r"@attribute\s.*\s(?:hierarchical|key)\b", "Clus's ARFF, with a hierarchy or a key"),
        (r"@(?:inputs?|outputs?)\s", "KEEL's kind of ARFF"),
    ):
        if found := re.search(rf"(?im)^[ \t]*{pattern}", text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(
                f"line {line}: this is {what}, which Weka cannot read. Save the rows as CSV with "
                "a column of tags, and give --tags."
            ) from None


def _refuse_empty_fields(text: str) -> None:
    """Weka skips an empty field, which moves the values after it to other columns."""
    if not _TWO_COMMAS.search(text):
        return
    for number, line in enumerate(text.split("\n"), start=1):
        bare = _QUOTED_OR_COMMENT.sub(lambda found: "" if found[0][0] == "%" else "_", line)
        if not bare.lstrip().startswith(("@", "{")) and _TWO_COMMAS.search(bare.rstrip(", \t")):
            raise InputError(f"line {number}: a field is empty. Write ? for a missing value.")


def _labels_of_relation(relation: str, source: object) -> int:
    count = relation_hint(relation)
    if count is None:
        raise InputError(f"nothing says which columns are labels. {HOW_TO_NAME_LABELS}")
    if "weka.filters" in relation:
        warn(
            f"{source}: the relation name says -C {count}, but Weka filters were applied since, so "
            f"the labels may have moved. Check that they are the {'last' if count < 0 else 'first'}"
            f" {abs(count)} columns, or name them with --labels."
        )
    return count
