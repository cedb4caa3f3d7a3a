"""A page for each command, and a link from each name in code type to its reference.

So the manual's pages stay plain Markdown, which reads well in the repository too.
"""

import re
import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.nodes import make_refnode

from pyweka_ps.cli import main

# A plain word, such as accuracy or measures, is more often a key than the function.
_NO_PLAIN_WORD = re.compile(r"[A-Z]|.*_")


def write_command_pages(app: Sphinx, config: Config) -> None:
    """It runs before autosummary fills the same folder, so a removed name leaves no page."""
    folder = Path(app.srcdir, "reference", "generated")
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    for name in main.commands:
        (folder / f"command-{name}.rst").write_text(
            f".. click:: pyweka_ps.cli._{name}:{name}\n"
            f"   :prog: pyweka-ps {name}\n"
            "   :nested: full\n",
            encoding="utf-8",
        )


def link_names(app: Sphinx, doctree: nodes.document, page: str) -> None:
    targets = {
        f"pyweka-ps {name}": (f"reference/generated/command-{name}", "") for name in main.commands
    }
    for full_name, entry in app.env.get_domain("py").objects.items():
        name = full_name.rpartition(".")[2]
        if entry.objtype in ("class", "exception", "function") and _NO_PLAIN_WORD.match(name):
            targets[name] = entry.docname, entry.node_id
    for code in list(doctree.findall(nodes.literal)):
        target = targets.get(code.astext())
        if target and target[0] != page and not isinstance(code.parent, nodes.reference):
            code.replace_self(make_refnode(app.builder, page, *target, code.deepcopy()))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", write_command_pages)
    # An argument has no help, and the usage line names it already.
    app.connect("sphinx-click-process-arguments", lambda app, context, lines: lines.clear())
    app.connect("doctree-resolved", link_names)
    return {"parallel_read_safe": True}
