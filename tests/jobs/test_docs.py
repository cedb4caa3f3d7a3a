"""The examples in the docs, run in order, each page in a folder of its own."""

import re
import shlex
import shutil
import sys

import pytest
from helpers import COMMAND, ROOT, data_file, process
from meka_helpers import library

DOCS = ROOT / "docs"
AT_THE_TOP = sorted(ROOT.glob("*.md"))
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(DOCS.rglob("*.md")))
    if re.search(r"^```(sh|python)$", page.read_text("utf-8"), re.MULTILINE)
]
# A block, with the line that introduces it. Those marked "console" install or run for minutes.
BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_commands(lines, folder):
    for line in lines.splitlines():
        program, *args = shlex.split(line, comments=True)
        assert program == "pyweka-ps", "A page must work in any shell."
        if "meka" in args or "--meka" in args:
            library()
        if "scene" in args:
            data_file("Scene.arff.bz2")
        yield process(*COMMAND, *args, cwd=folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
@pytest.mark.slow
def test_examples_run(page, tmp_path):
    text = page.read_text("utf-8")
    for name in re.findall(r"examples/([\w-]+\.(?:csv|arff))\)", text):  # What a reader downloads.
        shutil.copy(DOCS / "examples" / name, tmp_path)
    runs, script, to_print = [], "", re.findall(r"It prints `(.*?)`", text)
    blocks = BLOCK.findall(text)
    assert len(blocks) == len(re.findall(r"^```\w", text, re.MULTILINE))
    for lead, language, content in blocks:
        if saved := re.search(r"as `(\S+)`:$", lead):
            (tmp_path / saved[1]).write_text(content, "utf-8")
        elif written := re.search(r"`(\S+)` is then:$", lead):
            assert (tmp_path / written[1]).read_text("utf-8") == content
        elif lead.endswith("it prints:"):
            to_print.append(content)
        elif language == "sh":
            runs += run_commands(content, tmp_path)
        elif language == "python":
            script += content
    runs.append(process(sys.executable, "-c", script, cwd=tmp_path))
    printed = "".join(run.stdout + run.stderr for run in runs)
    assert printed and not [each for each in to_print if each not in printed], printed
    # MEKA exits with 0 after a bad option.
    assert not re.search(r"Warning: (?!Left out \d+ of)|Exception|Options:", printed)


@pytest.mark.parametrize("page", AT_THE_TOP, ids=lambda page: page.name)
def test_links_outside_the_site_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8"))
    assert links
    for file, heading in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            ]
