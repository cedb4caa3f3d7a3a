"""One column of tags, however its cells are written."""

import csv
import io
import json
import warnings

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, strategies as st

from pyweka_ps import PywekaError, PywekaWarning, load_csv, load_file
from pyweka_ps.labels import tag_cells

ROWS = [["bird"], ["bird", "rain"], [], ["rain", "wind"]]
NUMBERS = [[0], [0, 1], [], [1, 12]]


def tags_in(path, cells, **options):
    text = io.StringIO()
    csv.writer(text).writerows([["x", "tags"], *enumerate(cells)])
    path.write_bytes(text.getvalue().encode())
    data = load_csv(path, tags="tags", **options)
    names = np.array(data.label_names)
    return [None if np.isnan(row).any() else names[row == 1].tolist() for row in data.Y]


@pytest.fixture
def read(tmp_path):
    return lambda cells, **options: tags_in(tmp_path / "a.csv", cells, **options)


PRINTERS = {
    "list": str,
    "tuple": lambda row: str(tuple(row)),
    "set": lambda row: str(set(row)),
    "frozenset": lambda row: str(frozenset(row)),
    "JSON": json.dumps,
    "compact JSON": lambda row: json.dumps(row, separators=",:"),
    "indented JSON": lambda row: json.dumps(row, indent=1),
    "NumPy": lambda row: str(np.array(row)),
    "NumPy, wrapped": lambda row: np.array2string(np.array(row), max_line_width=4),
    "NumPy's repr": lambda row: repr(np.array(row, dtype=object)),
    "NumPy's scalars": lambda row: str(list(np.array(row))),
    "floats": lambda row: str(np.array([x if isinstance(x, str) else float(x) for x in row])),
    "R": lambda row: f"c({json.dumps(row)[1:-1]})" if row else "character(0)",
    "unquoted": lambda row: str(row).replace("'", ""),
    "PostgreSQL": lambda row: "{" + ",".join(map(str, row)) + "}",
    "Stack Exchange": lambda row: "".join(f"<{tag}>" for tag in row),
    "bars": lambda row: "".join(f"|{tag}|" for tag in row),
    "lines": lambda row: "\n".join(map(str, row)),
}


@pytest.mark.parametrize("rows", [ROWS, NUMBERS], ids=["names", "numbers"])
@pytest.mark.parametrize("printer", PRINTERS)
def test_lists_as_programs_print_them(read, printer, rows):
    assert read(map(PRINTERS[printer], rows)) == [list(map(str, row)) for row in rows]


@pytest.mark.parametrize("printer", ["list", "JSON", "NumPy", "set"])
def test_awkward_names_in_lists(read, printer):
    rows = [["a, b; c", "it's"], ['say "hi"', "é😀"], ["NA", "[x]", "a\\b"]]
    assert read(map(PRINTERS[printer], rows)) == rows


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (['[{"name": "a"}]'], "JSON objects"),
        (["{'name': 'a', 'kind': 'b'}"], "JSON objects"),
        (['[[0, 4, "PERSON"]]'], "lists within a list"),
        (["[('a', 0.9), ('b', 0.1)]"], "lists within a list"),
        (["['a' 'b' ... 'z']"], "cut short"),
        (["['a', 'b"], "cut short"),
        (["['a', 'b]"], "quotes do not match"),
        (["[1, 0]", "[0, 1]"], "vector"),
        (["[0 0 1]"], "vector"),
        (["[ True False]", "[False  True]"], "vector"),
        (["[0.9, 0.1]", "[0.25, 1e-05]"], "vector"),
        (["1 0 0", "0 1 0"], "vector"),
        (["1;-1", "-1;1"], "vector"),
        (["100", "011"], "vector"),
        (["[1.0, nan, 0.0]", "[0.0, 1.0, 0.0]"], "vector"),
        (["[1, -100, 0]", "[true, false, null]"], "vector"),
    ],
)
def test_what_cannot_be_tags_is_named(read, cells, message):
    with pytest.raises(PywekaError, match=f"line 2: .* in column 'tags' .*{message}"):
        read(cells)


@pytest.mark.parametrize("joiner", [" ", "/", " / ", "+", "::", " & ", " and ", "、", "，", "#"])
def test_another_separator_is_named_and_then_taken(read, joiner):
    cells = [joiner.join(row) for row in ROWS]
    with pytest.warns(PywekaWarning, match="--tag-separator"):
        read(cells)
    assert read(cells, tag_separator=joiner) == ROWS


@pytest.mark.parametrize(
    "cells",
    [
        ["haze primary", "clear primary", "clear primary water", "haze road water"],
        ["#a #b", "#b #c", "#a"],
        ["cs.AI cs.LG", "cs.LG stat.ML", "cs.AI"],
        ["[a b]", "[b c]", "[a]"],
    ],
)
def test_spaces_are_noticed_though_few_tags_stand_alone(read, cells):
    with pytest.warns(PywekaWarning, match="joined by ' '.*--tag-separator"):
        read(cells)


@pytest.mark.parametrize(
    "rows",
    [
        [["deep learning"], ["machine learning"], ["sci-fi"], ["card_lost"], ["card_found"]],
        [["pop", "pop rock"], ["rock"], ["jazz"], ["R&B"], ["hip hop"]],
        [["weather", "weather/rain"], ["weather/wind"]],
        [["[bug]", "[ui]"], ["(1)"], ["c(x)"], ["'til dawn"]],
        [["0"], ["1"], ["0", "1"], ["10"]],
        [["01"], ["10"], ["11"]],
        [["EU", "NA"], ["NA"], ["null", "pointer"], ["null"]],
    ],
)
def test_sound_tags_get_no_warning(read, rows):
    assert read(map(";".join, rows)) == rows


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["{a,b}", "{b,NULL}", "\\N", "c"], [["a", "b"], ["b"], None, ["c"]]),
        (["['a', nan, nan]", '["b", null]', "[None]", "<NA>"], [["a"], ["b"], [], None]),
        (['c("a", NA)', "c(1L, 4L)", "integer(0)"], [["a"], ["1", "4"], []]),
        (["dict_keys(['a', 'b'])", "tensor([3], device='cuda:0')"], [["a", "b"], ["3"]]),
        (["WrappedArray(a, b)", "WrappedArray()"], [["a", "b"], []]),
        (["[NA, EU]", "[NA]"], [["EU", "NA"], ["NA"]]),
    ],
)
def test_gaps_and_rarer_lists(read, cells, expected):
    assert read(cells) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["(a, b)", "c"], "line 2: .* cut inside its brackets"),
        (["drugs (legal, illegal), law", "law"], "'drugs .legal, illegal.' each count"),
        (["3.0", "1;3"], "both '3' and '3.0'"),
        (["['a, b']", "['a']", "['b']"], "joined by ','.*--tag-separator"),
    ],
)
def test_other_doubtful_tags_get_a_warning(read, cells, message):
    with pytest.warns(PywekaWarning, match=message):
        read(cells)


def test_a_given_separator_cuts_the_names_in_lists_too(read):
    assert read(["['a, b']", "['a']"], tag_separator=",") == [["a", "b"], ["a"]]


def test_a_given_separator_leaves_commas_alone(read):
    assert read(["rain, light", "bird"], tag_separator=";") == [["rain, light"], ["bird"]]


def test_a_lone_na_is_unknown_with_a_warning_that_has_a_cure(read):
    with pytest.warns(PywekaWarning, match="line 3: 'NA'.* unknown. If it is a tag, write 'NA;'"):
        assert read(["EU", "NA", "NA"]) == [["EU"], None, None]
    assert read(["EU", "NA;", "NA"]) == [["EU"], ["NA"], ["NA"]]


NAMES = st.text("ab ;,|'\"[]{}()<>\\\né", min_size=1, max_size=4).map(str.strip).filter(bool)


@given(st.lists(NAMES, min_size=2, max_size=4, unique=True))
def test_written_tags_read_back(tmp_path_factory, names):
    names, Y = sorted(names), np.vstack([np.eye(len(names)), np.tri(len(names))])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PywekaWarning)
        read = tags_in(tmp_path_factory.getbasetemp() / "tags.csv", tag_cells(Y, names))
    assert read == [[name for name, on in zip(names, row, strict=True) if on] for row in Y]


CHOICES = "Cards, Cash, or Cheques", "drugs (legal, illegal)", "Refunds", "App"
TICKED = [[0], [1, 2], [2], [0, 3], [3], [0, 1], [1, 3], [2, 3]] * 4


@pytest.mark.parametrize(
    "spell",
    [
        ", ".join,
        ",".join,
        lambda tags: ",".join(f'"{tag}"' if "," in tag else tag for tag in tags),
        lambda tags: ", ".join(f"'{tag}'" if "," in tag else tag for tag in tags),
        lambda tags: ", ".join(f"“{tag}”" if "," in tag else tag for tag in tags),
        lambda tags: ", ".join(tag.replace(",", "\\,") for tag in tags),
        lambda tags: ",".join(tag.replace(",", "&#44;") for tag in tags),
    ],
    ids=["form", "tight", "quotes", "single quotes", "curly quotes", "backslashes", "entities"],
)
def test_choices_that_hold_commas(read, spell):
    rows = [[CHOICES[choice] for choice in row] for row in TICKED]
    assert read(map(spell, rows)) == [*map(sorted, rows)]


@pytest.mark.parametrize(
    "cells",
    [
        ["Python,numpy", "Python,numpy", "Java", "Java"],
        ["Python, numpy", "Python, numpy", "Python", "Java, or else", "or else"],
        ["1, 2", "1, 2", "3", "3"],
        ["ant, bee", "cow", "dog", "dog"],
        ["ant, bee", "bee, ant", "dog", "dog"],
    ],
)
def test_parts_that_nothing_shows_to_be_one_tag_are_cut(read, cells):
    assert read(cells) == [sorted(map(str.strip, cell.split(","))) for cell in cells]


def test_a_part_that_several_choices_may_share_is_named(read, capsys):
    assert read(["Yes, often", "Yes, once", "Never"] * 2)[0] == ["Yes", "often"]
    assert "'Yes' never stands alone" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["R&amp;D;caf&eacute;", "it&#39;s;R&amp;amp;D"], ["R&D", "café", "it's"]),
        (['["R&amp;D"]', '["R&D", "a"]'], ["R&D", "a"]),
        (["law&order;crime", "R&D;crime"], ["R&D", "crime", "law&order"]),
        (['"a;b";c', 'c;"say ""so"""'], ["a;b", "c", 'say "so"']),
    ],
)
def test_entities_and_quotes_beside_semicolons(read, cells, names):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*look like several tags")
        assert sorted({tag for row in read(cells) for tag in row}) == names


@pytest.mark.parametrize(
    ("usual", "rare"),
    [("card", "cards"), ("log-in", "log in"), ("refund", "refnud"), ("late fee", "Late_fees")],
)
def test_near_spellings_get_a_warning(read, usual, rare):
    with pytest.warns(PywekaWarning, match=f"'{rare}' beside '{usual}'"):
        assert read([f"{usual};x"] * 5 + [rare])[-1] == [rare]


@pytest.mark.parametrize("names", [("sad", "bad"), ("tier 1", "tier 2"), ("Ward A", "Ward B")])
def test_names_that_differ_in_a_letter_by_design_get_none(read, names):
    assert read([f"{names[0]};x"] * 5 + [names[1]])[-1] == [names[1]]


def coded_workbook(path, cells):
    with xlsxwriter.Workbook(path) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["x", "tags"])
        for row, (value, form) in enumerate(cells, start=1):
            page.write_row(row, 0, [row, value], book.add_format({"num_format": form}))
    return load_file(path, tags="tags")


def test_codes_are_read_as_a_workbook_shows_them(tmp_path):
    cells = [(1.1, "0.0"), (1.1, "0.00"), (7, "000"), ("1.10;038.9", "@"), (38.9, "General")]
    data = coded_workbook(tmp_path / "a.xlsx", cells)
    assert data.label_names == ["007", "038.9", "1.1", "1.10"]
    assert data.Y.sum(axis=0).tolist() == [1, 2, 1, 2]
    with pytest.raises(PywekaError, match=r"line 3: .* any of the tags '01', '1.0'"):
        coded_workbook(tmp_path / "a.xlsx", [("01;1.0", "@"), (1, "General")])


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [(1203, "00-00", "12-03"), (7, '"C"000', "C007"), (7, "000;@", "007"), (0.1, "0%", "10%")],
)
def test_other_formats_of_a_code(tmp_path, value, form, shown):
    assert coded_workbook(tmp_path / "a.xlsx", [(value, form), (shown, "@")]).label_names == [shown]


@pytest.mark.filterwarnings("ignore:.*look like several tags")
def test_codes_in_the_form_of_dates_are_tags(read):
    assert read(["01.02.03", "04.05.06;01.02.03", "8471.30.01"])[-1] == ["8471.30.01"]


@pytest.mark.parametrize("cell", ["2-Jan", "01/02/2024", "2024-01-02 00:00:00"])
def test_a_code_that_became_a_date_is_refused(read, cell):
    with pytest.raises(PywekaError, match=f"line 4: '{cell}' .* is a date"):
        read(["1", "2,3", cell, "3"])


def test_objects_with_a_name_are_tags_unless_they_say_more(write):
    def read(*cells):
        lines = (json.dumps({"x": n, "t": cell}) for n, cell in enumerate(cells))
        return load_file(write("\n".join(lines), "a.jsonl"), tags="t")

    nested = {"nodes": [{"Name": "a", "id": 1}, {"Name": "b", "id": 2}]}
    assert read([{"name": "b"}], nested, {"name": "a"}).Y.tolist() == [[0, 1], [1, 1], [1, 0]]
    with pytest.raises(PywekaError, match="JSON objects"):
        read([{"name": "a", "value": False}], [{"name": "b", "value": True}])
