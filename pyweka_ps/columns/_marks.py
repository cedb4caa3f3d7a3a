"""The words and numbers that say whether a label is on."""

import re
from collections.abc import Callable, Iterable

from .._errors import InputError

# A spreadsheet spells TRUE and FALSE in its user's language.
_ON = {"yes", "y", "true", "t", "x", "checked", "selected", "on", "✓", "✔", "☑", "✅"}
_ON |= {"ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_OFF = {"no", "n", "false", "f", "unchecked", "not checked", "unselected", "not selected", "off"}
_OFF |= {"☐", "nein", "falsch", "non", "faux", "falso"}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?")
IF_A_FRACTION = (
    "A fraction, such as a share of votes or a score, is no label. Round it to 0 or 1 at the cut "
    "that you want."
)


def number_of(text: str) -> float | None:
    plain = text.strip().lower().replace("\N{MINUS SIGN}", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def label_value(text: str) -> int | None:
    """1 for a word that means on, 0 for one that means off, None for any other."""
    word, number = text.strip().lower().removesuffix("\ufe0f"), number_of(text)
    return 1 if word in _ON or number == 1 else 0 if word in _OFF or number in (0, -1) else None


def is_fraction(text: str) -> bool:
    return 0 < (number_of(text) or 0) < 1


def check_minus_one(spellings: Iterable[str], place: Callable[[str], str]) -> None:
    """-1 is off only where 0 is not: beside 0 it is used for unknown, and by some for true."""
    numbers = {number_of(text): text for text in spellings}
    if 0 in numbers and (minus := numbers.get(-1)):
        raise InputError(
            f"{place(minus)} could mean off or unknown, since labels here hold 0 too. Write 0 for "
            "off, or ? for unknown."
        )
