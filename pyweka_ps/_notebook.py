"""What a notebook shows of an object."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(title: str, rows: Iterable[Sequence[object]]) -> str:
    def text(value: object) -> str:
        return escape(str(value)).replace("$", "<span>$</span>")  # Or two would make a formula.

    body = "".join(
        f'<tr><th>{text(name)}</th><td style="text-align: left">{text(value)}</td></tr>'
        for name, value in rows
    )
    return f"<table><caption>{text(title)}</caption>{body}</table>"
