"""The field study, on one of its data sets."""

import csv
import re
import shutil

import pytest
from helpers import ROOT, data_file
from meka_helpers import library

from pyweka_ps.study import run_study

pytestmark = pytest.mark.slow

EXPERIMENTS = ROOT / "experiments"
# The others' last digits depend on the processor and on scikit-learn's version.
TRAINED_BY_WEKA = {"EPS", "ML-kNN", "HOMER", "CLR", "Chains of J48"}


def block(page, language, holding):
    text = (ROOT / "docs" / page).read_text("utf-8")
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    (found,) = (each for each in blocks if holding in each)
    return found


def test_it_gives_the_committed_results_and_takes_a_method_in_three_lines(tmp_path):
    library()
    data_file("birds-train.arff")
    # BOOMER comes last. It is left out, since it would hold back the version of scikit-learn.
    text = (EXPERIMENTS / "field.toml").read_text("utf-8").partition("[methods.BOOMER]")[0]
    text = re.sub(r"^(?:(?!Birds).* = { data =|on\.).*\n", "", text, flags=re.MULTILINE)
    study = tmp_path / "field.toml"
    study.write_text(text, "utf-8")
    shutil.copy(EXPERIMENTS / "peers.py", tmp_path)
    rows = run_study(study, tmp_path / "out").rows

    lines = (EXPERIMENTS / "results" / "field" / "results.csv").read_text("utf-8").splitlines()
    committed = {row["method"]: row for row in csv.DictReader(lines) if row["dataset"] == "Birds"}
    assert [row["method"] for row in rows] + ["BOOMER"] == list(committed)
    for row in rows:
        tolerance = 1e-12 if row["method"] in TRAINED_BY_WEKA else 0.02
        for measure in ("accuracy", "hamming_loss", "ranking_loss"):
            expected = float(committed[row["method"]][measure])
            assert row[measure] == pytest.approx(expected, abs=tolerance), (row["method"], measure)

    module = block("guide/other-methods.md", "python", "class MLkNN")
    (tmp_path / "mlknn.py").write_text(module, "utf-8")
    own = block("figures/field.md", "toml", "mlknn.MLkNN")
    study.write_text(text + own, "utf-8")
    *stored, added = run_study(study, tmp_path / "out").rows
    assert len(own.splitlines()) == 3
    assert stored == rows and added["ranking_loss"] < 0.2
