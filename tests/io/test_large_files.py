"""The quick ways through a long file give what the careful way gives."""

import re
import warnings

import pytest
from helpers import cli, python
from hypothesis import given, settings, strategies as st

from pyweka_ps import PywekaError, load_csv
from pyweka_ps.columns import _parsed_cells
from pyweka_ps.data.loading import _streaming
from pyweka_ps.io.formats import _csv

N_ROWS = 1300
COLUMNS = {
    "fraction": lambda row: f"{row / 7:.4f}",
    "whole": lambda row: str(row % 91 - 9),
    "thousandths": lambda row: f"{row % 9 + 1}.{row % 900 + 100}",
    "exponent": lambda row: f" {row}e-3",
    "gaps": lambda row: ["", "NA", "2.5"][row % 3],
    "word": lambda row: ["red", "e", "so so"][row % 3],
    "quoted": lambda row: ['"a, b; c."', '"say ""so"""', '"7"'][row % 3],
    "day": lambda row: f"2024-01-{row % 28 + 1:02}",
    "bare comma": lambda row: f"{row},25",
    "comma": lambda row: f'"{row},5"',
}
ODD_CELLS = [
    "",
    "?",
    "nan",
    "inf",
    "1e999",
    "-",
    "1_0",
    "0x1",
    "٣",
    "1,5",
    "1.5",
    "5 kg",
    '5"',
    "\n",
]
ODD_CELLS += ['"2"', '"2\n3"', "true", "-1", "2", "1 000", "#1", "\xa07"]


def outcome(path, **options):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            data = load_csv(path, **options)
            found = data.X.header, data.X.tobytes(), data.Y.header, data.Y.tobytes()
        except PywekaError as fault:
            found = str(fault)
    return found, {str(each.message) for each in said}


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=4, unique=True),
    st.sampled_from(",;\t"),
    st.lists(
        st.tuples(st.sampled_from([0, 700, -1]), st.integers(0, 4), st.sampled_from(ODD_CELLS)),
        max_size=1,
    ),
    st.sampled_from(
        ["", "title", "index", "no header", "blank line", "blank cells", "decimal comma"]
    ),
)
@pytest.mark.slow
def test_whole_columns_are_read_as_their_cells_are(tmp_path_factory, kinds, separator, odd, form):
    rows = [[str(row % 2), *(COLUMNS[kind](row) for kind in kinds)] for row in range(N_ROWS)]
    for row, column, cell in odd:
        rows[row][column % len(rows[row])] = cell
    rows = [["on", *kinds]] * (form != "no header") + rows
    if form == "index":
        rows = [[str(number or ""), *row] for number, row in enumerate(rows)]
    lines = ["Sales"] * (form == "title") + [separator.join(row) for row in rows]
    lines[900:900] = [""] * (form == "blank line")
    lines[900:900] = [separator * len(kinds)] * (form == "blank cells")
    path = tmp_path_factory.getbasetemp() / "long.csv"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    options = {"labels": 1, "header": form != "no header"}
    options |= {"decimal": ","} if form == "decimal comma" else {}
    quick = outcome(path, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_csv, "_numbers", lambda cells: None)
        patch.setattr(_parsed_cells, "as_numbers", lambda cells: cells)
        assert quick == outcome(path, **options)


def test_arrow_converts_a_long_column_of_numbers(write, monkeypatch):
    def short_columns_only(cells, parsed=_parsed_cells._parsed):
        assert len(cells) < N_ROWS
        return parsed(cells)

    monkeypatch.setattr(_parsed_cells, "_parsed", short_columns_only)
    rows = "".join(f'{row},{row}.5,"a,b"\n' for row in range(N_ROWS))
    data = load_csv(write('"id","x","tags"\n' + rows), tags="tags")
    assert (data.X[-1].tolist(), data.Y.sum()) == ([N_ROWS - 1, N_ROWS - 0.5], 2 * N_ROWS)


class TestPredictingInParts:
    @pytest.fixture
    def predicted(self, write, tmp_path, monkeypatch):
        rows = "".join(
            f"0{n}/02/2024,{n}.5,{'ab'[n % 2]} word,{'ab'[n % 2]}\n" for n in range(1, 9)
        )
        train = write("day,x,text,tags\n13/02/2024,1,a,a\n" + rows, "train.csv")
        cli("train", train, "--tags", "tags", "--method", "bm", "-o", tmp_path / "m")

        def predict(path, size, *options, ok=True):
            monkeypatch.setattr(_streaming, "_PART_CHARACTERS", size)
            return cli("predict", tmp_path / "m", path, "--keep", "id", *options, ok=ok)

        return predict

    def rows(self, count=60):
        texts = "a word", '"b, ""word""\nb"', '5" b'
        return [f"00{n},14/02/2024,{n}.5,{texts[n % 3]}" for n in range(count)]

    @pytest.mark.parametrize("ending", ["csv", "arff"])
    def test_gives_what_the_whole_gives(self, ending, predicted, write, tmp_path):
        text = "\ufeffNew rows\r\n\r\nid,day,x,text\r\n" + "\r\n\r\n".join(self.rows()) + "\n" * 999
        whole, parts = tmp_path / f"whole.{ending}", tmp_path / f"parts.{ending}"
        predicted(write(text), 1 << 20, "-o", whole, "--scores")
        predicted(write(text), 150, "-o", parts, "--scores")
        assert parts.read_text() == whole.read_text() and "0059" in whole.read_text()

    def test_of_arff(self, predicted, write):
        types = {"id": "numeric", "day": "date yyyy-MM-dd", "x": "real", "text": "string"}
        header = "@relation r\n" + "".join(f"@attribute {k} {v}\n" for k, v in types.items())
        text = (
            header + "@data\n" + "".join(f"00{n},2024-02-01,1,{'ab'[n % 2]}\n" for n in range(60))
        )
        path = write(text + "% The end\n" * 50, "d.arff")
        assert predicted(path, 200).stdout == predicted(path, 1 << 20).stdout
        assert "line 67" in predicted(write(text + "1,2\n", "d.arff"), 200, ok=False).stderr

    def test_a_late_fault_is_placed_and_leaves_no_file(self, predicted, write):
        path = write("\n".join(["id,day,x,text", *self.rows(), "1,14/02/2024,(12),a"]))
        said = predicted(path, 150, "-o", path.with_name("out.csv"), ok=False).stderr
        assert "line 82: '(12)'" in said
        assert sorted(each.name for each in path.parent.iterdir()) == ["data.csv", "m", "train.csv"]

    @pytest.mark.parametrize(
        ("early", "late", "is_read"),
        [
            ("1;01/02/2024;1;a", "1;02/14/2024;1;a", False),
            ("1;14/02/2024;1.250;a", "1;14/02/2024;9,5;a", False),
            ("1;14/02/2024;1;a", "1;14/02/2024;9,5;a", True),
            ("1;14/02/2024;2 kg;a", "1;14/02/2024;2 lb;a", False),
            ("1;14/02/2024;1;a", "'a b';14/02/2024;1;a", True),
            ("1;14/02/2024;1;a", '"";"";"";""', True),
        ],
    )
    def test_what_only_late_rows_tell_holds_for_all(self, early, late, is_read, predicted, write):
        path = write("\n".join(["id;day;x;text", *[early] * 40, *[late] * 40]))
        parts, whole = (predicted(path, n, "--scores", ok=is_read) for n in (150, 1 << 20))
        assert parts.output == whole.output

    def test_a_column_that_is_empty_in_a_part_keeps_its_place(self, write, tmp_path, monkeypatch):
        options = "--no-header", "--labels", 1
        cli("train", write("0,1,5\n1,9,5\n" * 5), *options, "--method", "bm", "-o", tmp_path / "m")
        monkeypatch.setattr(_streaming, "_PART_CHARACTERS", 50)
        printed = cli("predict", tmp_path / "m", write("0,9,5\n" + "0,9,\n" * 99), "--no-header")
        assert printed.stdout.split() == ["1"] * 101


def test_a_header_of_numbers_is_not_repeated_unseen(write):
    half = "0,1,tags\n" + "1.5,2,a\n" * 700
    with pytest.raises(PywekaError, match="line 702: the header is repeated"):
        load_csv(write(half + half), tags="tags")


def test_many_tags_take_two_bytes_each_and_count_right(write):
    data = load_csv(write("x,tags\n" + "".join(f"1,all;t{n}\n" for n in range(3200))), tags="tags")
    assert (data.Y.itemsize, (data.Y.T[:1] @ data.Y[:, :1]).item()) == (2, 3200)
    facts = data.statistics()
    assert (facts["cardinality"], facts["distinct_sets"], facts["label_counts"][0]) == (
        2,
        3200,
        3200,
    )


def test_predict_needs_no_scikit_learn(tmp_path):
    cli("train", "sample", "--method", "ps", "-o", tmp_path / "m")
    code = """
    import sys
    from pyweka_ps.cli import main
    main(["predict", sys.argv[1], "sample"], standalone_mode=False)
    print(sorted(sys.modules))
    """
    printed = python(code, tmp_path / "m").stdout
    assert len(printed.splitlines()) == 402 and not re.search("'(sklearn|scipy.stats)'", printed)


@pytest.mark.parametrize("start", ["", "A title\n"])
def test_a_file_of_several_blocks_gives_its_every_cell(write, start):
    rows = [f'{n},"row {n} of {"many " * 50}\nlines",{"ab"[n % 2]}\n' for n in range(12_000)]
    data = load_csv(write(start + "x,text,tags\n" + "".join(rows)), tags="tags")
    assert data.X[:, 0].tolist() == [*range(12_000)] and data.Y[:, 1].tolist() == [0, 1] * 6000
    assert data.to_frame()["text"].iloc[-1] == f"row 11999 of {'many ' * 50}\nlines"
