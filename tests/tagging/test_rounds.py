"""The sheet as coders keep it: from a codebook, in several columns, and with a late tag."""

import numpy as np
import pandas as pd
import pytest
from coded import CODEBOOK, WORDS, answers, has, partly
from helpers import INPUTS, cli, error_of

import pyweka_ps as ps

QUIET = {"verbose": False}
SLOTS = ["Code 1", "Code 2", "Code 3"]


@pytest.fixture(scope="module")
def truth():
    return answers(600, told=0.95)[["text", "tags"]]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_with_no_tagged_row_it_suggests_and_draws_a_sample(with_encoder, truth):
    partly(truth, 0).to_csv("a.csv", index=False)
    CODEBOOK.to_csv("book.csv", index=False)
    options = "--tags", "tags", "--codebook", "book.csv"
    assert "no tag was written" in cli("tag", "a.csv", *options, "-o", "b.csv").stdout
    done = pd.read_csv("b.csv")
    assert done["tags"].isna().all() and done["tags_sample"].notna().sum() == 100
    suggested = has(done, "refund", "tags_suggested")
    assert (
        has(truth, "refund")[suggested].mean() > 0.7
        and has(done, "Money", "tags_suggested")[suggested].all()
    )
    assert "Check the 100 rows" in error_of(cli("count", "b.csv", *options, ok=False))
    done.assign(tags=truth["tags"].where(done["tags_sample"].notna())).to_csv("b.csv", index=False)
    assert "checked sample of 100 rows" in cli("tag", "b.csv", *options, "-o", "c.csv").stdout
    assert pd.read_csv("c.csv")["tags_suggested"].isna().all()


def test_with_no_encoder_or_with_bare_codes_it_only_draws_the_sample(with_encoder, truth):
    codes = ps.fill_tags(partly(truth, 0), "tags", codebook=[{"tag": "Q1"}, {"tag": 17}], **QUIET)
    assert codes["tags_suggested"].isna().all()
    done = ps.fill_tags(
        partly(truth, 2), "tags", codebook=CODEBOOK, sample=30, embeddings="none", **QUIET
    )
    assert done["tags_suggested"].isna().all() and done["tags_sample"].notna().sum() == 30
    assert done["tags"].notna().sum() == 2


def test_new_tags_and_the_review_are_spelled_as_the_sheet_spells_them(truth):
    sheet = partly(truth, 200)
    sheet.loc[:3, "tags"] = "app;refund;fees"
    sheet.assign(tags=sheet["tags"].str.replace(";", ", ").str.upper()).to_csv("a.csv", index=False)
    CODEBOOK.to_csv("book.csv", index=False)
    cli(
        "tag",
        "a.csv",
        "--tags",
        "tags",
        "--codebook",
        "book.csv",
        "-o",
        "b.csv",
        "--review",
        "r.csv",
    )
    assert "Money, FEES, CARDS" in set(pd.read_csv("b.csv")["tags"][200:])
    assert "Money, FEES, REFUND, TECH, APP" in set(pd.read_csv("r.csv")["given"])


def test_scores_are_added_kept_up_to_date_and_never_learned_from(truth):
    done = ps.fill_tags(partly(truth, 40), "tags", scores=True, **QUIET)
    scores = done["tags_score_of_fees"]
    assert scores[:40].isna().all() and scores[has(done, "fees")].mean() > 0.5 > scores.mean()
    assert sum("_score_of_" in name for name in done) == len(WORDS)
    done.loc[40:140, "tags"], done.loc[40:140, "tags_filled_by_model"] = truth["tags"], None
    done.to_csv("a.csv", index=False)
    assert "learned from: 'text'." in cli("tag", "a.csv", "--tags", "tags", "-o", "b.csv").stdout
    later = pd.read_csv("b.csv")["tags_score_of_fees"]
    assert later[:141].isna().all() and (later[141:] != scores[141:]).mean() > 0.9


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_several_columns_get_a_tag_each(ending):
    source, options = INPUTS / "tagging" / "tag-slot-columns.csv", ("--tags", ",".join(SLOTS))
    assert "filled 6." in cli("tag", source, *options, "--scores", "-o", f"a.{ending}").stdout
    assert "from 30 tagged rows" in cli("tag", f"a.{ending}", *options, "-o", "b.csv").stdout
    done = pd.read_csv("b.csv")
    pd.testing.assert_frame_equal(done[SLOTS][:30], pd.read_csv(source)[SLOTS][:30])
    found = [row.dropna().tolist() for _, row in done[SLOTS][30:].iterrows()]
    wanted = [{"card"}, {"refund"}, {"app"}, {"card", "refund"}, {"card"}, {"refund"}]
    assert [*map(set, found)] == wanted
    first, second = (done[f"labels_score_of_{tag}"][33] for tag in found[3])
    assert first >= second


def in_slots(frame):
    slots = frame["tags"].str.split(";", expand=True).iloc[:, :3].set_axis(SLOTS, axis=1)
    return frame[["text"]].join(slots)


def test_a_row_of_several_columns_is_a_persons_once_any_cell_is_changed(truth):
    done = ps.fill_tags(in_slots(partly(truth, 100)), SLOTS, **QUIET)
    single, double = (done[100:].index[done[100:][SLOTS].count(axis=1) == n] for n in (1, 2))
    done.loc[single[0], "Code 2"] = "late"
    done.loc[double[0], "Code 2"] = None
    done.loc[double[1], SLOTS[:2]] = done.loc[double[1], SLOTS[1::-1]].tolist()  # No correction.
    done["labels_checked"] = np.where(done.index == single[1], "x", "")
    done.to_csv("a.csv", index=False)
    with pytest.warns(ps.PywekaWarning, match="guesses count as unknown"):
        Y = ps.load_file("a.csv", tags=SLOTS).Y
    own = np.flatnonzero(~np.isnan(Y).all(axis=1))[100:]
    assert own.tolist() == sorted([*single[:2], double[0]]) and Y[single[0]].sum() == 2


def test_several_columns_may_be_sorted_without_the_added_ones(truth):
    done = ps.fill_tags(in_slots(partly(truth, 100)), SLOTS, **QUIET)
    own = ["text", *SLOTS]
    done[own] = done[own].sort_values("text").to_numpy()
    done.to_csv("a.csv", index=False)
    assert "from 100 tagged" in cli("tag", "a.csv", "--tags", ",".join(SLOTS), "-o", "b.csv").stdout


def test_a_tag_that_finds_no_cell_is_suggested_and_a_parent_gives_way(truth):
    sheet = in_slots(partly(truth, 200)).drop(columns="Code 3")
    sheet.loc[:199, "Code 2"] = truth["tags"].str.partition(";")[2]
    done = ps.fill_tags(sheet, SLOTS[:2], codebook=CODEBOOK, **QUIET)[200:]
    assert not done["Code 2"].str.contains(";").any() and done["labels_suggested"].notna().any()
    assert not has(done, "Money", "labels_suggested").any()


def test_a_column_named_labels_can_be_tagged_again(truth):
    done = ps.fill_tags(partly(truth, 60).rename(columns={"tags": "labels"}), "labels", **QUIET)
    pd.testing.assert_frame_equal(ps.fill_tags(done, "labels", **QUIET), done)


def before_refund(truth, n_rows):
    cells = [
        ";".join(t for t in cell.split(";") if t != "refund") or "[]" for cell in truth["tags"]
    ]
    return partly(truth.assign(tags=cells), n_rows)


def test_a_new_tag_is_unknown_in_older_rows_and_suggested_there(truth):
    done = ps.fill_tags(before_refund(truth, 250), "tags", **QUIET)
    done.loc[250:309, "tags"], done.loc[250:309, "tags_filled_by_model"] = truth["tags"], None
    true = has(truth, "refund")
    unnamed, named = (ps.fill_tags(done, "tags", new_tags=n, **QUIET) for n in ((), "Refund"))
    assert (
        has(unnamed, "refund")[310:][true].mean()
        < 0.3
        < 0.6
        < has(named, "refund")[310:][true].mean()
    )
    assert named["tags"][:250].equals(done["tags"][:250])
    assert named["tags_unchecked_for_refund"].notna().tolist() == [row < 250 for row in range(600)]
    assert (has(named, "refund", "tags_suggested") == true)[:250].mean() > 0.93

    # The sheet remembers, until a row is checked or gets the tag.
    named.loc[0, "tags_checked"], named.loc[1, "tags_unchecked_for_refund"] = "x", None
    named.loc[2, "tags"] = "refund"
    again = ps.fill_tags(named, "tags", **QUIET)
    assert again["tags_unchecked_for_refund"].notna().tolist() == [
        2 < row < 250 for row in range(600)
    ]
    again.to_csv("a.csv", index=False)
    with pytest.warns(ps.PywekaWarning, match="guesses count as unknown"):
        data = ps.load_file("a.csv", tags="tags")
    assert np.isnan(data.Y[:310]).sum() == 247
    said = cli("count", "a.csv", "--tags", "tags")
    assert "no share for 'refund'" in said.stderr and "refund" not in said.stdout


def test_a_check_from_before_the_new_tag_does_not_count_for_it(truth):
    sheet = before_refund(truth, 100).assign(tags_checked=np.where(truth.index < 10, "x", ""))
    done = ps.fill_tags(sheet, "tags", **QUIET)
    done.loc[10, "tags_checked"] = "x"
    named = ps.fill_tags(done, "tags", new_tags="refund", **QUIET)
    assert named["tags_unchecked_for_refund"][:12].isna().tolist() == [False] * 10 + [True, False]


def test_a_new_tag_of_which_there_are_only_examples_is_not_given_to_all(truth):
    sheet, true = before_refund(truth, 250), has(truth, "refund")
    examples = truth.index[true & (truth.index >= 250)][:12]
    sheet.loc[examples, "tags"] = truth["tags"]
    done = ps.fill_tags(sheet, "tags", new_tags="refund", **QUIET)
    written = has(done, "refund").drop(examples)[250:]
    assert true[written.index][written].mean() > 0.8 and written[true].mean() > 0.4
    done.to_csv("a.csv", index=False)
    refused = cli("train", "a.csv", "--tags", "tags", "-o", "m", ok=False)
    assert "no row is known to lack 'refund'" in refused.stderr


def test_a_misspelled_new_tag_is_refused(truth):
    for codebook in (None, CODEBOOK):
        with pytest.raises(ps.PywekaError, match=r"'refnud'.*'refund'"):
            ps.fill_tags(partly(truth, 50), "tags", new_tags="refnud", codebook=codebook)


def test_naming_a_new_tag_again_keeps_the_checks(truth):
    done = ps.fill_tags(before_refund(truth, 60), "tags", new_tags="refund", **QUIET)
    again = ps.fill_tags(
        done.assign(tags_unchecked_for_refund=None), "tags", new_tags="refund", **QUIET
    )
    assert again["tags_unchecked_for_refund"].isna().all()


def test_the_parent_of_an_unchecked_tag_has_no_share_either(truth):
    table = ps.count_tags(
        before_refund(truth, 100), "tags", codebook=CODEBOOK, new_tags="refund", **QUIET
    )
    assert set(CODEBOOK["tag"]) - set(table["tag"]) == {"refund", "Money"}


def test_a_column_of_ones_own_is_no_score(truth):
    sheet = partly(truth, 60).assign(tags_fees_score=np.arange(600) % 7)
    done = ps.fill_tags(ps.fill_tags(sheet, "tags", scores=True, **QUIET), "tags", **QUIET)
    assert done["tags_fees_score"].equals(sheet["tags_fees_score"])


@pytest.mark.parametrize("has_codebook", [False, True])
def test_a_code_that_is_the_same_number_is_a_correction_and_another_case_is_none(has_codebook):
    codes = {"fees": "1.1", "refund": "1.10", "app": "x"}
    frame = answers(600)[["text", "tags"]]
    frame = frame[frame["tags"].isin(codes)].replace({"tags": codes}).reset_index(drop=True)
    options = QUIET | {"codebook": [{"tag": c} for c in codes.values()] if has_codebook else None}
    done = ps.fill_tags(partly(frame, 60), "tags", **options)
    corrected = done[60:].index[done["tags"][60:] == "1.1"][:5]
    done.loc[corrected, "tags"] = "1.10"
    again = ps.fill_tags(done.assign(tags=done["tags"].str.upper()), "tags", **options)
    assert again.index[again["tags_filled_by_model"].isna()].tolist() == [*range(60), *corrected]


def test_several_columns_are_named_alike_in_each_round(truth):
    sheet = in_slots(partly(truth, 60))
    together, alone = (
        ps.fill_tags(sheet, SLOTS, **QUIET),
        ps.fill_tags(sheet, SLOTS[0], ignore=SLOTS[1:], **QUIET),
    )
    with pytest.raises(ps.PywekaError, match="were filled together"):
        ps.fill_tags(together, SLOTS[:2], **QUIET)
    with pytest.raises(ps.PywekaError, match="'Code 1' was filled by itself"):
        ps.fill_tags(alone, SLOTS, **QUIET)
    together["Code 1_checked"] = np.where(together.index == 70, "x", "")
    assert ps.fill_tags(together, SLOTS, **QUIET)["Code 1"][70] == together["Code 1"][70]


def test_the_child_of_a_label_that_is_off_is_not_filled(truth):
    sheet = truth[["text"]].assign(fees=1.0 * has(truth, "fees"), Money=1.0 * has(truth, "fees"))
    rows = truth.index[has(truth, "fees")][:10]
    sheet.loc[rows, ["fees", "Money"]] = np.nan, 0
    done = ps.fill_tags(sheet, labels=["fees", "Money"], codebook=CODEBOOK, **QUIET)
    assert not (done["fees"][rows] == 1).any()
