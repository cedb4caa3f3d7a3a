"""A report as Markdown, LaTeX or HTML, from templates. Every text is escaped for its format."""

import base64
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from ._latex import latex_text
from ._tables import TextTable

# LaTeX has its own use for braces.
_LATEX_MARKS: dict[str, Any] = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
}


@dataclass(frozen=True)
class Picture:
    name: str  # That of its files.
    title: str
    note: str
    png: bytes


@dataclass(frozen=True)
class Report:
    title: str
    introduction: str
    overview: list[Picture]  # For the web page alone.
    parts: list[TextTable | Picture]


class _Verbatim(str):
    pass


def _one_line(value: object) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", str(value)))


def _markdown_text(value: object) -> str:
    return re.sub(r"([\\`*\[\]<>|&#~$]|\b_|_\b)", r"\\\1", _one_line(value))


def _latex_text(value: object) -> str:
    return value if isinstance(value, _Verbatim) else latex_text(_one_line(value))


@cache
def _templates(form: str) -> Environment:
    escapes: dict[str, Callable[[object], str]] = {"md": _markdown_text, "tex": _latex_text}
    templates = Environment(
        **(_LATEX_MARKS if form == "tex" else {}),
        loader=PackageLoader(__package__),
        autoescape=form.endswith("html"),
        finalize=escapes.get(form),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"verbatim": _Verbatim, "base64": lambda b: base64.b64encode(b).decode()}
    return templates


def render(report: Report, form: str) -> str:
    """``form`` is md, tex, html, or notebook.html for the page's body alone."""
    template = _templates(form).get_template(f"report.{form}.jinja")
    text = template.render(vars(report))
    if form != "tex" or text.isascii():
        return text
    rare = [(character, f"{ord(character):04X}") for character in sorted(set(text))]
    return template.render(vars(report), rare_characters=[r for r in rare if not r[0].isascii()])


def latex_fragment(table: TextTable) -> str:
    return _templates("tex").get_template("table.tex.jinja").render(part=table)
