"""Opening files, and turning their bytes into text."""

import pickle

import pytest
from hypothesis import given, settings, strategies as st

from pyweka_ps import PywekaError, PywekaWarning, load_arff, load_csv, load_model
from pyweka_ps.io import read_text
from pyweka_ps.study import run_study

WESTERN = ["café", "Straße", "€5", "niño", "ÅÄÖ", "œuf", "—", "“q”", "½ ±3", "µm °C", "1", "2.5"]
WORLD = [*WESTERN, "日本語", "Привет", "😀😀", "☃→★", "עברית", "ไทย", "e\u0301", "\u200b", "\x07"]


def sheets(words):
    rows = st.lists(st.lists(st.sampled_from(words), min_size=1, max_size=5), min_size=1)
    return st.builds(
        lambda rows, mark, times: "".join(mark.join(row) + "\n" for row in rows) * times,
        *(rows, st.sampled_from(",;\t"), st.sampled_from([1, 300])),
    )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "data.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@settings(max_examples=60)
@given(text=sheets(WORLD))
def test_unicode_is_read_right_and_in_silence(encoding, text, path):
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@settings(max_examples=10)
@given(text=sheets(WORLD))
def test_utf_16_with_no_mark_must_be_named(encoding, text, path):
    path.write_bytes(text.encode(encoding))
    with pytest.raises((PywekaError, PywekaWarning), match="--encoding"):
        read_text(path)
    assert read_text(path, encoding) == text


@given(text=sheets(WESTERN))
def test_windows_text_is_read_right_with_a_warning(text, path):
    path.write_bytes(f"é\n{text}".encode("cp1252"))
    with pytest.warns(PywekaWarning, match="data.csv is not Unicode.* Windows-1252"):
        assert read_text(path) == f"é\n{text}"


@pytest.mark.parametrize(("stray", "name"), [(b"\xa0", "Windows-1252"), (b"\x81", "")])
@pytest.mark.parametrize("rows", [1, 300_000])
def test_one_stray_byte_is_not_silent(stray, name, rows, path):
    path.write_bytes("café,x\n".encode() + b"1,2\n" * rows + b"0,3" + stray + b"\n")
    with pytest.warns(PywekaWarning, match=f"read as {name}.*UTF-8"):
        assert read_text(path).startswith("cafÃ©" if name else "caf")


@pytest.mark.parametrize(
    "read", [load_arff, load_csv, load_model, lambda path: run_study(path, path.with_name("out"))]
)
@pytest.mark.parametrize(
    ("name", "usual"),
    [("absent", FileNotFoundError), ("folder", IsADirectoryError), ("file/x", NotADirectoryError)],
)
def test_a_file_that_cannot_be_opened_is_both_errors(read, name, usual, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(PywekaError, match=f"^{tmp_path / name}: .*\\. (Check|Name)") as caught:
        read(tmp_path / name)
    again = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(again, usual)
    assert (again.filename, str(again)) == (str(tmp_path / name), str(caught.value))
