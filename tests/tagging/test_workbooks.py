"""A workbook comes back whole, and no sort turns a model's guess into a person's tag."""

import json
import random
import shutil
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from helpers import INPUTS, cli, process, require
from lxml import etree
from samples import tickets

from pyweka_ps import PywekaWarning, fill_tags, load_file

FOLDER = INPUTS / "tagging"
NAMES = [
    *("filter", "formula-counts-tags", "formula-from-tags", "formula-shows-nothing"),
    *("merged-blank-tags", "merged-header", "table-beside-list", "table-beside-note"),
]
ADDED = ["tags_filled_by_model", "tags_confidence", "tags_row_key"]
AS_AT_FIRST = "Learned from 32 tagged rows, and filled 8."
LEARNED_FROM_TEXT = "The columns that it learned from: 'text'."


def tag(source, output, *options, ok=True):
    return cli("tag", source, "--tags", "tags", "-o", output, *options, ok=ok)


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    for name in NAMES:
        assert AS_AT_FIRST in tag(FOLDER / f"{name}.xlsx", folder / f"{name}.xlsx").stdout
    return folder


@pytest.fixture(scope="module")
def saved(tagged, tmp_path_factory):
    """The outputs, as LibreOffice saves them after opening them."""
    require(shutil.which("soffice"), "needs LibreOffice")
    folder = tmp_path_factory.mktemp("saved")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    options = "--headless", "--convert-to", "xlsx", "--outdir", folder
    process("soffice", profile, *options, *tagged.glob("*.xlsx"))
    return folder


def page_of(path, name="Data", **options):
    return openpyxl.load_workbook(path, **options)[name]


def people(path, **options):
    """By text, the tags that count as a person's."""
    with pytest.warns(PywekaWarning, match="A model filled"):
        frame = load_file(path, tags="tags", **options).to_frame().dropna()
    return sorted(frame.drop(columns="id", errors="ignore").to_numpy().tolist())


def shuffle(path, output, columns, last_row=41, seed=0):
    page = page_of(path)
    cells = page[f"{columns[0]}2:{columns[-1]}{last_row}"]
    values = [[cell.value for cell in row] for row in cells]
    random.Random(seed).shuffle(values)
    for row, own in zip(cells, values, strict=True):
        for cell, value in zip(row, own, strict=True):
            cell.value = value
    page.parent.save(output)
    return output


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("folder", ["tagged", "saved"])
def test_a_second_run_learns_from_the_same_rows(name, folder, request, tmp_path):
    path = request.getfixturevalue(folder) / f"{name}.xlsx"
    assert set(ADDED) <= {cell.value for cell in page_of(path)[1]}
    result = tag(path, tmp_path / "again.xlsx", "--ignore", "id")
    assert AS_AT_FIRST in result.stdout and LEARNED_FROM_TEXT in result.stdout
    assert "Warning" not in result.stderr


def test_libreoffice_shows_new_values_and_keeps_all_else(saved):
    assert page_of(saved / "formula-counts-tags.xlsx", "Summary", data_only=True)["B1"].value == 0
    flags = page_of(saved / "formula-from-tags.xlsx", data_only=True)["C2:D41"]
    assert all(flag.value == ("card" in tags.value) for tags, flag in flags)
    assert page_of(saved / "filter.xlsx").auto_filter.ref == "A1:F41"
    assert page_of(saved / "table-beside-note.xlsx")["F4"].value == "check the May rows"
    formulas = page_of(saved / "formula-shows-nothing.xlsx")["D2:D41"]
    assert all(cell.value.startswith("=IF(LEN(") for (cell,) in formulas)
    assert all(cell.value for (cell,) in page_of(saved / "merged-blank-tags.xlsx")["C34:C41"])


def test_only_formulas_that_depend_on_the_tags_lose_their_values(tmp_path):
    stale = [
        *("=COUNTA(Data!C:C)", "=COUNTA('Data'!$B$2:$D$9)", "=COUNTA(Table1[tags])"),
        *("=COUNTA(Tagged)", "=A1+1", "=ROWS(Table1[])", "=C2*2"),
    ]
    steady = ["=COUNTA(Data!B:B)", "=COUNTA(Table1[text])", '=LEN("Data!C40")', "=LOG10(100)+C40"]
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        page, sums = book.add_worksheet("Data"), book.add_worksheet("Sums")
        rows = [[n, text, ";".join(t) if int(n) < 40 else None] for n, text, t in tickets()]
        names = [{"header": name} for name in ("id", "text", "tags")]
        page.add_table(0, 0, len(rows), 2, {"columns": names, "data": rows})
        book.define_name("Tagged", "=Data!$C$2:$C$61")
        for row, formula in enumerate(stale):
            sums.write_formula(row, 0, formula, None, 7)
        sums.write_array_formula("C1:C2", "{=COUNTIF(Data!C2:C61,B1:B2)}", None, 7)
        for row, formula in enumerate(steady):
            sums.write_formula(row, 4, formula, None, 7)
    with zipfile.ZipFile(tmp_path / "in.xlsx") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")
    tag(zipped(tmp_path / "in.xlsx", parts), tmp_path / "out.xlsx")
    sums = page_of(tmp_path / "out.xlsx", "Sums", data_only=True)
    assert [cell.value for cell in sums["A"]] == [None] * len(stale)
    assert [cell.value for cell in sums["E"][: len(steady)]] == [7] * len(steady)
    assert sums.parent.calculation.fullCalcOnLoad


@pytest.mark.parametrize("columns", ["AC", "BC", "AH", "DH"])
@pytest.mark.parametrize("name", ["filter", "table-beside-list"])
@pytest.mark.parametrize("last_row", [41, 44])
def test_no_sort_makes_a_guess_a_persons_tag(tagged, tmp_path, name, columns, last_row):
    first = tagged / f"{name}.xlsx"
    path = shuffle(first, tmp_path / "sorted.xlsx", columns, last_row if "A" in columns else 41)
    assert people(path) == people(first)
    if columns == "AC":
        assert AS_AT_FIRST in tag(path, tmp_path / "again.xlsx").stdout
        assert people(tmp_path / "again.xlsx") == people(first)


@pytest.mark.parametrize("columns", ["AD", "DE", "CF", "AB", "EF"])
def test_a_sort_that_parts_a_record_from_its_key_or_tags_from_their_text(tagged, tmp_path, columns):
    path = shuffle(tagged / "filter.xlsx", tmp_path / "sorted.xlsx", columns)
    assert "sort all columns together" in cli("info", path, "--tags", "tags", ok=False).stderr


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [("B5", "another text", "fits no single row"), ("G2", "x", "has marks")],
)
def test_a_sort_that_cannot_be_undone_is_refused(tagged, tmp_path, cell, value, message):
    page = page_of(shuffle(tagged / "filter.xlsx", tmp_path / "sorted.xlsx", "AC"))
    page["G1"], page[cell] = "tags_checked", value
    page.parent.save(tmp_path / "sorted.xlsx")
    assert message in tag(tmp_path / "sorted.xlsx", tmp_path / "out.xlsx", ok=False).stderr


def test_a_csv_file_may_be_sorted_in_part_and_corrected(tmp_path):
    tag(FOLDER / "filter.xlsx", tmp_path / "first.csv")
    frame = pd.read_csv(tmp_path / "first.csv")
    frame.loc[39, "tags"] = "corrected"
    frame.to_csv(tmp_path / "corrected.csv", index=False)
    frame.iloc[:, :3] = frame.iloc[::-1, :3].to_numpy()
    frame.rename(columns={"text": "message"}).to_csv(tmp_path / "sorted.csv", index=False)
    assert people(tmp_path / "sorted.csv") == people(tmp_path / "corrected.csv")
    assert len(people(tmp_path / "sorted.csv")) == 33


def test_edits_and_new_rows_leave_the_records_in_place(tagged, tmp_path):
    page = page_of(tagged / "filter.xlsx")
    page["B41"], page["B2"] = "a text that was typed again", "and another"
    page.append(["T040", "a new row about my card", "card"])
    page.delete_rows(5)
    page.parent.save(tmp_path / "edited.xlsx")
    assert AS_AT_FIRST in tag(tmp_path / "edited.xlsx", tmp_path / "out.xlsx").stdout


def test_a_guess_that_is_merged_over_other_rows_stays_a_guess(tagged, tmp_path):
    page = page_of(tagged / "filter.xlsx")
    page.merge_cells("C35:C41")
    page.parent.save(tmp_path / "merged.xlsx")
    assert people(tmp_path / "merged.xlsx") == people(tagged / "filter.xlsx")


def test_a_persons_merged_tag_goes_to_each_row_of_a_csv_file(tmp_path):
    page = page_of(FOLDER / "filter.xlsx")
    page.merge_cells("C2:C4")
    page.parent.save(tmp_path / "merged.xlsx")
    tag(tmp_path / "merged.xlsx", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["tags"][:3].tolist() == ["card"] * 3


def test_a_far_cell_on_another_sheet_is_no_obstacle(tmp_path):
    book = openpyxl.load_workbook(FOLDER / "filter.xlsx")
    book.create_sheet("Far")["A1"] = book["Far"]["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    assert AS_AT_FIRST in tag(tmp_path / "far.xlsx", tmp_path / "out.xlsx").stdout
    assert page_of(tmp_path / "out.xlsx", "Far")["XFD1048576"].value == "x"


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def test_a_workbook_with_macros_comes_back_whole(tmp_path):
    (tmp_path / "macros.bin").write_bytes(b"The macros.")
    with xlsxwriter.Workbook(source := tmp_path / "in.xlsm") as book:
        book.add_vba_project(tmp_path / "macros.bin")
        page = book.add_worksheet("Data")
        for number, row in enumerate(page_of(FOLDER / "filter.xlsx").values):
            page.write_row(number, 0, row)
        book.add_worksheet("Notes").write(0, 0, "kept")
    tag(source, tmp_path / "out.xlsm")
    old, new = parts_of(source), parts_of(tmp_path / "out.xlsm")
    assert [name for name in old if old[name] != new[name]] == ["xl/worksheets/sheet1.xml"]
    assert "end the output's name in .xlsm" in tag(source, tmp_path / "out.xlsx").stderr
    plain = parts_of(tmp_path / "out.xlsx")
    assert not any(word in b"".join(plain.values()) for word in (b"vbaProject", b"macroEnabled"))
    assert page_of(tmp_path / "out.xlsx", "Notes")["A1"].value == "kept"
    assert "only read" in tag(FOLDER / "filter.xlsx", tmp_path / "no.xlsm", ok=False).stderr


def test_a_querys_table_gets_a_field_for_each_added_column(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        names, *rows = page_of(FOLDER / "filter.xlsx").values
        columns = [{"header": name} for name in names]
        book.add_worksheet("Data").add_table("A1:C41", {"columns": columns, "data": rows})
    parts, standard = parts_of(tmp_path / "in.xlsx"), "http://schemas.openxmlformats.org"
    fields = "".join(f'<queryTableField id="{n}" tableColumnId="{n}"/>' for n in (1, 2, 3))
    parts["xl/queryTables/q.xml"] = (
        f'<queryTable xmlns="{standard}/spreadsheetml/2006/main"><queryTableRefresh nextId="7">'
        f'<queryTableFields count="3">{fields}</queryTableFields></queryTableRefresh></queryTable>'
    )
    parts["xl/tables/_rels/table1.xml.rels"] = (
        f'<Relationships xmlns="{standard}/package/2006/relationships"><Relationship Id="a" '
        f'Type="{standard}/officeDocument/2006/relationships/queryTable" '
        'Target="../queryTables/q.xml"/></Relationships>'
    )
    tag(zipped(tmp_path / "in.xlsx", parts), tmp_path / "out.xlsx")
    parts = parts_of(tmp_path / "out.xlsx")
    (refresh,) = etree.fromstring(parts["xl/queryTables/q.xml"])
    columns = etree.fromstring(parts["xl/tables/table1.xml"]).find("{*}tableColumns")[3:]
    assert dict(refresh.attrib) == {"nextId": "10", "unboundColumnsRight": "3"}
    assert [dict(field.attrib) for field in refresh[0][3:]] == [
        {"id": column.get("queryTableFieldId"), "dataBound": "0", "tableColumnId": column.get("id")}
        for column in columns
    ]
    assert [column.get("name") for column in columns] == ADDED and refresh[0].get("count") == "6"


def known_rows(path, **options):
    with pytest.warns(PywekaWarning, match="A model filled"):
        data = load_file(path, **options)
    return np.flatnonzero(~np.isnan(data.Y).all(axis=1)).tolist()


@pytest.mark.parametrize("options", [{"tags": "tags"}, {"labels": "a,b"}], ids=["tags", "labels"])
def test_rows_with_few_values_are_told_apart_by_their_ids(tmp_path, options):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": [f"R{n}" for n in range(60)], "site": ["north", "south"] * 30})
    is_a = (random.random(60) < 0.8) == (frame["site"] == "north")
    given = {"tags": np.where(is_a, "a", "b")} if "tags" in options else {"a": is_a, "b": ~is_a}
    frame = frame.join(pd.DataFrame(given)[:40]).sort_values("site", kind="stable")
    filled = fill_tags(frame, **options, ignore="id", verbose=False).reset_index(drop=True)
    own = filled[frame.columns].sort_values(["site", "id"], ascending=[True, False])
    filled[frame.columns] = own.reset_index(drop=True)
    filled.to_csv(tmp_path / "sorted.csv", index=False)
    ids = filled["id"][known_rows(tmp_path / "sorted.csv", **options)]
    assert sorted(ids) == sorted(f"R{n}" for n in range(40))


@pytest.mark.parametrize("kind", [set, tuple, np.array])
def test_lists_that_pandas_has_saved_as_text_stay_guesses(tmp_path, kind):
    rows = [(text, kind(tags) if n < 40 else None) for n, (_, text, tags) in enumerate(tickets())]
    filled = fill_tags(pd.DataFrame(rows, columns=["text", "tags"]), "tags", verbose=False)
    filled.to_csv(tmp_path / "saved.csv", index=False)
    assert known_rows(tmp_path / "saved.csv", tags="tags") == [*range(40)]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_objects_with_a_name_can_be_checked_in_a_spreadsheet(write, tmp_path, ending):
    rows = [
        {"text": text, "tags": [{"id": 1, "name": name} for name in tags] if n < 40 else None}
        for n, (_, text, tags) in enumerate(tickets())
    ]
    tag(write("\n".join(map(json.dumps, rows)), "in.jsonl"), tmp_path / f"out.{ending}")
    assert known_rows(tmp_path / f"out.{ending}", tags="tags") == [*range(40)]


def test_a_row_may_be_deleted_from_the_table_alone(tagged, tmp_path):
    page = page_of(tagged / "table-beside-list.xlsx")
    page.move_range("A6:C41", rows=-1)
    page.parent.save(tmp_path / "less.xlsx")
    result = tag(tmp_path / "less.xlsx", tmp_path / "out.xlsx")
    assert "Learned from 31 tagged rows, and filled 8." in result.stdout


def test_a_guess_that_lies_under_a_persons_merged_tag_keeps_its_record(tagged, tmp_path):
    parts = parts_of(tagged / "filter.xlsx")
    name, merged = (
        "xl/worksheets/sheet1.xml",
        b'<mergeCells><mergeCell ref="C33:C35"/></mergeCells>',
    )
    parts[name] = parts[name].replace(b"<pageMargins", merged + b"<pageMargins")
    tag(zipped(tmp_path / "merged.xlsx", parts), tmp_path / "out.xlsx")
    pd.read_excel(tmp_path / "out.xlsx", engine="calamine").to_csv(tmp_path / "a.csv", index=False)
    assert known_rows(tmp_path / "a.csv", tags="tags") == [*range(32)]


def test_totals_and_a_legend_below_the_table_are_no_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        names, *rows = page_of(FOLDER / "filter.xlsx").values
        columns = [{"header": name, "total_function": "count"} for name in names]
        page = book.add_worksheet("Data")
        page.add_table("A1:C42", {"columns": columns, "data": rows, "total_row": True})
        page.add_table("A45:B47", {"data": [["card", "about a card"], ["app", "about the app"]]})
    for source, output in (("in", "out"), ("out", "again")):
        result = tag(tmp_path / f"{source}.xlsx", tmp_path / f"{output}.xlsx")
        assert AS_AT_FIRST in result.stdout and "Left out the lines 42, 45, 46, 47" in result.stderr
    assert page_of(tmp_path / "out.xlsx", data_only=True)["C42"].value is None


def test_a_formula_of_the_tags_is_said_to_be_stale_in_another_format(tmp_path):
    said = tag(FOLDER / "formula-from-tags.xlsx", tmp_path / "out.csv").stderr
    assert "'about cards' is a formula of the tags, and only .xlsx" in said
