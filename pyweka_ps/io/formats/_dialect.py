"""Telling a CSV file's separator and its quote character."""

import re
from collections import Counter

from ..._errors import InputError
from ..._read_options import ReadOptions, spelled_out
from ...columns import ROWS_TO_SNIFF
from ._csv_parser import Dialect, Parser

_SEPARATORS = "\t;,|"
_LINES_TO_SNIFF, _CHARACTERS_TO_SNIFF = 2000, 500_000


def dialect_of(text: str, options: ReadOptions) -> Dialect:
    """Those given, or else those that cut the most lines to one width."""
    separator, quote = options.separator and spelled_out(options.separator), options.quote
    if separator and (len(separator) != 1 or separator in '"\n\r'):
        raise InputError(f"the separator is '{separator}'. Give one character, or 'tab'.")
    quote = "" if quote is not None and quote.lower() == "none" else quote
    if quote and (len(quote) != 1 or quote in (separator, *" \n\r")):
        raise InputError(f"the quote is '{quote}'. Give one character, such as \", or 'none'.")
    start, separators = _start(text), separator or _SEPARATORS

    def best(quote: str) -> tuple[int, Dialect]:
        dialects = (Dialect(each, quote) for each in separators if each != quote)
        counts = {each: max(_lines_by_width(start, each).values(), default=0) for each in dialects}
        return max(counts.values()), max(counts, key=counts.__getitem__)  # Ties go to the rarer.

    agreeing, dialect = best('"' if quote is None else quote)
    if quote is None and "'" in text and separators != "'":
        as_many, other = best("'")
        if as_many >= agreeing and _has_single_quotes(text, other.separator, as_many > agreeing):
            return other
    return dialect


def usual_width(text: str, dialect: Dialect) -> int:
    counts = _lines_by_width(_start(text), dialect)
    return max(counts, key=counts.__getitem__, default=1)


def is_table(text: str) -> bool:
    """Whether one separator cuts all lines alike. Commas that spaces follow are punctuation."""
    lines = [line for line in text.split("\n", ROWS_TO_SNIFF)[:ROWS_TO_SNIFF] if line.strip()]
    start = "\n".join(lines).replace(", ", " ")
    counts = (_lines_by_width(start, Dialect(each, '"')) for each in _SEPARATORS)
    return any(len(lines) in each.values() for each in counts)


def _start(text: str) -> str:
    return "\n".join(text[:_CHARACTERS_TO_SNIFF].split("\n")[:_LINES_TO_SNIFF])


def _lines_by_width(text: str, dialect: Dialect) -> Counter[int]:
    """Counted in rows, a wrong separator would win by the lines that it finds inside cells."""
    counts: Counter[int] = Counter()
    if dialect.separator in text:
        parser = Parser(text, dialect)
        for row in parser.rows(width=1)[1]:
            if row.text.strip("".join(parser.dialect) + " \t\n"):
                counts[row.actual_columns] += 1 + row.text.rstrip("\n").count("\n")
    return counts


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
