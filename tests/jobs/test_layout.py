"""What the architecture page says of the source."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from helpers import ROOT

import pyweka_ps
from pyweka_ps._settings import COMMON
from pyweka_ps.cli._train import train
from pyweka_ps.meka._plugin import plugin_classes
from pyweka_ps.methods import Method

PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
FOLDERS = sorted(path.parent for path in ROOT.glob("pyweka_ps/*/__init__.py"))
PYTHON_PACKAGES = re.findall(r"^\| `pyweka_ps/(\w+)`", PAGE, re.MULTILINE)
INNER_FOLDERS = re.findall(r"^\| `((?:io|data)/\w+)`", PAGE, re.MULTILINE)
JAVA_PACKAGES = re.findall(r"^\| `core\.(\w+)`", PAGE, re.MULTILINE)


def imports_of(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)
def test_a_package_uses_only_those_above_it_and_only_through_their_front(folder):
    above = PYTHON_PACKAGES[: PYTHON_PACKAGES.index(folder.name)]
    for path in folder.rglob("*.py"):
        for top, package, *inside in imports_of(path):
            if top == "pyweka_ps" and package != folder.name and not package.startswith("_"):
                assert package in above, path
                assert not any(name.startswith("_") for name in inside), path


def test_the_modules_at_the_top_use_no_package():
    fronts = "__init__.py", "__main__.py"
    paths = [path for path in ROOT.glob("pyweka_ps/*.py") if path.name not in fronts]
    used = {(p.name, names[1]) for p in paths for names in imports_of(p) if names[0] == "pyweka_ps"}
    assert used and not {pair for pair in used if pair[1] in PYTHON_PACKAGES}


def test_no_modules_import_each_other_in_a_circle():
    """Late imports and those for types count too."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in ROOT.glob("pyweka_ps/**/*.py")
    }
    del paths["pyweka_ps"]  # It imports on first use.
    graph = {
        module: {
            ".".join(n) if ".".join(n) in paths else ".".join(n[:-1]) for n in imports_of(path)
        }
        for module, path in paths.items()
    }
    assert graph["pyweka_ps.data._inputs"] >= {"pyweka_ps.data._dataset", "pyweka_ps.labels"}
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("folder", INNER_FOLDERS)
def test_an_inner_folder_is_used_only_through_its_front(folder):
    package, inner = folder.split("/")
    for path in set(ROOT.glob(f"pyweka_ps/{package}/**/*.py")) - set(ROOT.glob(f"*/{folder}/*")):
        for names in imports_of(path):
            assert names[1:3] != [package, inner] or not names[3].startswith("_"), path


def test_each_package_has_its_row_and_its_folder_of_tests():
    with_tests = {path.parent.name for path in ROOT.glob("tests/*/test_*.py")}
    assert with_tests - {"jobs"} == {folder.name for folder in FOLDERS} == set(PYTHON_PACKAGES)
    inner = (path.parts[-3:-1] for path in ROOT.glob("pyweka_ps/*/*/__init__.py"))
    assert sorted(INNER_FOLDERS) == sorted(map("/".join, inner))


def test_javas_packages_have_no_cycle():
    for path in (ROOT / "java" / "core" / "pywekaps" / "core").glob("*/*.java"):
        above = JAVA_PACKAGES[: JAVA_PACKAGES.index(path.parent.name)]
        used = re.findall(r"import pywekaps\.core\.(\w+)", path.read_text("utf-8"))
        assert set(used) <= set(above), path


def test_the_command_line_and_meka_have_what_the_methods_declare():
    exported = [getattr(pyweka_ps, name) for name in pyweka_ps.__all__]
    methods = [each for each in exported if isinstance(each, type) and issubclass(each, Method)]
    options = {option.name: option for option in train.params}
    assert {method.short_name.lower() for method in methods} == set(options["method"].type.choices)
    for method in methods:
        name, parameters = method.short_name.lower(), method().get_params().keys()
        assert parameters <= {setting.name for setting in (*method.settings, *COMMON)}
        assert {setting.name for setting in method.settings} <= parameters <= options.keys()
        assert plugin_classes()[name] == f"meka.classifiers.multilabel.Py{method.short_name}"
