"""The examples in the docs, run in order, each page in a folder of its own."""

import os
import re
import sys
from pathlib import Path

import pytest
from helpers import ROOT, process
from meka_helpers import library

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    # Blocks marked "console" install things or run for minutes.
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p, "(?:sh|python)")], ids=lambda page: page.name
)
@pytest.mark.slow
def test_examples_run(page, tmp_path):
    if page.name in ("meka.md", "other-methods.md"):
        library()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = process("bash", "-ec", "\n".join(examples(page, "sh")), cwd=tmp_path, PATH=path)
    python = process(sys.executable, "-c", "\n".join(examples(page, "python")), cwd=tmp_path)
    assert shell.stdout + python.stdout
    for name, content in re.findall(
        r"`(\S+)` is then:\n\n```csv\n([^`]*)", page.read_text("utf-8")
    ):
        assert (tmp_path / name).read_text("utf-8") == content
    # MEKA exits with 0 after a bad option.
    assert not re.search(
        r"Warning: (?!Left out \d+ of)|Exception|Options:",
        shell.stdout + shell.stderr + python.stderr,
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            ]
