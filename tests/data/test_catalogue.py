import numpy as np
import pytest
from helpers import data_file, real
from servers import serving

from pyweka_ps import Dataset, PywekaError, load_dataset
from pyweka_ps.data import is_catalogue_set
from pyweka_ps.data.loading._catalogue import NAMES


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("scene", (2407, 294, 6, 1.0740, 0.0062)),
        ("yeast", (2417, 103, 14, 4.2371, 0.0819)),
        ("medical", (978, 1449, 45, 1.2454, 0.0961)),
        ("enron", (1702, 1001, 53, 3.3784, 0.4424)),
        ("reuters", (6000, 500, 103, 1.4622, 0.1352)),
        ("corel5k", (5000, 499, 374, 3.5220, 0.6350)),
        ("flags", (194, 19, 7, 3.3918, 0.2784)),
        ("birds-train", (322, 260, 19, 1.0590, 0.2764)),
        ("genbase-test", (199, 1186, 27, 1.2312, 0.1055)),
        ("cal500", (502, 68, 174, 26.0438, 1.0)),
    ],
)
def test_statistics(name, expected):
    facts = real(name).statistics()
    keys = "rows", "features", "labels", "cardinality", "distinct_proportion"
    assert tuple(round(facts[key], 4) for key in keys) == expected


@pytest.fixture
def music(monkeypatch, tmp_path):
    content = data_file("Music.arff").read_bytes()
    monkeypatch.delenv("PYWEKA_PS_DATA")
    monkeypatch.setenv("PYWEKA_PS_CACHE", str(tmp_path))
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # Between tries.
    return content


def test_a_set_is_downloaded_once(music, monkeypatch):
    with serving(lambda path: music) as (address, asked):
        monkeypatch.setenv("PYWEKA_PS_MIRROR", address)
        assert [len(load_dataset("Music").Y) for _ in range(2)] == [592, 592]
    assert len(asked) == 1
    assert asked[0].startswith("/Waikato/meka/f9ffe231")


def test_a_bad_download_leaves_no_cache_and_offline_says_what_to_do(music, monkeypatch, tmp_path):
    with serving(lambda path: music[:-1]) as (address, _):
        monkeypatch.setenv("PYWEKA_PS_MIRROR", address)
        with pytest.raises(PywekaError, match="SHA-256 differs"):
            load_dataset("music")
    assert not list((tmp_path / "data").iterdir())
    with pytest.raises(PywekaError, match=f"Music.arff.*{address}/Waikato.*put it in {tmp_path}"):
        load_dataset("music")


def test_a_busy_server_is_asked_again_and_its_status_is_told(music, monkeypatch, tmp_path):
    answers = [503] * 4 + [music]
    with serving(lambda path: answers.pop(0)) as (address, _):
        monkeypatch.setenv("PYWEKA_PS_MIRROR", address)
        with pytest.raises(PywekaError, match="503 Service Unavailable"):
            load_dataset("music")
        assert len(load_dataset("music").Y) == 592
    (tmp_path / "usual").touch()
    assert (tmp_path / "data" / "Music.arff").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_mirror_needs_its_scheme(music, monkeypatch):
    monkeypatch.setenv("PYWEKA_PS_MIRROR", "127.0.0.1:1")
    with pytest.raises(PywekaError, match="is no web address"):
        load_dataset("music")


def test_a_changed_local_file_is_refused(monkeypatch, tmp_path):
    (tmp_path / "Music.arff").write_text("something else")
    monkeypatch.setenv("PYWEKA_PS_DATA", str(tmp_path))
    with pytest.raises(PywekaError, match="not the catalogue's file"):
        load_dataset("music")


def test_an_unknown_name():
    with pytest.raises(PywekaError, match="Did you mean 'yeast'"):
        load_dataset("yaest")


@pytest.mark.parametrize("name", NAMES)
def test_each_set_is_known_by_its_content(name):
    data = real(name)
    assert is_catalogue_set(data)
    assert not is_catalogue_set(data.take(np.arange(len(data.Y)) // 2))


@pytest.mark.parametrize(
    ("name", "published"),
    [("yeast", (0.303, 7.197, 53.412, 0.104)), ("enron", (0.064, 73.953, 913, 0.303))],
)
def test_the_imbalance_is_that_which_mldrs_authors_publish(name, published):
    facts = real(name).statistics()
    found = [facts[key] for key in ("density", "mean_ir", "max_ir", "scumble")]
    assert found == pytest.approx(published, abs=0.001)


def test_a_label_that_never_occurs_has_no_imbalance_ratio():
    Y = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 0, 0]])
    facts = Dataset("d", np.eye(5), Y).statistics()
    assert (facts["mean_ir"], facts["max_ir"]) == (2.5, 4)
    assert facts["scumble"] == pytest.approx((1 - 2 / 2.5) / 5)
