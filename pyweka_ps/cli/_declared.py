"""What the methods declare, read from their source: importing them would add a second to --help."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .. import _settings
from .._settings import COMMON, Setting

_METHODS = Path(__file__).parents[1] / "methods"


@dataclass(frozen=True)
class Declaration:
    settings: tuple[Setting, ...]
    defaults: dict[str, Any]


@cache
def declarations() -> dict[str, Declaration]:
    """By short name."""
    found = {}
    for path in _METHODS.glob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            body = node.body if isinstance(node, ast.ClassDef) else []
            values = {ast.unparse(s.targets[0]): s.value for s in body if isinstance(s, ast.Assign)}
            if "short_name" in values:
                own = _value(values["settings"]) if "settings" in values else ()
                defaults = _defaults(body)
                settings = tuple(each for each in (*own, *COMMON) if each.name in defaults)
                found[_value(values["short_name"]).lower()] = Declaration(settings, defaults)
    return dict(sorted(found.items()))


def _defaults(body: list[ast.stmt]) -> dict[str, Any]:
    given = next(s.args for s in body if isinstance(s, ast.FunctionDef) and s.name == "__init__")
    pairs = zip(given.args[1:] + given.kwonlyargs, given.defaults + given.kw_defaults, strict=True)
    return {name.arg: _value(default) for name, default in pairs if default}


def _value(node: ast.expr) -> Any:
    """A declaration may use literals, and what the settings module has."""
    return eval(compile(ast.Expression(node), "<declaration>", "eval"), dict(vars(_settings)))
