"""The site builds, has a page for every public name and command, and fails on a broken link."""

import doctest
import shutil
import sys
from importlib import import_module
from importlib.util import find_spec

import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, process, require
from released import PACKAGES

from pyweka_ps.cli import main

PUBLIC = {
    name: getattr(module, name)
    for module in (import_module(f"pyweka_ps{package}") for package in (*PACKAGES, ".tagging"))
    for name in module.__all__
    if name != "__version__"
}
pytestmark = pytest.mark.slow


def test_the_site(tmp_path):
    require(find_spec("sphinx"), "needs the extra 'docs'")
    ignored = shutil.ignore_patterns("generated", "cells")
    for folder in ("docs", "experiments/results"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    for page in ROOT.glob("*.md"):
        shutil.copy(page, tmp_path)

    def build(ok):
        return process(sys.executable, "-m", "sphinx", "-Wq", "docs", "site", cwd=tmp_path, ok=ok)

    def page(name):
        html = (tmp_path / "site" / f"{name}.html").read_text("utf-8")
        return BeautifulSoup(html, "lxml").article

    build(ok=True)
    documented = {path.stem.rpartition(".")[2]: path for path in tmp_path.glob("site/*/*/pyweka*")}
    for name in PUBLIC:
        entries = page(f"reference/generated/{documented[name].stem}").select("dl.py > dd")
        assert entries and all(entry.text.strip() for entry in entries), name
    for name in main.commands:
        command = main.get_command(None, name)
        text = page(f"reference/generated/command-{name}").text
        for each in (command, *getattr(command, "commands", {}).values()):
            assert all(o.opts[-1] in text for o in each.params if o.param_type_name == "option")
    assert page("guide/methods").select_one('a[href*="pyweka_ps.PrunedSets.html"]')

    with (tmp_path / "docs" / "install.md").open("a", encoding="utf-8") as file:
        file.write("\n[A](no-page.md), [b](guide/data.md#no-heading), [c](examples/no-file.csv)\n")
    errors = build(ok=False).stderr
    assert all(name in errors for name in ("no-page", "no-heading", "no-file"))


@pytest.mark.parametrize("name", [name for name, each in PUBLIC.items() if ">>>" in each.__doc__])
def test_an_example_in_the_reference_imports_all_that_it_uses(name):
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, None)
    assert doctest.DocTestRunner().run(example).failed == 0
