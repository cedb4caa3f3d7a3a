"""What `tag` says of its answers comes true, however the rows were chosen."""

import re
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, ROOT, cli, data_file
from samples import SUBJECTS, tickets

from pyweka_ps import PywekaError, fill_tags, load_file
from pyweka_ps.cps import _training_set
from pyweka_ps.labels import Labels
from pyweka_ps.tagging._quality import Quality

sys.path.append(str(ROOT / "experiments"))
import honesty
import ways_of_tagging as ways
from honesty import comes_true, promised, real, tag


@cache
def sheet_of(way, name="english"):
    data_file(ways.FILES[name])
    random = np.random.default_rng(0)
    return way(ways.shuffled(name, random), random)


def outcome(run):
    return {"promised": promised(run), "real": real(run)}


@pytest.mark.parametrize(
    "way",
    [
        ways.at_random,
        ways.with_tags_shuffled(ways.few_at_random),
        ways.with_copies(ways.forwarded),
        ways.stock_answer,
        ways.repeats,
    ],
    ids=["random", "shuffled", "forwarded", "stock", "repeats"],
)
def test_the_figures_are_those_of_the_filled_rows(way):
    found = outcome(tag(sheet_of(way)))
    assert comes_true(found)
    assert {name: said for name, (said, _) in found["promised"].items()} == pytest.approx(
        found["real"], abs=0.08
    )


def test_a_repeated_text_gets_its_tags():
    sheet = sheet_of(ways.repeats)
    run = tag(sheet)
    assert "Gave 200 rows the tags that you gave to the same" in run.printed
    assert honesty.tag_sets(run.sheet["tags"][-200:]) == honesty.tag_sets(sheet["true"][-200:])


def test_it_does_not_if_the_tags_hang_on_another_column():
    random = np.random.RandomState(0)
    texts = np.repeat(sheet_of(ways.at_random)["text"][:60], 3)
    sheet = pd.DataFrame({"text": texts, "size": random.rand(180).round(3)})
    truth = np.where(sheet["size"] > 0.5, "large", "small")
    sheet["tags"] = np.where(np.arange(180) % 3, truth, "")
    filled = fill_tags(sheet, "tags", verbose=False)
    assert (filled["tags"] == truth)[::3].mean() > 0.9


@pytest.mark.parametrize(
    ("way", "name", "said"),
    [
        (ways.searched, "banking", "they differ from the blank rows in"),
        (ways.short_texts, "english", "they differ"),
        (ways.oldest, "english", "blank rows in 'day'"),
        (ways.oldest_undated, "banking", "not a random sample"),
        (ways.six_of_each_tag, "patients", "not a random sample"),
        (ways.skipped_answer, "english", "as 200 blank rows do"),
        (ways.another_language, "english", "blank rows are unlike any of them"),
    ],
    ids=["searched", "short", "dated", "undated", "six", "skipped", "foreign"],
)
def test_other_rows_get_no_promise_and_no_tag_at_a_precision(way, name, said, tmp_path):
    run = tag(sheet_of(way, name), "--precision", 0.5)
    assert said in run.printed and "--sample 100" in run.printed and not promised(run)
    assert not run.sheet["tags_filled_by_model"].any() and run.sheet["tags_suggested"].any()


def test_tags_that_change_along_the_sheet_show_a_drift_that_the_texts_hide():
    sheet = sheet_of(ways.at_random)
    is_late = np.random.RandomState(0).rand(len(sheet)) < np.arange(len(sheet)) / 400
    drifting = sheet.assign(tags=np.select([sheet["tags"] == "", is_late], ["", "late"], "early"))
    assert "they stand at one end of a sheet whose tags change" in tag(drifting).printed
    assert promised(tag(drifting.sample(frac=1, random_state=0)))
    assert promised(tag(drifting.sort_values("tags", ascending=False)))


def test_a_checked_sample_is_measured_on():
    first = tag(sheet_of(ways.short_texts), "--sample", 80)
    is_marked = first.sheet["tags_sample"] == "x"
    assert is_marked.sum() == 80 and first.sheet["tags_filled_by_model"][is_marked].all()
    assert "marks 80 rows to check" in first.printed and "'tags_checked'" in first.printed
    checked = honesty.with_sample_checked(first.sheet)
    half = first.sheet.copy()
    half[:600] = checked[:600]
    waiting = tag(half, "--sample", 10)
    assert not promised(waiting) and waiting.sheet["tags_sample"].equals(half["tags_sample"])
    second = tag(checked.sample(frac=1, random_state=0))
    assert "the checked sample of 80 rows" in second.printed and "from 380 tagged" in second.printed
    assert promised(second) and comes_true(outcome(second))
    kept = second.sheet[second.sheet["tags_sample"] == "done"]
    assert kept["tags"].equals(kept["true"]) and not kept["tags_filled_by_model"].any()
    assert (kept["tags"] == "").any() and (kept["tags_checked"] == "x").all()
    more = tag(second.sheet, "--sample", 20).sheet
    assert more["tags_sample"].value_counts()[["done", "x"]].tolist() == [80, 20]
    assert promised(tag(more)) == promised(second)


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "xlsx"])
def test_a_checked_row_that_is_null_has_no_tags_and_one_with_a_doubt_is_not_filled(
    ending, tmp_path
):
    sheet = pd.DataFrame([row[1:] for row in tickets(30, 3)], columns=["text", "tags"])
    sheet["tags"] = [*(";".join(tags) or "[]" for tags in sheet["tags"][:30]), None, "?", None]
    sheet["tags_checked"] = [None] * 30 + ["x", "x", None]
    source, output = tmp_path / f"in.{ending}", tmp_path / "out.csv"
    if ending == "jsonl":
        sheet.to_json(source, orient="records", lines=True)
    else:
        (sheet.to_parquet if ending == "parquet" else sheet.to_excel)(source, index=False)
    said = cli("tag", source, "--tags", "tags", "-o", output).stdout
    assert "Learned from 31 tagged rows, and filled 1." in said
    assert pd.read_csv(output, keep_default_na=False)["tags"][30:32].tolist() == ["", "?"]


def test_a_sample_is_held_out_among_very_many_rows_and_does_not_speak_for_later_ones(monkeypatch):
    monkeypatch.setattr(_training_set, "MOST_VALIDATION_ROWS", 100)
    checked = honesty.with_sample_checked(tag(sheet_of(ways.at_random), "--sample", 90).sheet)
    said, low = promised(tag(checked))["right rows"]
    assert said - low < 0.1  # As from 90 rows, and not from a quarter of them.
    later = sheet_of(ways.at_random, "banking")[300:]
    run = tag(pd.concat([checked, later]), "--sample", 20)
    assert "The checked rows are not a random sample" in run.printed
    assert (run.sheet["tags_sample"] == "x").sum() == 20


def test_the_report_promises_nothing_either(tmp_path):
    sheet = sheet_of(ways.short_texts).iloc[200:500]
    tag(sheet, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "Nothing is promised" in page and not re.search(r"likely|Precision|\d%<", page)


def test_columns_that_the_blank_rows_cannot_have_are_left_out():
    flagged, dated = sheet_of(ways.flag_from_tags), sheet_of(ways.oldest)
    with pytest.warns(match="Left out 'flag'"):
        filled = fill_tags(flagged, "tags", ignore="true", verbose=False)
    plain = fill_tags(flagged, "tags", ignore=["true", "flag"], verbose=False)
    assert filled.equals(plain)
    assert "learned from: 'text'.\n" in tag(dated).printed


def test_record_numbers_are_not_learned_from_and_people_who_wrote_nothing_get_no_tags():
    sheet = sheet_of(ways.beside_other_columns)
    run, is_silent = tag(sheet), sheet["text"] == ""
    assert "learned from: 'text', 'day', 'site', 'age'.\n" in run.printed and promised(run)
    assert f"Left {is_silent.sum()} rows blank, with nothing to go by" in run.printed
    assert not run.sheet["tags"][is_silent].any()


def test_one_blank_row_is_no_reason_to_leave_a_column_out():
    sheet = pd.DataFrame({"desk": ["north", "south"] * 15, "size": np.arange(30) / 7})
    sheet["tags"] = [*sheet["desk"][:-1], None]
    assert fill_tags(sheet, "tags", verbose=False)["tags"].iloc[-1] == "south"


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("leak-count-column.csv", "Left out 'n_tags'"),
        ("formula-from-tags.xlsx", "Left out 'about cards'"),
        (
            "rows-with-no-known-word.csv",
            "unlike any tagged row's, as in another language (lines 39",
        ),
    ],
)
def test_small_sheets(file, said, tmp_path):
    done = cli("tag", INPUTS / "tagging" / file, "--tags", "tags", "-o", tmp_path / "o.csv")
    found = pd.read_csv(tmp_path / "o.csv", keep_default_na=False)
    assert said in done.output
    assert found["tags"][found["text"].str.contains("card")].str.contains("card").all()
    assert (found["tags"] == "").sum() == 3 * file.startswith("rows")


def test_a_checked_row_is_a_persons_in_every_command(write):
    text = "text,tags,tags_filled_by_model,Tags_Checked\nlost card,card,card,Yes\nhi,,card,x\n"
    path = write(text + "my card,card,card,no\nfees,,,\n")
    with pytest.warns(match="A model filled 1 rows"):
        data = load_file(path, tags="tags")
    np.testing.assert_array_equal(data.Y, [[1], [0], [np.nan], [np.nan]])
    own = load_file(write("x,tags,tags_checked\n1,a,\n2,,x\n3,,\n"), tags="tags", blank="unknown")
    np.testing.assert_array_equal(own.Y, [[1], [0], [np.nan]])
    assert data.feature_names == ["text"] and own.feature_names == ["x"]
    with pytest.raises(PywekaError, match="line 4: 'later' in column 'Tags_Checked' is neither"):
        load_file(write(text + "my card,card,card,later\n"), tags="tags")


def test_checkboxes_that_nobody_has_ticked_are_filled_and_can_be_checked():
    rows = tickets(60, 40)
    truth = pd.DataFrame({name: [name in row[2] for row in rows] for name in SUBJECTS})
    sheet = truth.assign(text=[row[1] for row in rows])
    sheet.iloc[60:, :3], sheet.iloc[-1, 3] = False, "zzqx vbnm"
    options = {"labels": list(SUBJECTS), "verbose": False}
    with pytest.raises(PywekaError, match=r"every label is off in all 4\d rows.*blank"):
        fill_tags(sheet, **options)
    filled = fill_tags(sheet, blank="unknown", sample=5, **options)
    assert filled.iloc[60:-1, :3].eq(truth[60:-1]).mean(axis=None) > 0.95
    assert filled.iloc[-1, :3].isna().all()
    filled = filled.astype(object)
    row = filled["labels_sample"].first_valid_index()
    filled.loc[row, [*SUBJECTS, "labels_checked"]] = None, None, True, "x"
    again = fill_tags(filled, blank="unknown", **options)
    assert again.loc[row, [*SUBJECTS]].tolist() == [None, None, True]
    assert pd.isna(again.loc[row, "labels_filled_by_model"])


def test_an_interval_allows_for_copies_and_for_few_rows_to_fill():
    Y, written = Labels.of(np.c_[np.arange(100) % 4 > 0]), np.ones((100, 1), dtype=bool)
    apart, ones = np.arange(100), np.ones(100)
    assert Quality(Y, written, ones, apart).precision() == pytest.approx((75, 100))
    assert Quality(Y, written, ones, apart % 20).precision() == pytest.approx((15, 20))
    assert Quality(Y, written, ones, apart, n_to_fill=100).precision().total == pytest.approx(50)
