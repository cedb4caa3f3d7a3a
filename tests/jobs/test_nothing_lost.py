import shutil
import subprocess

import pytest
from helpers import COMMAND, INPUTS, cli

from pyweka_ps import PrunedSets, PywekaWarning, load_model
from pyweka_ps.study import run_study

ROWS = "a,b,x\n" + "1,0,1\n0,1,2\n" * 4
STUDY = "cv = 2\n{}\n[datasets.d]\ndata = '{}'\nlabels = 2\n[methods.CM]\n"


@pytest.mark.parametrize(
    "command",
    [
        "train d.csv --labels lab.xml -o lab.xml",
        "train d.csv --labels 2 -o link.csv",
        "train lab.csv -o lab.xml",
        "transform lab.csv -o lab.xml",
        "evaluate d.csv --labels lab.xml --cv 2 --predictions lab.xml",
        "evaluate d.csv --labels 2 --test lab.csv --review lab.csv",
        "evaluate d.csv --labels 2 --estimator mine.Tree --predictions mine.py",
        "run data.toml --out .",
        "run published.toml --out .",
    ],
)
def test_no_output_replaces_an_input(command, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.csv").symlink_to(write(ROWS, "d.csv"))
    write(ROWS, "lab.csv")
    write('<labels><label name="a"/><label name="b"/></labels>', "lab.xml")
    write("from sklearn.tree import DecisionTreeClassifier as Tree", "mine.py")
    write("dataset,method,measure,mean\n" if "published" in command else ROWS, "results.csv")
    write(STUDY.format("", "results.csv"), "data.toml")
    write(STUDY.format("published = 'results.csv'", "d.csv"), "published.toml")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "it is an input too" in cli(*command.split(), ok=False).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_program_may_save_over_the_model_that_it_loaded(sample, tmp_path):
    PrunedSets(p=9).fit(sample).save(tmp_path / "m")
    load_model(tmp_path / "m").set_params(p=8).fit(sample).save(tmp_path / "m")
    assert load_model(tmp_path / "m").p == 8


def test_a_folders_name_is_not_taken_for_a_files(tmp_path):
    assert "is a folder" in cli("train", "sample", "-o", f"{tmp_path}/new/", ok=False).stderr
    assert not list(tmp_path.iterdir())


def test_another_studys_reports_are_set_aside_and_pictures_kept_apart(write, tmp_path):
    shutil.copy(INPUTS / "clean.arff", tmp_path)
    drawn = "".join(
        f"[datasets.'{n}']\ndata = 'clean.arff'\ncooccurrence_plot = true\n" for n in ("C++", "C#")
    )
    out = tmp_path / "out"
    run_study(write(f"cv = 2\n{drawn}[methods.CM]", "first.toml"), out)
    first = {path.relative_to(out): path.read_bytes() for path in out.glob("?*.*")}
    assert len(list(out.glob("cooccurrence-*.png"))) == 2
    write(ROWS, "d.csv")
    with pytest.warns(PywekaWarning, match="They are now in .*earlier-1"):
        run_study(write(STUDY.format("", "d.csv"), "second.toml"), out)
    assert {name: (out / "earlier-1" / name).read_bytes() for name in first} == first
    run_study(write(STUDY.format("seed = 1", "d.csv") + "[methods.BM]", "second.toml"), out)
    assert not (out / "earlier-2").exists()
    (tmp_path / "twin").mkdir()
    twin = write(STUDY.format("", "../d.csv") + "[methods.BM]", "twin/second.toml")
    with pytest.warns(PywekaWarning, match="earlier-2"):
        run_study(twin, out)


def test_a_users_own_report_is_not_replaced(write, tmp_path):
    write(ROWS, "d.csv")
    write("Mine", "report.tex")
    with pytest.warns(PywekaWarning, match="earlier-1"):
        run_study(write(STUDY.format("", "d.csv"), "s.toml"), tmp_path)
    assert (tmp_path / "earlier-1" / "report.tex").read_text() == "Mine"


@pytest.mark.slow
def test_a_picture_is_written_though_nobody_reads_the_rest(tmp_path):
    command = [*COMMAND, "info", INPUTS / "clean.arff", "--plot", tmp_path / "p.png", "-p", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as info:
        info.stdout.close()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
