"""Programs and pickles of each release keep working. `released.py` recorded what they showed."""

import json
import pickle

import numpy as np
import pytest
import released
from helpers import TESTS, data_file

from pyweka_ps import RAkEL, load_arff

RELEASES = sorted((TESTS / "stored").glob("release-*"))
pytestmark = [
    pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
]


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def unpickled(release, name):
    return pickle.loads((release / f"{name}.pickle").read_bytes())


def test_public_names_keep_their_parameters_and_defaults(release):
    now = released.surface()
    for name, before in recorded(release, "surface").items():
        assert [each for each in now[name] if each in before] == before, name
        by_position = [each for each in before if each[1] != "KEYWORD_ONLY"]
        assert now[name][: len(by_position)] == by_position, name
        assert all(each[2] for each in now[name] if each not in before), name


def test_flags_keep_their_forms_and_defaults(release):
    now, before = released.flags(), recorded(release, "flags")
    assert {flag: now.get(flag) for flag in before} == before


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
@pytest.mark.parametrize("form", ["dense", "sparse", "frame", "flags", "medical"])
def test_a_seed_gives_the_same_bits(release, form):
    if form in ("flags", "medical"):
        data_file(f"{form}.arff")
    assert released.seeded(form) == recorded(release, "seeded")[form]


def test_commands_print_and_write_the_same(release, tmp_path):
    assert released.commands(tmp_path) == recorded(release, "commands")


def test_a_study_has_the_same_rows_and_cells(release, tmp_path):
    now, before = released.study(tmp_path), recorded(release, "study")
    assert now | {"columns": now["columns"][: len(before["columns"])]} == before


def test_pickled_estimators_answer_the_same_and_pickle_again(release):
    for name, expected in recorded(release, "pickles").items():
        estimator = unpickled(release, name)
        assert released.answers_of_pickle(name, estimator) == expected, name
        again = pickle.loads(pickle.dumps(estimator))
        assert released.answers_of_pickle(name, again) == expected, name


def test_other_pickles_open_whole(release):
    search = unpickled(release, "unfitted")
    assert (search.cv, search.estimator.get_params()) == (3, RAkEL(k=4).get_params())
    clean = load_arff(released.CLEAN)
    dense, thin = unpickled(release, "datasets")
    assert dense.X.header == thin.X.header == clean.X.header
    assert dense.statistics() == thin.statistics() == clean.statistics()
    np.testing.assert_array_equal(thin.X.toarray(), clean.X)
    fold = unpickled(release, "fold")
    np.testing.assert_array_equal(fold.model.predict(clean.X), fold.predicted)
    member = unpickled(release, "member")
    assert (member.n_rows, member.labels.tolist()) == (60, [0, 1, 2])
    assert "J48 pruned tree" in str(member.classifier)


@pytest.mark.parametrize("method", ["eps", "rm", "bm"])
def test_an_installed_plugin_gets_the_reply_that_it_reads(release, method):
    """The plugin's jar stays in MEKA's folder when the package is upgraded."""
    assert released.reply_to_plugin(release, method) == recorded(release, "plugin")[method]
