"""Reading ARFF files and Weka's Instances, by MEKA's and Mulan's conventions."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import bridge
from .._errors import InputError, naming, warn
from .._files import PathLike
from .._table import Array, Table
from ._dataset import Dataset
from ._labels import HOW_TO_NAME_LABELS, Labels, relation_hint, split_table, xml_beside
from ._text import bare_name, read_text

_QUOTED_OR_COMMENT = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*""")
_TWO_COMMAS = re.compile(r",[ \t]*,")


def load_arff(
    path: PathLike, labels: Labels | None = None, *, ignore: str | Sequence[str] = ()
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
    """
    path = Path(path)
    with naming(path):
        table, weights, relation = read_arff(path)
        if labels is None:
            labels = xml_beside(path) or _labels_of_relation(relation, path)
        return split_table(bare_name(path).stem, table, weights, labels, ignore)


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


def read_arff(path: Path) -> tuple[Table, Array, str]:
    text = read_text(path)
    _refuse_empty_fields(text)
    table, weights, relation = bridge.parse_arff(f"{text}\n".encode())
    if not table.n_rows:
        raise InputError("there are no rows. Add some after @data.")
    return table, weights, relation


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
