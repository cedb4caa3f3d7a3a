"""ARFF, through Weka's own reader."""

import re
from collections.abc import Collection
from itertools import count

from ... import bridge
from ..._errors import InputError
from ..._table import Array, Table

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*["]"""
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|%.*")
_ESCAPED_QUOTE = re.compile(
    rf"""{_QUOTED}|%.*|(?<![^\s,{{}}])(?P<bare>[^\s,{{}}'"%]*\\['"](?:\\['"]|[^\s,{{}}'"%])*)"""
)
_ATTRIBUTE = re.compile(rf"(?im)^([ \t]*@attribute\s+(?:{_QUOTED}|[^\s{{]+))(.*)")
_TWO_COMMAS = re.compile(r",[ \t]*,")


def parse_arff(text: str) -> tuple[Table, Array, str]:
    """The table, the row weights and the relation name."""
    if "\\'" in text or '\\"' in text:  # Mulan's Delicious has o\'clock, which Weka refuses.
        text = _ESCAPED_QUOTE.sub(lambda at: f"'{at[0]}'" if at["bare"] else at[0], text)
    _refuse_empty_fields(text)
    try:
        table, weights, relation = bridge.parse_arff(f"{text}\n".encode())
    except InputError:
        _refuse_dialects(text)
        raise
    if not table.n_rows:
        raise InputError("there are no rows. Add some after @data.")
    return table, weights, relation


def declared_as_strings(text: str, places: Collection[int]) -> str:
    """The file with the attributes at these places declared as strings."""
    numbers = count()
    return _ATTRIBUTE.sub(
        lambda line: f"{line[1]} string" if next(numbers) in places else line[0], text
    )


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
