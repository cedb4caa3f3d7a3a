"""Programs and pickles of each release keep working. `released.py` recorded what they showed."""

import json
import pickle

import numpy as np
import pytest
import released
from helpers import TESTS, data_file

from pyweka_ps import RAkEL, load_arff, load_model
from pyweka_ps.encoding import _text

RELEASES = sorted((TESTS / "stored").glob("release-*"))
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def each_recorded(name):
    """Every release that has this recording, with each of its keys."""
    return [
        pytest.param(release, key, id=f"{release.name}-{key}")
        for release in RELEASES
        if (release / f"{name}.json").exists()
        for key in recorded(release, name)
    ]


def unpickled(release, name):
    return pickle.loads((release / f"{name}.pickle").read_bytes())


@every_release
def test_public_names_keep_their_parameters_and_defaults(release):
    now = released.surface()
    for name, before in recorded(release, "surface").items():
        assert [each for each in now[name] if each in before] == before, name
        by_position = [each for each in before if each[1] != "KEYWORD_ONLY"]
        assert now[name][: len(by_position)] == by_position, name
        assert all(each[2] for each in now[name] if each not in before), name


@every_release
def test_flags_keep_their_forms_and_defaults(release):
    now, before = released.flags(), recorded(release, "flags")
    for command in ("train", "evaluate"):  # The changelog has this change of default.
        before[f"pyweka-ps {command} --method"][-1] = None
    for flag in (flag for flag in before if flag.endswith((" --tags", " --labels"))):
        before[flag][1] = True  # And these may now be repeated.
    assert {flag: now.get(flag) for flag in before} == before


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
@pytest.mark.parametrize(("release", "form"), each_recorded("seeded"))
def test_a_seed_gives_the_same_bits(release, form, monkeypatch):
    if release.name == "release-c8de089":  # It leaked the terms of single rows by keeping them.
        monkeypatch.setattr(_text, "_kept_terms", lambda terms, *_: list(range(len(terms))))
    if form in ("flags", "medical"):
        data_file(f"{form}.arff")
    before = recorded(release, "seeded")[form]
    assert released.seeded(form, before) == before


@pytest.mark.filterwarnings("ignore:.* are read as numbers of")
@pytest.mark.parametrize(("release", "form"), each_recorded("cps"))
def test_stored_models_of_cps_answer_the_same(release, form):
    before, path = recorded(release, "cps")[form], release / f"cps-{form}.pyweka"
    if form == "sheet":
        now = released.answers_of_command(path, release / "sheet-new.csv")
        np.testing.assert_allclose(now, before, atol=1e-9)
        return
    models = [load_model(path)] + ([unpickled(release, "cps-texts")] if form == "texts" else [])
    for model in models:
        for name, now in released.answers_of_cps(model, released.cps_rows(form)[1]).items():
            np.testing.assert_allclose(now, before[name], atol=1e-9)


@every_release
def test_commands_print_and_write_the_same(release, tmp_path):
    assert released.commands(tmp_path) == recorded(release, "commands")


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
@pytest.mark.parametrize("release", [each for each in RELEASES if [*each.glob("readings.json")]])
def test_sheets_are_read_as_the_same_values(release, tmp_path):
    before = recorded(release, "readings")
    assert released.readings(tmp_path, before) == before


@every_release
@pytest.mark.usefixtures("weka_of_stored_studies")
def test_a_study_has_the_same_rows_and_cells(release, tmp_path):
    now, before = released.study(tmp_path), recorded(release, "study")
    assert now | {"columns": now["columns"][: len(before["columns"])]} == before


@every_release
def test_pickled_estimators_answer_the_same_and_pickle_again(release):
    for name, expected in recorded(release, "pickles").items():
        estimator = unpickled(release, name)
        assert released.answers_of_pickle(name, estimator) == expected, name
        again = pickle.loads(pickle.dumps(estimator))
        assert released.answers_of_pickle(name, again) == expected, name


@every_release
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
