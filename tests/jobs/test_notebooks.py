"""The notebooks run, and still give the figures that their stored outputs show."""

import re
import shutil

import nbclient
import nbformat
import pandas as pd
import pytest
from helpers import ROOT, data_file

EXAMPLES = ROOT / "docs" / "examples"
pytestmark = pytest.mark.slow


def run(name, folder):
    """The stored notebook, and the same one after running it."""
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    stored = nbformat.read(EXAMPLES / f"{name}.ipynb", as_version=4)
    return stored, nbclient.execute(nbformat.read(folder / f"{name}.ipynb", 4), cwd=folder)


def shown(notebook, stream="stdout"):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return "".join(
        output.text if "text" in output else output.data["text/plain"]
        for output in outputs
        if output.get("name", "stdout") == stream
    )


def test_the_paper(tmp_path):
    data_file("Scene.arff.bz2")
    stored, new = run("paper", tmp_path)
    assert shown(new).split() == shown(stored).split() and not shown(new, "stderr")
    # Its parameters are typed again, so they must give the folds of the whole reproduction.
    ours = pd.read_csv(tmp_path / "paper-results" / "results.csv")
    whole = pd.read_csv(ROOT / "experiments" / "results" / "read2008" / "results.csv")
    both = ours.merge(whole, on=["dataset", "method", "fold", "repeat"])
    assert len(both) == 300 and both["accuracy_x"].equals(both["accuracy_y"])


def test_the_weka_experiment(tmp_path):
    data_file("Music.arff")
    stored, new = run("weka", tmp_path)
    assert shown(new).split() == shown(stored).split() and not shown(new, "stderr")


def test_the_shares_and_predicting_on_dask(with_encoder, tmp_path):
    """CPS's last digits depend on the processor, so only its findings are compared."""
    stored, new = run("shares", tmp_path)
    findings = [re.findall(r"'\w+' is \w+ in '\w+'", shown(each)) for each in (stored, new)]
    assert findings[0] == findings[1] == ["'fee' is higher in 'north'", "'fee' is lower in 'south'"]
    assert "Warning" not in shown(new, "stderr")
    tagged = pd.read_parquet(tmp_path / "tagged")
    assert len([*tmp_path.glob("tagged/*.parquet")]) == 4
    assert (tagged["tags"] == pd.read_csv(EXAMPLES / "survey-key.csv")["tags"]).mean() > 0.9
