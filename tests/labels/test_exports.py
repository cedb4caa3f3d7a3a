"""Other spellings of the kinds of file in expected.tsv, with their right values."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from helpers import INPUTS, cli, data_file

from pyweka_ps import BinaryRelevance, PywekaError, PywekaWarning, load_file, load_model
from pyweka_ps.data import features_of
from pyweka_ps.io import csv_text
from pyweka_ps.study import run_study

SHEETS = INPUTS / "sheets"
TAGS = [["heat"], ["water"], ["heat", "water"], [], ["power"], ["heat", "power"]]
NAMES = "heat", "power", "water"


def tags_of(data):
    rows = np.asarray(data.Y)
    return [
        None
        if np.isnan(r).all()
        else [n for n, on in zip(data.label_names, r, strict=True) if on == 1]
        for r in rows
    ]


def sheet(header, cells):
    return csv_text(
        [header, *([f"the fault in room {n} is back", *c] for n, c in enumerate(cells))]
    )


@pytest.mark.parametrize(
    "spell",
    [
        lambda tags: "; ".join(f"{name}-{int(name in tags)}" for name in NAMES),
        lambda tags: "|".join(f"{name}={name in tags}" for name in NAMES),
        lambda tags: ", ".join(f"{name}: {float(name in tags)}" for name in NAMES),
        lambda tags: json.dumps({name: name in tags for name in NAMES}),
        lambda tags: str({name: int(name in tags) for name in NAMES}),
        lambda tags: json.dumps([f"{name}_{int(name in tags)}" for name in NAMES]),
        lambda tags: ";".join(f"{name}:{1 if name in tags else -1}" for name in NAMES),
        lambda tags: json.dumps(dict.fromkeys(tags, True)),
        lambda tags: str({"id": 7, "labels": tags}),
    ],
)
def test_names_with_values_and_a_list_in_an_object(write, spell):
    assert (
        tags_of(load_file(write(sheet(["text", "t"], ([spell(t)] for t in TAGS))), tags="t"))
        == TAGS
    )


def test_a_name_that_an_object_lacks_is_unknown_and_a_numbered_tag_is_a_tag(write):
    cells = [['{"a": 1, "b": 0}'], ['{"b": 1}']]
    np.testing.assert_array_equal(
        load_file(write(sheet(["x", "t"], cells)), tags="t").Y, [[1, 0], [np.nan, 1]]
    )
    cells = [["level-1;tier-0"], ["level-0"], ["tier-1"]]
    assert len(load_file(write(sheet(["x", "t"], cells)), tags="t").label_names) == 4
    with pytest.raises(PywekaError, match=r"line 3.*0\.4, which is a fraction"):
        load_file(write(sheet(["x", "t"], [['{"a": 1}'], ['{"a": 0.4}']])), tags="t")


@pytest.mark.parametrize(
    ("header", "tags"), [(["t", "t"], "T"), (["a", "b"], "a,b"), (["a", "b"], ["a", "b"])]
)
@pytest.mark.parametrize("gap", ["", "NA"])
def test_tags_in_several_columns(write, header, tags, gap):
    cells = [[*row, gap, gap][:2] if row else ["", ""] for row in TAGS]
    data = load_file(write(sheet(["text", *header], cells)), tags=tags)
    assert tags_of(data) == TAGS and data.feature_names == ["text"]


def test_names_with_values_are_read_as_in_training_and_an_odd_cell_is_named(write):
    cells = [["heat-1;water-0"], ["heat-0;water-1"]] * 10
    train, test = (
        write(sheet(["x", "t"], cells)),
        write(sheet(["x", "t"], [["heat-1;water-1"]]), "t.csv"),
    )
    result = cli("evaluate", train, "--test", test, "--tags", "t", "--method", "bm", "--json")
    assert [*json.loads(result.stdout)["per_label"]] == ["heat", "water"]
    with pytest.raises(PywekaError, match="line 22: 'heat-1;water-'"):
        load_file(write(sheet(["x", "t"], [*cells, ["heat-1;water-"]])), tags="t")
    with_null = load_file(
        write(sheet(["x", "t"], [['{"a": 1, "b": null}'], ['{"b": 1}']])), tags="t"
    )
    np.testing.assert_array_equal(with_null.Y, [[1, np.nan], [0, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("key,t\nA,x\nA,y\nB,x\nB,z\nC,y\n", "--merge-by"),
        ("title,t\nA,x\n,y\nB,x\n,z\nC,y\n", "--merge-by"),
        ("x,Labels,Labels.1\n1,a,b\n2,b,\n", "'Labels.1' is read as a feature"),
    ],
)
def test_tags_that_may_go_on_elsewhere_get_a_warning(write, text, message):
    with pytest.warns(PywekaWarning, match=message):
        load_file(write(text), tags=text.split(",")[1].split()[0])


def test_sound_sheets_are_not_doubted(write):
    rows = [["Backlog", "a;b"], *([f"Sprint {n % 9}", "ab"[n % 2]] for n in range(30))]
    assert len(load_file(write(sheet(["x", "sprint", "t"], rows)), tags="t").Y) == 31
    prices = [[price, 1] for price in ("2,50", "3,99", "1,10", "4,50")]
    assert load_file(write(sheet(["x", "price", "a"], prices)), "a").X[2, 1] == 1.1
    for names in (
        ["R, dplyr", "R", "Docs"],
        ["customer service", "service outage", "billing error", "error message"],
    ):
        found = load_file(
            write(sheet(["x", "t"], ([name] for name in names))), tags="t"
        ).label_names
        assert found == sorted({part for name in names for part in name.split(", ")})


def test_a_question_stands_for_its_choices_and_codes_are_ticks(write):
    choices = [
        ["heat" * ("heat" in t), "power" * ("power" in t), "water" * ("water" in t)] for t in TAGS
    ]
    path = write("Why?,Which?,,\n" + sheet(["Open", "A", "B", "C"], choices))
    assert tags_of(load_file(path, tags="Which?", header_rows=2)) == TAGS
    codes = [
        [place + 1 if name in tags else "" for place, name in enumerate(NAMES)] for tags in TAGS
    ]
    assert tags_of(load_file(write(sheet(["x", *NAMES], codes)), -3, blank="no")) == TAGS
    for cells in ([["UK", "free"]] * 2, [["absent", ""], ["", "negative"]]):
        with pytest.raises(PywekaError, match="is not 0 or 1"):
            load_file(write(sheet(["x", "a", "b"], cells)), -2, blank="no")


def test_a_merged_name_spreads_and_a_merged_heading_is_no_tag(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        page = book.add_worksheet()
        page.write(0, 0, "text")
        page.merge_range(0, 1, 0, 3, "Tags")
        page.merge_range(1, 0, 1, 3, "Section A")
        page.write_row(2, 0, ["one", "a", "b", "c"])
    assert tags_of(load_file(tmp_path / "m.xlsx", tags="Tags")) == [[], ["a", "b", "c"]]


def test_a_repeated_name(write):
    path = write(sheet(["text", "n", "n", "a"], [[1, 2, 1], [3, 4, 0]]))
    assert load_file(path, "a").feature_names == ["text", "n", "n (2)"]
    assert load_file(path, "a", ignore="n").feature_names == ["text"]
    with pytest.raises(PywekaError, match="more than one column is named 'n'"):
        load_file(path, "n")


def test_a_row_for_each_tag(write, tmp_path):
    rows = [
        [n, f"the fault in room {n} is back", tag] for n, t in enumerate(TAGS) for tag in t or [""]
    ]
    shuffled = write(
        csv_text([["id", "text", "t"], *sorted(rows, key=lambda row: row[2] == "power")])
    )
    outline = [
        row if row[0] != above[0] else ["", "", row[2]]
        for above, row in zip([[None], *rows], rows, strict=False)
    ]
    assert (
        tags_of(
            load_file(
                write(csv_text([["id", "text", "t"], *outline]), "o.csv"), tags="t", merge_by="id"
            )
        )
        == TAGS
    )
    data = load_file(shuffled, tags="t", merge_by="ID")
    assert [tags_of(data)[row] for row in np.argsort(data.X[:, 0])] == TAGS
    study = {
        "cv": 2,
        "datasets": {
            "d": {"data": str(shuffled), "tags": ["t"], "merge_by": "id", "header_rows": 1}
        },
    }
    assert len(run_study(study | {"methods": {"cm": {}}}, tmp_path / "out").rows) == 2
    rows[3][1] = "another text"
    with pytest.raises(
        PywekaError, match="line 5: 'another text' in column 'text' differs from line 4"
    ):
        load_file(write(csv_text([["id", "text", "t"], *rows])), tags="t", merge_by="id")


def test_choices_with_commas_are_whole_in_training_and_in_testing(write):
    with pytest.warns(PywekaWarning, match="each count as one tag"):
        data = load_file(SHEETS / "choices-with-commas.csv", tags="Trade", ignore="Timestamp")
    assert data.label_names == ["Heating", "Pipes, taps, or drains", "Power"]
    cut = load_file(SHEETS / "choices-with-commas.csv", tags="Trade", tag_separator=",")
    assert len(cut.label_names) == 5
    cells = [["Rock, Paper"], ["Rock, Paper, Wood"], ["Wood"], ["Rock, Paper"]]
    with pytest.warns(PywekaWarning, match="'Rock, Paper' each count as one tag"):
        load_file(write(sheet(["x", "t"], cells)), tags="t")


def test_lists_of_codes_are_not_decimals(write):
    with pytest.warns(PywekaWarning, match="list of codes"):
        data = load_file(SHEETS / "choice-codes-as-feature.csv", tags="tags")
    assert features_of(data).texts(1)[:3] == ["1,3", "2", "1,10"]
    halves = [[mark, 1] for mark in ("1,5", "2,5", "3", "4,5", "5")]
    assert load_file(write(sheet(["x", "mark", "a"], halves)), "a").X[:, 1].tolist() == [
        1.5,
        2.5,
        3,
        4.5,
        5,
    ]


def test_headers_of_several_rows(write):
    top, below = ["text", "Now", "", "Before", "Before"], ["Open", "heat", "water", "heat", "power"]
    path = write("Survey of May\n" + csv_text([top]) + sheet(below, [[1, 0, 0, 1], [0, 1, 1, 0]]))
    data = load_file(path, -4, header_rows=2)
    assert data.label_names == ["Now: heat", "Now: water", "Before: heat", "Before: power"]
    assert data.feature_names == ["text"] and len(data.Y) == 2
    units = write("mass,a\nkg,yes or no\n" + "".join(f"{n},{n % 2}\n" for n in range(8)))
    with pytest.raises(PywekaError, match=r"line 2 looks like more of the header.*--header-rows"):
        load_file(units, "a")
    assert load_file(units, "a", header_rows=2).X[:, 0].tolist() == [*range(8)]


def test_tag_fills_a_sheet_with_two_header_rows_and_repeated_names(write, tmp_path):
    rows = [["a", "b", ";".join(tags) or "[]"] for tags in TAGS * 2] + [["c", "d", ""]]
    path = write("Q1,N,N,Q2\n" + sheet(["What?", "", "", "Which?"], rows))
    cli("tag", path, "--tags", "Q2", "--header-rows", 2, "--ignore", "N", "-o", tmp_path / "o.csv")
    lines = (tmp_path / "o.csv").read_text().splitlines()
    assert lines[:2] == ["Q1,N,N,Q2,Q2_filled_by_model,Q2_confidence,Q2_row_key", "What?,,,Which?"]
    assert lines[-1].split(",")[3] == lines[-1].split(",")[4] != ""


@pytest.mark.parametrize(
    ("on", "off"),
    [
        ("Checked", "Unchecked"),
        ("selected", "Not Selected"),
        ("01", "00"),
        ("1e0", "0,0"),
        ("WAHR", "FALSCH"),
        ("✓", ""),
    ],
)
def test_spellings_of_a_label(write, on, off):
    cells = [[on if name in tags else off for name in NAMES] for tags in TAGS]
    assert tags_of(load_file(write(sheet(["text", *NAMES], cells)), -3, blank="no")) == TAGS


def test_a_typo_is_not_taken_for_a_choices_text(write):
    with pytest.raises(PywekaError, match="'l' in the label column"):
        load_file(write(sheet(["text", "a", "b"], [[0, 1], ["l", 0]])), -2)


def test_merged_cells_in_both_kinds_of_workbook(write, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        page = book.add_worksheet()
        page.merge_range(0, 0, 0, 2, "A title")
        page.write_row(1, 0, ["x", "a", "b"])
        page.write_column(2, 0, [1, 2, 3])
        page.merge_range(2, 1, 3, 1, "yes")
        page.write_column(2, 2, ["no", "yes"])
        page.merge_range(4, 1, 4, 2, "no")

    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    covered, error = "<table:covered-table-cell/>", 'calcext:value-type="error"'
    rows = [
        [cell("x"), cell("a"), cell("b")],
        [cell("1", error), cell("yes", 'table:number-rows-spanned="2"'), cell("no")],
        [cell("2"), covered, cell("yes")],
        [cell("3"), cell("no", 'table:number-columns-spanned="2"'), covered],
    ]
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text", "calcext")
    )
    body = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "m.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    with pytest.warns(PywekaWarning, match="has errors"):
        from_ods = load_file(tmp_path / "m.ods", -2)
    assert (
        load_file(tmp_path / "m.xlsx", -2).Y.tolist()
        == from_ods.Y.tolist()
        == [[1, 0], [1, 1], [0, 0]]
    )


def test_libsvms_empty_rows(write):
    assert load_file(write("0 0:1\n \n1 1:1\n\n \n", "a.svm")).Y.tolist() == [
        [1, 0],
        [0, 0],
        [0, 1],
        [0, 0],
    ]
    assert load_file(write("3 2 2\n0 0:1\n\n1 1:1\n", "b.svm")).Y.tolist() == [
        [1, 0],
        [0, 0],
        [0, 1],
    ]


def test_lines_that_may_be_no_rows_are_named(write):
    with pytest.warns(PywekaWarning, match="Line 2 has only spaces"):
        assert len(load_file(write("0 0:1\n   \n1 1:1\n", "a.svm")).Y) == 3
    with pytest.raises(PywekaError, match="line 2 looks like more of the header"):
        load_file(write("x,t\n-,\n1,a\n2,b\n"), tags="t")


def test_rs_row_names(write):
    assert load_file(SHEETS / "r-row-names.tsv", -3).feature_names == ["text", "age"]
    with pytest.warns(PywekaWarning, match="as R writes it"):
        assert load_file(write("mpg,a\nFiat,21,1\nVolvo,18,0\n"), "a").X.tolist() == [[21], [18]]
    with pytest.raises(PywekaError, match="the row has 3 fields"):
        load_file(write("id,a\n1,1,0\n2,0,1\n"), "a")


def test_delicious_with_its_xml():
    assert load_file(data_file("delicious-test.arff")).Y.shape == (3185, 983)


@pytest.mark.parametrize(
    "cells",
    [
        ["体育/足球", "体育/篮球", "财经/股票", "财经"],
        ["体育/足球", "科技/手机", "足球/科技"],
        ["体育／足球", "体育", "足球"],
    ],
)
def test_chinese_tags_joined_by_a_slash_get_a_warning(write, cells):
    with pytest.warns(PywekaWarning, match="--tag-separator"):
        load_file(write(sheet(["x", "t"], ([cell] for cell in cells))), tags="t")


@pytest.mark.parametrize("zone", ["CET+1", "GMT+1", "AM CET+01:00", "+0100"])
def test_an_offset_after_a_zones_name(write, zone):
    data = load_file(write(f"when,a\n2024-03-04 10:00 {zone},1\n2024-03-04 09:00,0\n"), "a")
    assert data.X[0, 0] == data.X[1, 0]


@pytest.mark.parametrize(
    ("text", "tags", "message"),
    [
        ("a " * 600_000, "a", "past the limit of 1,000,000"),
        ("a", "[" * 100_000, "past the limit of 32,767"),
        ("a", "[" * 9000 + "]" * 9000, "within a list"),
    ],
    ids=["text", "tags", "brackets"],
)
def test_a_huge_cell_is_refused(write, text, tags, message):
    with pytest.raises(PywekaError, match=f"line 2.*{message}"):
        load_file(write(f"text,t\n{text},{tags}\nb,b\n"), tags="t")


def test_a_huge_text_is_refused_in_memory_and_in_arff(write):
    with pytest.raises(PywekaError, match=r"row 2.*past the limit"):
        BinaryRelevance().fit(pd.DataFrame({"x": ["b", "a " * 600_000]}), [[0], [1]])
    with pytest.raises(PywekaError, match=r"row 1.*past the limit"):
        load_file(
            write(
                "@relation r\n@attribute x string\n@attribute a {0,1}\n@data\n"
                + "a" * 1_000_001
                + ",1\n",
                "d.arff",
            ),
            -1,
        )


def test_escape_codes_do_not_reach_the_terminal(write):
    path = write("x,t\x1b[2J\n1,a\x1b]0;b\x07\n2,A\x1b]0;b\x07\n")
    for result in (
        cli("info", path, "--tags", "z", ok=False),
        cli("info", path, "--tags", "t\x1b[2J"),
    ):
        assert "\\x1b[2J" in result.stderr and not {"\x1b", "\x07"} & set(result.output)


def test_a_formula_after_spaces_is_defused():
    assert csv_text([[" =1+1", "\n@A(1)", "＝1", "a=1"]]) == "' =1+1,\"'\n@A(1)\",'＝1,a=1\n"


def test_a_model_with_a_huge_declared_shape_is_damaged(sample, tmp_path):
    BinaryRelevance().fit(sample).save(tmp_path / "m")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**13,)}
    )
    with zipfile.ZipFile(tmp_path / "m") as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        for name in old.namelist():
            new.writestr(name, header.getvalue() if name == "arrays/0" else old.read(name))
    with pytest.raises(PywekaError, match="cut or damaged"):
        load_model(tmp_path / "bad")


def test_rising_codes_in_a_file_of_commas_are_no_decimals_unless_you_say_so(write):
    path = write(sheet(["x", "q", "a"], [[cell, 1] for cell in ("1", "2,11", "3", "4,5", "7")]))
    with pytest.warns(PywekaWarning, match="'2,11' .* list of codes"):
        assert load_file(path, "a").X.header[1].kind == "string"
    assert load_file(path, "a", decimal=",").X[:, 1].tolist() == [1, 2.11, 3, 4.5, 7]
