"""CSV and TSV: the separator, the quote character and the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..._errors import InputError, warn
from ..._read_options import ReadOptions, spelled_out
from ...columns import ROWS_TO_SNIFF
from ._bulk_csv import read_in_bulk
from ._sheet import Row, Sheet, find_table

SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\W*?\n', re.IGNORECASE)  # Excel's first line.
_SEPARATORS = "\t;,|"
_NO_QUOTE = "none"
_IF_QUOTES_ARE_TEXT = "If quotes are only text here, give --quote none (in Python, quote='none')."
_WEKA_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "%": "%", "n": "\n", "t": "\t", "r": "\r"}
_ESCAPE = re.compile(r"\\(.)")


def read_csv(text: str, options: ReadOptions, shift: int = 0) -> Sheet:
    """``shift`` counts the file's lines before this text."""
    text, separator, quote = _with_dialect(text, options)

    def rows_of(part: str) -> list[Row]:
        return list(_rows(part, separator, quote, shift=shift))

    is_usual = quote == '"' or (quote == _NO_QUOTE and '"' not in text)
    if is_usual and (sheet := read_in_bulk(text, separator, options, rows_of, shift)):
        return sheet
    rows = rows_of(text)
    _warn_of_joined_lines(rows, separator)
    return find_table(rows, options, separator)


def csv_rows(text: str, options: ReadOptions) -> tuple[list[Row], str]:
    """Every row as it was typed, titles and empty rows too, and the separator."""
    text, separator, quote = _with_dialect(text, options)
    return list(_rows(text, separator, quote)), separator


def _with_dialect(text: str, options: ReadOptions) -> tuple[str, str, str]:
    if hint := SEPARATOR_HINT.match(text):
        options = replace(options, separator=options.separator or hint[1])
        text = "\n" + text[hint.end() :]
    return text, *dialect_of(text, options)


def dialect_of(text: str, options: ReadOptions) -> tuple[str, str]:
    """The separator and the quote: those given, or else those that the text shows."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    separator, quote = options.separator and spelled_out(options.separator), options.quote
    if separator and (len(separator) != 1 or separator in '"\n\r'):
        raise InputError(f"the separator is '{separator}'. Give one character, or 'tab'.")
    quote = _NO_QUOTE if quote is not None and quote.lower() in ("", _NO_QUOTE) else quote
    if quote not in (None, _NO_QUOTE) and (len(quote) != 1 or quote in (separator, *" \n\r")):
        raise InputError(f"the quote is '{quote}'. Give one character, such as \", or 'none'.")
    return _dialect(text, separator or _SEPARATORS, quote)


def is_table(text: str) -> bool:
    """Whether one separator cuts all lines alike. Commas that spaces follow are punctuation."""
    lines = [line for line in text.split("\n", ROWS_TO_SNIFF)[:ROWS_TO_SNIFF] if line.strip()]
    start = "\n".join(lines).replace(", ", " ")
    return any(
        _rows_that_agree(start, each, '"') == sum(1 for _ in _rows(start, each, '"', strict=False))
        for each in _SEPARATORS
    )


def _rows(
    text: str, separator: str, quote: str, strict: bool = True, shift: int = 0
) -> Iterator[Row]:
    has_escapes = quote == "'" and set(_ESCAPE.findall(text) or "?") <= _WEKA_ESCAPES.keys()
    if has_escapes:
        text = _ESCAPE.sub(lambda found: "''" if found[1] == "'" else found[0], text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar=None if quote == _NO_QUOTE else quote,
        quoting=csv.QUOTE_NONE if quote == _NO_QUOTE else csv.QUOTE_MINIMAL,
        # Only where a quote needs it, so that other cells stay as they were typed.
        skipinitialspace=separator != " " and _has_padded_quote(text, separator, quote),
        strict=strict,
    )
    line = shift + 1
    try:
        for cells in reader:
            yield line, list(map(_unescaped, cells)) if has_escapes else cells
            line = shift + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a quote is not closed where its field ends. Write a quote in text as "
            f"{2 * quote}. {_IF_QUOTES_ARE_TEXT}"
        ) from None


def _has_padded_quote(text: str, separator: str, quote: str) -> bool:
    padded = rf"[{re.escape(separator)}\n] +{re.escape(quote)}"
    if f" {quote}" not in text or not re.search(padded, f"\n{text}"):
        return False
    edge, mark = re.escape(separator), re.escape(quote)
    fields = rf"(?<![^{edge}\n])(?:{mark}[^{mark}]*{mark})+"
    return re.search(padded, "\n" + re.sub(fields, "", text)) is not None


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda found: _WEKA_ESCAPES.get(found[1], found[0]), cell)


def _dialect(text: str, separators: str, quote: str | None) -> tuple[str, str]:
    """The separator and the quote that cut the most lines to one width."""
    lines = re.match(rf"(?:.*\n){{{10 * ROWS_TO_SNIFF}}}", text)
    start = lines[0][:-1] if lines else text

    def best(quote: str) -> tuple[int, str]:
        counts = {
            each: _lines_that_agree(start, each, quote) for each in separators if each != quote
        }
        return max(counts.values()), max(counts, key=counts.__getitem__)  # Ties go to the rarer.

    agreeing, separator = best(quote or '"')
    if quote is None and "'" in text and separators != "'":
        as_many, other = best("'")
        if as_many >= agreeing and _has_single_quotes(text, other, surely=as_many > agreeing):
            return other, "'"
    return separator, quote or '"'


def _rows_that_agree(text: str, separator: str, quote: str) -> int:
    sample = islice(_rows(text, separator, quote, strict=False), ROWS_TO_SNIFF)
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1 and "".join(cells).strip())
    return max(widths.values(), default=0)


def _lines_that_agree(text: str, separator: str, quote: str) -> int:
    """Counted in rows, a wrong separator would win by the lines that it finds inside cells."""
    widths: Counter[int] = Counter()
    for _, cells in _rows(text, separator, quote, strict=False):
        if len(cells) > 1 and (content := "".join(cells)).strip():
            widths[len(cells)] += 1 + content.count("\n")
    return max(widths.values(), default=0)


def _has_single_quotes(text: str, separator: str, surely: bool) -> bool:
    """Whether they enclose fields, as Weka's do, and are not just part of some texts."""
    edge = rf"{re.escape(separator)}\n"
    quoted = re.compile(rf"(?<![^{edge}]) *'(?:[^'\\\n]|\\.|'')*' *(?![^{edge}])")
    table = "\n".join(line for line in text.split("\n") if separator in line) or text
    fields, rest = quoted.findall(table), quoted.sub("", table)
    if not fields or re.search(rf"(?<![^{edge}]) *['\"]", rest):
        return False
    # Weka quotes every value that holds a space, and none that need no quotes.
    needed = any(re.search(rf"[ \\{edge}]", field.strip()) for field in fields)
    like_weka = needed and not re.search(rf"[^ {edge}] +[^ {edge}]", rest)
    return surely or like_weka or quoted.search(table.partition("\n")[0]) is not None


def _warn_of_joined_lines(rows: list[Row], separator: str) -> None:
    """A stray quote swallows the rows up to the next one."""
    for line, cells in rows:
        if "\n" in "".join(cells):
            lines = separator.join(cells).split("\n")
            are_rows = len(cells) > 2 and {x.count(separator) for x in lines} == {len(cells) - 1}
            if are_rows or (separator == "\t" and "\t" in "".join(cells)):
                warn(
                    f"A quote joins lines {line} to {line + len(lines) - 1} into one row. "
                    + _IF_QUOTES_ARE_TEXT
                )
