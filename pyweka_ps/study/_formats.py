"""A report as Markdown, LaTeX or HTML. Every text is escaped for its format."""

import base64
import html
import re
from dataclasses import dataclass

from ._tables import BETTER, WORSE, TextTable

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "±": r"$\pm$"}
    | {BETTER: r"$\nearrow$", WORSE: r"$\searrow$"}
)
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 84em; margin: 2em auto; padding: 0 1em; }
h2 { margin: 1.8em 0 0; font-size: 1.2em; } p { margin: .3em 0 .6em; color: #444; }
div { overflow-x: auto; } img { max-width: 100%; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25em .9em; text-align: left; white-space: nowrap; }
tr { border-bottom: 1px solid #ddd; }
"""


@dataclass(frozen=True)
class Report:
    title: str
    introduction: str
    tables: list[TextTable]
    pictures: dict[str, bytes]  # PNG by caption.


def markdown(report: Report) -> str:
    def text(plain: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&#~$]|\b_|_\b)", r"\\\1", " ".join(plain.split()))

    lines = [f"# {text(report.title)}", "", text(report.introduction)]
    for table in report.tables:
        rows = [table.header, ["---"] * len(table.header), *table.rows]
        lines += [
            "",
            f"## {text(table.title)}",
            "",
            *([text(table.note), ""] if table.note else []),
        ]
        lines += ["| " + " | ".join(map(text, row)) + " |" for row in rows]
    return "\n".join(lines) + "\n"


def latex(report: Report) -> str:
    def text(plain: str) -> str:
        return plain.translate(_LATEX)

    lines = [
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage[landscape,margin=15mm]{geometry}",
        r"\begin{document}",
        rf"\section*{{{text(report.title)}}}",
        text(report.introduction),
    ]
    for table in report.tables:
        header, *rows = (" & ".join(map(text, row)) + r" \\" for row in [table.header, *table.rows])
        lines += ["", rf"\subsection*{{{text(table.title)}}}", text(table.note), "", r"\noindent"]
        lines += [rf"\begin{{tabular}}{{{'l' * len(table.header)}}}", r"\hline", header, r"\hline"]
        lines += [*rows, r"\hline", r"\end{tabular}"]
    return "\n".join([*lines, r"\end{document}", ""])


def web_page(report: Report) -> str:
    def tag(name: str, plain: str) -> str:
        return f"<{name}>{html.escape(plain)}</{name}>"

    def row(cell_tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(tag(cell_tag, cell) for cell in cells) + "</tr>"

    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        tag("title", report.title),
    ]
    lines += [f"<style>{_STYLE}</style>", tag("h1", report.title), tag("p", report.introduction)]
    for caption, png in report.pictures.items():
        source = "data:image/png;base64," + base64.b64encode(png).decode()
        lines.append(f'<img alt="{html.escape(caption)}" src="{source}">')
    for table in report.tables:
        lines += [tag("h2", table.title), tag("p", table.note), "<div><table>"]
        lines += [row("th", table.header), *(row("td", cells) for cells in table.rows)]
        lines.append("</table></div>")
    return "\n".join([*lines, "</html>", ""])
