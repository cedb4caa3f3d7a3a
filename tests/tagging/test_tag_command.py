import csv
import io
import json
import re
import zipfile
from datetime import datetime
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from helpers import cli
from pyarrow import parquet
from samples import SUBJECTS, tickets

from pyweka_ps import PywekaWarning, load_file

ROWS, N_TAGGED = tickets(), 40
ADDED = ["tags_filled_by_model", "tags_confidence"]
OPTIONS = "--tags", "tags", "--ignore", "id"


def as_csv(rows, separator=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()


def read(path, separator=","):
    """Without the rows' keys, which have tests of their own."""
    text = path.read_bytes().decode("utf-8-sig")
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    return [
        [c for c in row if not re.fullmatch(r"\w+_row_key|[a-z][\da-f.]{6,}", c)] for row in rows
    ]


def sheet(spell=";".join, blank=""):
    cells = [(spell(tags) or "[]") if n < N_TAGGED else blank for n, (*_, tags) in enumerate(ROWS)]
    return [["id", "text", "tags"], *([*row[:2], c] for row, c in zip(ROWS, cells, strict=True))]


def tag(source, *options, name="out.csv", ok=True):
    output = source.with_name(name)
    result = cli("tag", source, "-o", output, *(options or OPTIONS), ok=ok)
    return output if ok else result.stderr


def test_blank_rows_are_filled_and_the_rest_is_as_typed(write):
    rows = sheet()
    rows[1][2] = "  " + rows[1][2]
    rows[2][1] += ' "é"\n@ann - ok'
    rows[3][1] = "- " + rows[3][1]
    typed = [["Tickets of May"], [], *rows[:9], ["", "", ""], *rows[9:]]
    source = write(b"\xef\xbb\xbf" + as_csv(typed, "|", "\r\n").encode())
    result = cli("tag", source, "-o", output := source.with_name("out.csv"), *OPTIONS)
    found, n_kept = read(output, "|"), 4 + N_TAGGED
    assert output.read_bytes().startswith(b"\xef\xbb\xbfTickets of May\r\n\r\nid|text|tags|")
    assert [row[:3] for row in found[:n_kept]] == typed[:n_kept]
    assert found[2][3:] == ADDED and not any("".join(row[3:]) for row in found[3:n_kept])
    for row, (number, text, tags) in zip(found[n_kept:], ROWS[N_TAGGED:], strict=True):
        assert row[:4] == [number, text, *[";".join(tags) or "[]"] * 2] and 0.5 < float(row[4]) <= 1
    assert "Learned from 40 tagged rows, and filled 20" in result.stdout
    assert re.search(r"(9\d|100)% of the written tags to be right \(likely", result.stdout)


@pytest.mark.parametrize(
    "spell",
    [", ".join, "|".join, json.dumps, lambda tags: "".join(f"<{tag}>" for tag in tags)],
    ids=["commas", "bars", "lists", "angles"],
)
def test_tags_are_spelled_as_people_spelled_theirs(write, spell):
    found = read(tag(write(as_csv(sheet(spell)))))
    assert [row[2] for row in found[1:]] == [spell(tags) or "[]" for *_, tags in ROWS]


def test_a_guess_is_never_learned_from_and_a_correction_is(write):
    first = tag(write(as_csv(sheet())))
    assert tag(first, name="again.csv").read_bytes() == first.read_bytes()
    rows = read(first)
    for row in rows[1 + N_TAGGED : -1]:  # Wrong guesses, which a spreadsheet has sorted and spaced.
        row[2:4] = "refund; ghost", "ghost;refund"
    rows[-1][2] = "corrected"
    edited = write(as_csv([rows[0], *rows[:0:-1]]), "edited.csv")
    found = {row[0]: row for row in read(tag(edited, name="second.csv"))}
    assert found[ROWS[-1][0]][2:] == ["corrected", "", ""]
    assert not any("ghost" in "".join(row) for row in found.values())
    with pytest.warns(PywekaWarning, match="A model filled 19 rows"):
        data = load_file(edited, tags="tags")
    assert data.feature_names == ["id", "text"] and np.isnan(data.Y).all(axis=1).sum() == 19
    assert data.label_names == ["card", "corrected", "login", "refund"]


def test_two_columns_of_tags_keep_their_own_records(write):
    rows = [[*row, row[2] and ("long" if len(row[1]) > 45 else "short")] for row in sheet()]
    rows[0][3] = "size"
    first = tag(write(as_csv(rows)), *OPTIONS, "--ignore", "size")
    second = first.with_name("second.csv")
    result = cli("tag", first, "--tags", "size", "--ignore", "id", "-o", second)
    assert "Left out 'tags': a model has filled it" in result.stderr
    assert [row[:3] + row[4:6] for row in read(second)] == [r[:3] + r[4:] for r in read(first)]
    assert read(second)[0][6:] == ["size_filled_by_model", "size_confidence"]


def test_a_row_with_a_tag_and_a_doubt_is_left_alone(write):
    rows = sheet(blank="?")
    rows[-1][2] = "card;?"
    found = read(tag(write(as_csv(rows))))
    assert found[-1][2:] == ["card;?", "", ""] and found[-2][2] == found[-2][3] != ""


def test_a_column_that_only_tagged_rows_have_is_not_learned_from(write):
    rows = [[*row, row[2] and f"I chose {row[2]} after reading it"] for row in sheet()]
    rows[0][3] = "note"
    source = write(as_csv(rows))
    result = cli("tag", source, "-o", output := source.with_name("out.csv"), *OPTIONS)
    assert "Left out 'note'" in result.stderr
    assert [row[2] for row in read(output)[1:]] == [";".join(tags) or "[]" for *_, tags in ROWS]


@pytest.mark.parametrize(("on", "off"), [("1", "0"), ("Yes", "No"), ("x", "")])
def test_label_columns(write, on, off):
    truth = [
        [*row[:2], *(on if name in row[2] else off for name in SUBJECTS)] for row in tickets(110, 0)
    ]
    truth = [row for row in truth if off or any(row[2:])]
    rows = [[*row] if number < 80 else [*row[:2], "", "", ""] for number, row in enumerate(truth)]
    if off:
        rows[0][2], rows[1][4] = "", "?"
    options = "--labels", -3, "--ignore", "id"
    first = tag(write(as_csv([["id", "text", *SUBJECTS], *rows])), *options)
    found = read(first)[1:]
    assert [row[:5] for row in found] == truth
    on_or_off = [int(cell == on) for cell in truth[-1][2:]]
    assert json.loads(found[-1][5]) == dict(zip(SUBJECTS, on_or_off, strict=True))
    assert found[1][5] == (json.dumps({"login": int(truth[1][4] == on)}) if off else "")
    assert tag(first, *options, name="again.csv").read_bytes() == first.read_bytes()
    changed = read(first)
    changed[-1][2:5] = [off if cell == on else on for cell in changed[-1][2:5]]
    if any(changed[-1][2:5]):
        again = read(tag(write(as_csv(changed), "changed.csv"), *options, name="third.csv"))
        assert again[-1] == [*changed[-1][:5], "", ""]


def test_a_rows_known_cells_inform_its_open_one(write):
    random = np.random.RandomState(0)
    twins = random.randint(2, size=80).tolist()
    rows = [[round(random.rand(), 3), on, on if n < 60 else ""] for n, on in enumerate(twins)]
    source = write(as_csv([["noise", "a", "b"], *rows]))
    result = cli("tag", source, "--labels", "a,b", "-o", output := source.with_name("out.csv"))
    assert [int(row[2]) for row in read(output)[1:]] == twins
    assert "100% of the rows to be wholly right" in result.stdout


def test_label_columns_that_are_added_or_left_out_later(write):
    rows = [
        [*r[:2], *(int(t in r[2]) if n < N_TAGGED else "" for t in SUBJECTS)]
        for n, r in enumerate(ROWS)
    ]
    first = read(tag(write(as_csv([["id", "text", *SUBJECTS], *rows])), "--labels", -3))
    more = [
        [*row, int("card" in row[1] and n <= N_TAGGED) if n else "new"]
        for n, row in enumerate(first)
    ]
    second = read(tag(write(as_csv(more), "more.csv"), "--labels", "card,new", name="second.csv"))
    assert [row[-1] for row in second] == [str(row[-1]) for row in more]
    assert json.loads(second[-1][5]).keys() == SUBJECTS.keys()


def test_tags_that_are_numbers(write, tmp_path):
    codes = [1 + ("card" in tags) for *_, tags in ROWS]
    frame = pd.DataFrame({"text": [row[1] for row in ROWS], "tags": pd.array(codes, "Int64")})
    frame.loc[N_TAGGED:, "tags"] = None
    frame.to_parquet(tmp_path / "in.parquet")
    filled = pd.read_parquet(tag(tmp_path / "in.parquet", "--tags", "tags", name="out.parquet"))
    assert filled["tags"].dtype == "Int64" and filled["tags"].tolist() == codes
    filled.astype({ADDED[0]: float}).to_csv(tmp_path / "saved.csv", index=False)
    result = cli("tag", tmp_path / "saved.csv", "--tags", "tags", "-o", tmp_path / "again.csv")
    assert "Learned from 40 tagged rows" in result.stdout


@pytest.mark.parametrize("is_table", [True, False])
def test_a_filter_or_a_table_takes_in_the_new_columns(tmp_path, is_table):
    rows = [*sheet(), ["061", "", ""], ["Total", "", ""]]
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        page = book.add_worksheet()
        if is_table:
            page.add_table(0, 0, 61, 2, {"columns": [{"header": name} for name in rows[0]]})
        else:
            page.autofilter(0, 0, 61, 2)
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    page = openpyxl.load_workbook(tag(tmp_path / "in.xlsx", name="out.xlsx")).active
    ranges = (
        [page.tables["Table1"], page.tables["Table1"].autoFilter]
        if is_table
        else [page.auto_filter]
    )
    assert {each.ref for each in ranges} == {"A1:F62"}
    assert not is_table or page.tables["Table1"].column_names == [*rows[0], *ADDED, "tags_row_key"]
    assert page["C61"].value and not page["C62"].value and not page["C63"].value


def test_a_workbook_keeps_all_that_it_has(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        other, page = book.add_worksheet("Notes"), book.add_worksheet("Tickets")
        other.write_string(0, 0, "kept")
        bold, day = book.add_format({"bold": True}), book.add_format({"num_format": "d mmm"})
        page.write_string(0, 0, "A title")
        page.write_row(2, 0, ["id", "text", "tags", "day", "twice", "remark"], bold)
        for row, cells in enumerate(sheet(lambda tags: ";".join("=" + t for t in tags))[1:], 3):
            for place, cell in enumerate([*cells, "", "", "=1+1"]):
                if cell:
                    page.write_string(row, place, cell)
            page.write_datetime(row, 3, datetime(2024, 5, 1 + row % 9), day)
            page.write_formula(row, 4, "=ROW()*2", None, 2 * row + 2)
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Tickets!$E$4:$E$9"})
        other.insert_chart(2, 2, chart)
    options = "--tags", "tags", "--ignore", "id,day,twice,remark", "--sheet", "tickets"
    output = tag(tmp_path / "in.xlsx", *options, name="out.xlsx")
    with zipfile.ZipFile(tmp_path / "in.xlsx") as old, zipfile.ZipFile(output) as new:
        assert [n for n in old.namelist() if old.read(n) != new.read(n)] == [
            "xl/worksheets/sheet2.xml"
        ]
    page = openpyxl.load_workbook(output)["Tickets"]
    tags = ";".join("=" + name for name in ROWS[-1][2]) or "[]"
    *cells, confidence, _ = page[page.max_row]
    assert [c.value for c in cells] == [
        *ROWS[-1][:2],
        tags,
        cells[3].value,
        "=ROW()*2",
        "=1+1",
        tags,
    ]
    assert [cell.data_type for cell in (*cells, confidence)] == [*"sssdfssn"]
    assert page["G3"].value == ADDED[0] and page["G3"].font.b and cells[3].number_format == "d mmm"
    assert openpyxl.load_workbook(output, data_only=True)["Tickets"]["E4"].value == 8
    again = openpyxl.load_workbook(tag(output, *options, name="again.xlsx"))["Tickets"]
    assert list(again.values) == list(page.values)


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl", "json", "tsv"])
def test_each_format_is_real_and_can_be_tagged_again(write, ending):
    rows = sheet()
    rows[1][1] = "=HYPERLINK(1) " + rows[1][1]
    first = tag(write(as_csv(rows)), name=f"out.{ending}")
    readers = {
        "xlsx": lambda path: pd.read_excel(path, dtype=object, engine="openpyxl"),
        "parquet": pd.read_parquet,
        "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
        "json": lambda path: pd.read_json(path, dtype=False),
        "tsv": lambda path: pd.read_csv(path, sep="\t", dtype=str),
    }
    frame = readers[ending](first)
    assert frame["id"].tolist() == [row[0] for row in ROWS]
    assert frame["text"][0] == "'" * (ending == "tsv") + rows[1][1]
    assert frame["tags"].tolist() == [";".join(tags) or "[]" for *_, tags in ROWS]
    again = readers[ending](tag(first, name=f"again.{ending}"))
    assert again[ADDED[0]].notna().tolist() == [n >= N_TAGGED for n in range(len(ROWS))]


def test_parquet_and_json_keep_their_types(write, tmp_path):
    lists = [tags if n < N_TAGGED else None for n, (*_, tags) in enumerate(ROWS)]
    table = pa.table(
        {
            "id": pa.array(range(len(ROWS)), "int16"),
            "text": [row[1] for row in ROWS],
            "tags": pa.array(lists, pa.large_list(pa.string())),
        }
    )
    parquet.write_table(table, tmp_path / "in.parquet")
    found = parquet.read_table(tag(tmp_path / "in.parquet", name="out.parquet"))
    assert found.schema.types[:2] == table.schema.types[:2]
    assert found["tags"].to_pylist() == [row[2] for row in ROWS]
    records = [{k: v for k, v in row.items() if v is not None} for row in table.to_pylist()]
    records[0]["meta"] = {"seen": [1, 2.5]}
    source = write("\n".join(map(json.dumps, records)), "in.jsonl")
    lines = tag(source, *OPTIONS, "--ignore", "meta", name="out.jsonl").read_text().splitlines()
    for line, record, row in zip(map(json.loads, lines), records, ROWS, strict=True):
        assert {k: v for k, v in line.items() if not k.startswith("tags_")} == record | {
            "tags": row[2]
        }


def test_what_is_not_precise_enough_is_only_suggested(write):
    source = write(as_csv(sheet()))
    result = cli(
        "tag", source, "-o", out := source.with_name("o.csv"), *OPTIONS, "--precision", 0.99
    )
    assert "cannot show a precision of 0.99" in result.stderr
    assert [row[2:4] + row[5:] for row in read(out)[1 + N_TAGGED :]] == [
        ["", "", ";".join(tags)] for *_, tags in ROWS[N_TAGGED:]
    ]
    found = read(tag(out, *OPTIONS, "--precision", 0.8, name="looser.csv"))[1 + N_TAGGED :]
    assert [(row[2], row[5]) for row in found] == [(";".join(t), "") for *_, t in ROWS[N_TAGGED:]]


def test_report(write, tmp_path):
    rows = sheet()
    next(row for row in rows if row[2] == "login")[2] += ";<b>rare & odd"
    tag(write(as_csv(rows)), *OPTIONS, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<b>rare" not in page and "<b>rare & odd" in unescape(page).split("too rare")[1]
    assert page.count("<circle") == 3 and not re.search("<script|src=|href=", page)
    n_given = sum("login" in row[2] for row in rows)
    assert f'<td>login</td><td>{n_given}</td><td class="share"><div class="track"' in page


def test_review_is_short_and_has_the_slip(write, tmp_path):
    rows = [[number, text, ";".join(tags) or "[]"] for number, text, tags in tickets(150, 0)]
    slip = next(number for number, row in enumerate(rows) if row[2] == "card;refund")
    rows[slip][2] = "card"
    blank = ["", "a row to fill", ""]
    source = write(as_csv([["id", "text", "tags"], blank, *rows, rows[-1]]))
    tag(source, *OPTIONS, "--review", tmp_path / "doubts.csv")
    doubts = pd.read_csv(tmp_path / "doubts.csv")
    assert len(doubts) <= 3 and [*doubts.loc[0, ["line", "missing"]]] == [slip + 3, "refund"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, ["--precision", 90], "such as 0.9"),
        (None, ["--no-header"], "named columns"),
        (None, ["-o", "out.ods"], "End the name in .xlsx"),
        (None, ["-o", "out.arff"], "ARFF cannot hold"),
        (None, ["-o", "data.csv"], "it is an input too"),
        (None, ["--report", "out.csv"], "its own"),
        (lambda rows: [rows[0], *rows[N_TAGGED - 1 :]], [], "too few to learn"),
        (lambda rows: [[*r, "tags_confidence"] for r in rows], [], "rename this column"),
        (lambda rows: [[*r, "old_filled_by_model"] for r in rows], [], "rename this one alike"),
    ],
)
def test_refusals_write_nothing(write, tmp_path, monkeypatch, change, options, message):
    monkeypatch.chdir(tmp_path)
    source = write(as_csv(change(sheet()) if change else sheet()))
    assert message in tag(source, *OPTIONS, *options, ok=False)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl"])
def test_predict_writes_the_format_of_its_name(write, tmp_path, ending):
    cli("train", write(as_csv(sheet()[: N_TAGGED + 1])), *OPTIONS, "-o", tmp_path / "m")
    texts = ["=1+1 my card\x07 _x000D_", "<r>a refund</r>"]
    new = write(as_csv([["id", "text"], ["007", texts[0]], ["1e3", texts[1]]]), "new.csv")
    output, options = tmp_path / f"out.{ending}", ["--keep", "id,text", "--precision", 0.8]
    cli("predict", tmp_path / "m", new, *options, "--confidence", "-o", output)
    readers = {
        "xlsx": lambda: pd.read_excel(output, dtype=object, engine="calamine"),
        "parquet": lambda: pd.read_parquet(output),
        "jsonl": lambda: pd.read_json(output, lines=True, dtype=False),
    }
    frame = readers[ending]()
    assert frame.iloc[:, :5].to_numpy().tolist() == [
        ["007", texts[0], 1, 0, 0],
        ["1e3", texts[1], 0, 0, 1],
    ]
    assert [*frame][5:] == ["suggested", "confidence"] and frame["confidence"].between(0, 1).all()
