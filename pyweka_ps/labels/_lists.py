"""A list in a cell, as Python, NumPy, JSON, R or a database prints it."""

import ast
import json
import re
import warnings
from contextlib import suppress

from .._errors import InputError

_QUOTED = r"""[ub]?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NUMBER = r"[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_GAP = "None|null|NULL|nan|NaN|<NA>"
_LITERAL = re.compile(
    rf"\s*(?:n(?:p|umpy)\.\w+\()?({_QUOTED}|{_NUMBER}L?|[Tt]rue|[Ff]alse|{_GAP}|NA)\)?"
    r"(?:\s*,|\s+|$)\s*"
)
_UNQUOTED = re.compile(rf"\s*({_QUOTED}(?=\s*(?:,|$))|[^,]+)")
_CALL = re.compile(
    r"(?:frozenset|set|c|[Ll]ist|tensor|Index|dict_keys|WrappedArray|ArraySeq|(?:np\.)?array)"
    r"\((.*?)(?:,\s*\w+=[^()]*)?\)",
    re.DOTALL,
)
_STARTS_A_LIST = re.compile(rf"""[\[{{]\s*(?:[ub]?['"]|[\[{{]\s*['"\d]|{_NUMBER}\s*,)""")
_BRACKETED = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}")
_CURE = 'Save each row\'s tags as a list of names, such as ["work", "home"].'


def is_bracketed(cell: str) -> bool:
    return bool(_BRACKETED.fullmatch(cell) or _CALL.fullmatch(cell)) or cell.startswith(
        ('["', "['")
    )


def object_in(cell: str) -> dict[object, object] | None:
    """As JSON or Python prints one."""
    if re.match(r"""\{\s*["'\d}]""", cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, TypeError, MemoryError):
                return value if isinstance(value := parse(cell), dict) else None
    return None


def list_items(cell: str, unquoted: bool) -> list[str] | None:
    """The items, or None if the cell is no list. With ``unquoted``, [work, home] is one.

    A gap, such as the nan that pads a short row, is an empty item.
    """
    if re.fullmatch(r"(?:character|integer|numeric)\(0\)", cell):
        return []
    lists = [each for each in (object_in(cell) or {}).values() if isinstance(each, list)]
    if len(lists) == 1:  # Such as {"choices": ["work", "home"]}.
        return list_items(json.dumps(lists[0], default=str), unquoted)
    if re.match(r"[\[(\s]{3}", cell.replace(" ", "")):  # Before any pattern that is slow on it.
        raise InputError(f"holds lists within a list, and not tags. {_CURE}")
    call = _CALL.fullmatch(cell)
    text = call[1].strip() if call else cell
    enclosed = text[:1] + text[-1:] in ("[]", "{}", "()")
    inner = text[1:-1].strip() if enclosed else text
    items = _literals(inner, gaps=f"{_GAP}|NA" if call else _GAP)
    # (1) is a name, and so are 1 and 1,2 here: the caller splits those.
    has_list_marks = call or (enclosed and (text[0] != "(" or not inner or "," in inner))
    if items is not None and (has_list_marks or re.match(_QUOTED, inner)):
        return items
    if not (_STARTS_A_LIST.match(text) or (unquoted and (call or is_bracketed(text)))):
        return None
    skeleton = re.sub(_QUOTED, "_", text)
    if re.search(r"\{[^{}]*[:=]", skeleton):
        raise InputError(
            f"holds JSON objects or dictionaries, and not tags. {_CURE} In JSON Lines, Parquet or "
            "a DataFrame, objects with a name will do too."
        )
    if re.match(r"[\[(]", inner) and enclosed:
        raise InputError(f"holds lists within a list, and not tags. {_CURE}")
    if not (enclosed or call) or re.search(r"(?<![^\s,])\.\.\.(?![^\s,])", skeleton[1:-1]):
        raise InputError(f"is a list that was cut short. {_CURE}")
    tokens = [token.strip() for token in _UNQUOTED.findall(inner)]
    if any(token.startswith(("'", '"')) and not re.fullmatch(_QUOTED, token) for token in tokens):
        raise InputError(f"is a list whose quotes do not match. {_CURE}")
    names = (token if token != "NULL" else "" for token in tokens)
    return [_name(name) if re.fullmatch(_QUOTED, name) else name for name in names]


def _literals(text: str, gaps: str) -> list[str] | None:
    items, end = [], 0
    while end < len(text):
        if not (found := _LITERAL.match(text, end)):
            return None
        items.append("" if re.fullmatch(gaps, found[1]) else _name(found[1]))
        end = found.end()
    return items


def _name(literal: str) -> str:
    if literal[-1] not in "'\"":
        literal = literal.removesuffix("L")  # R's integer.
        is_whole = re.fullmatch(r"[-+]?\d+[.e].*", literal) and float(literal).is_integer()
        return str(int(float(literal))) if is_whole else literal
    if "\\" not in literal:
        return literal.lstrip("ub")[1:-1]
    # JSON first, since Python does not join the two halves in which it spells an emoji.
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = parse(literal)
            return (value if isinstance(value, bytes) else value.encode()).decode()
    raise InputError(f"holds {literal}, whose backslash stands for no character. {_CURE}")
