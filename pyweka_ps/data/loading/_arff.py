"""An ARFF file as multi-label data, by MEKA's and Mulan's conventions."""

from collections.abc import Sequence
from pathlib import Path

from scipy import sparse

from ..._errors import naming
from ..._files import PathLike
from ..._read_options import LabelChoice, ReadOptions
from ...columns import MOST_CHARACTERS, RawColumn
from ...io import declared_as_strings, parse_arff, read_text
from .._codebooks import codebook_of_nested_xml
from .._dataset import Dataset
from .._instances import labels_of_relation, relation_hint
from .._splitting import split_table
from ._source import TableSource, kept_places, typed_columns, xml_beside


def load_arff(
    path: PathLike,
    labels: LabelChoice | None = None,
    *,
    ignore: str | Sequence[str] = (),
    encoding: str | None = None,
) -> Dataset:
    """Read an ARFF file, plain or packed with gzip or bzip2.

    Parameters
    ----------
    path : str or path
        The file.
    labels : int, path or list of str, optional
        ``6`` for the first six columns, ``-6`` for the last six, ``0`` for none, a Mulan XML file,
        or the columns' names. By default an XML file beside the data decides, or else ``-C n`` in
        the relation name.
    ignore : list of str, optional
        Columns to leave out.
    encoding : str, optional
        Such as "gbk", for text that is not Unicode.

    Returns
    -------
    Dataset
        The features and the labels.
    """
    path = Path(path)
    with naming(path):
        source = ArffSource(
            str(path), ReadOptions(labels, ignore=ignore), read_text(path, encoding)
        )
    return source.dataset()


class ArffSource(TableSource):
    def __init__(self, path: str, options: ReadOptions, text: str) -> None:
        super().__init__(path, options)
        self._text = text
        self.table, self.weights, self.relation = parse_arff(text)
        for place, column in enumerate(self.table.header):
            if max(map(len, column.values), default=0) > MOST_CHARACTERS:
                RawColumn(column.name, self.table.texts(place)).check_lengths()

    def _dataset(self, needs_labels: bool) -> Dataset:
        self._refuse_sheet_options()
        labels = self.options.labels
        labels = xml_beside(Path(self.path)) if labels is None else labels
        if labels is None:
            is_unlabelled = not needs_labels and relation_hint(self.relation) is None
            labels = 0 if is_unlabelled else labels_of_relation(self.relation, self.path)
        self.codebook = self.codebook or codebook_of_nested_xml(labels)
        return split_table(self.name, self.table, self.weights, labels, self.options.ignore)

    def _typed(self, names: str | Sequence[str]) -> dict[str, Sequence[str]]:
        """Numbers and dates are read again as strings, which a sparse row may not leave out."""
        table = self.table
        places = {
            place for place in kept_places(names, table.names) if not table.header[place].values
        }
        if places and not sparse.issparse(table.values):
            table = parse_arff(declared_as_strings(self._text, places))[0]
        return typed_columns(table, names)
