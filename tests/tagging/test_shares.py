import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from coded import CODEBOOK, WORDS, answers, has, partly
from helpers import cli, data_file, error_of

import pyweka_ps as ps
from pyweka_ps.labels import Labels
from pyweka_ps.tagging._shares import Evidence, differences

OPTIONS = {"ignore": ["region", "half"], "verbose": False}
WORDS_ONLY = "--tags", "tags", "--ignore", "region,half"


@pytest.fixture(scope="module")
def truth():
    return answers(1500)


def evidence(y, f, n_tagged):
    is_tagged = np.arange(len(y)) < n_tagged
    labels = Labels.of(np.where(np.c_[is_tagged], y, np.nan))
    return Evidence(labels, f, labels.known, np.ones(len(y), bool), labels)


def test_it_agrees_with_ppi_python():
    random = np.random.default_rng(0)
    f = random.beta(0.6, 1.2, 5000)
    found = evidence(np.c_[random.random(5000) < 0.8 * f], np.c_[f], 500).estimate(f >= 0)
    # From ppi_mean_pointestimate and ppi_mean_ci of ppi-python 0.2.3. Its interval is for an
    # endless population, and so a little wider.
    assert found.share[0] == pytest.approx(0.277299, abs=1e-4)
    assert [found.low[0], found.high[0]] == pytest.approx([0.245026, 0.309572], abs=0.003)


@pytest.mark.parametrize("skill", [0.0, 0.9])
def test_intervals_hold_for_rare_tags_and_small_segments_that_the_model_cannot_see(skill):
    random, held, errors = np.random.default_rng(0), [], []
    segments = np.searchsorted([0.01, 0.06, 0.4], random.random(3000))
    rates = np.array([0.005, 0.03, 0.3]) * np.c_[[3, 2.5, 0.4, 1]][segments]
    for _ in range(150):
        y = random.random(rates.shape) < rates
        f = np.where(random.random(y.shape) < skill, 0.05 + 0.6 * y, y.mean(axis=0)) ** 1.5
        own = evidence(y, f, 200)
        for rows in (segments >= 0, *(segments == each for each in range(4))):
            found, true = own.estimate(rows), y[rows].mean(axis=0)
            held.append((found.low <= true + 1e-9) & (true <= found.high + 1e-9))
        errors.append([own.estimate(segments >= 0).share, y[:200].mean(axis=0)] - y.mean(axis=0))
    assert np.reshape(held, (150, 5, 3)).mean(axis=0).min() >= 0.92
    ours, alone = np.abs(errors).mean(axis=(0, 2))
    assert ours < (0.6 if skill else 1.05) * alone


def test_equal_segments_are_seldom_said_to_differ_however_many_tests_there_are():
    random, n_alarms = np.random.default_rng(0), 0
    for _ in range(60):
        f, segments = random.beta(0.3, 2, (2000, 20)), random.integers(6, size=2000)
        own = evidence(random.random(f.shape) < f, f, 400)
        sides = (
            [own.estimate((segments == s) == side) for s in range(6)] for side in (True, False)
        )
        n_alarms += differences(*sides).any()
    assert n_alarms <= 3


def test_count_gives_each_tags_share_overall_and_by_segment(truth, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = partly(truth, 400)
    sheet.loc[::7, "region"] = sheet["region"].str.upper()
    sheet.to_csv("a.csv", index=False)
    done = cli(
        "count", "a.csv", *WORDS_ONLY, "--by", "region", "-o", "s.xlsx", "--report", "s.html"
    )
    table = pd.read_excel("s.xlsx", engine="calamine")
    assert [*table] == ["tag", "region", "share", "low", "high", "rows", "differs"]
    assert table["region"].fillna("").tolist() == [r for r in ("", "north", "south") for _ in WORDS]
    true = [
        has(truth if pd.isna(region) else truth[truth["region"] == region], tag).mean()
        for tag, region in zip(table["tag"], table["region"], strict=True)
    ]
    assert ((table["low"] <= true) & (true <= table["high"])).sum() >= 17
    assert (table["high"] - table["low"]).max() < 0.12
    differs = table.dropna(subset="differs").set_index(["tag", "region"])["differs"].to_dict()
    assert (differs["fees", "north"], differs["fees", "south"]) == ("higher", "lower")
    assert {tag for tag, _ in differs} <= {"fees", "No answer"}
    assert "'fees' is higher in 'north'" in done.stdout
    assert (tmp_path / "s.html").read_text().count('class="track"') == len(table)
    assert "No segment differs" in cli("count", "a.csv", *WORDS_ONLY, "--by", "half").stderr

    said = cli("tag", "a.csv", *WORDS_ONLY, "--scores", "-o", "b.csv", "--report", "b.html").stdout
    assert "Do not count these tags" in said
    assert (tmp_path / "b.html").read_text().count('class="track"') == len(WORDS)
    again = cli("count", "b.csv", *WORDS_ONLY, "--by", "region").stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(again)), table)


def test_python_gives_a_frame_of_the_same_kind_and_parents_hold_their_children(truth):
    sheet = partly(truth[:500], 150)
    table = ps.count_tags(sheet, "tags", by="region", codebook=CODEBOOK, **OPTIONS)
    polars = ps.count_tags(pl.from_pandas(sheet), "tags", by="region", codebook=CODEBOOK, **OPTIONS)
    assert polars["share"].to_list() == table["share"].tolist()
    shares = table.fillna({"region": ""}).pivot(index="region", columns="tag", values="share")
    assert (shares["Money"] >= shares["fees"]).all() and (shares["Tech"] >= shares["app"]).all()


def test_a_sheet_that_people_have_finished_is_just_counted(truth):
    table = ps.count_tags(truth, "tags", **OPTIONS).set_index("tag")
    for column in ("share", "low", "high"):
        assert table[column]["app"] == pytest.approx(has(truth, "app").mean(), abs=1e-4)


def test_dates_are_cut_by_month_or_year(truth):
    days = ["28/12/2023", "03/01/2024", "13/01/2024", "02/02/2024", None]
    sheet = truth[:50].assign(day=days * 10)
    for per, names in (("month", ["2023-12", "2024-01", "2024-02"]), ("year", ["2023", "2024"])):
        table = ps.count_tags(sheet, "tags", by="day", per=per, **OPTIONS)
        assert table["day"].dropna().unique().tolist() == [*names, "(blank)"]
    assert table.groupby("day")["rows"].first().tolist() == [10, 10, 30]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "regoin"], "Did you mean 'region'"),
        (["--by", "text"], "limit of 200 segments"),
        (["--by", "region", "--per", "year"], "holds no dates"),
        (["--per", "year"], "a column of dates as --by"),
    ],
)
def test_a_wrong_segment_is_refused(truth, tmp_path, options, cause):
    partly(truth, 100).to_csv(tmp_path / "a.csv", index=False)
    assert cause in error_of(cli("count", tmp_path / "a.csv", *WORDS_ONLY, *options, ok=False))


def test_rows_that_are_no_random_sample_need_a_checked_one(truth):
    searched = truth["text"].str.contains("fee|card") & (truth.index < 700)
    sheet = truth.assign(tags=truth["tags"].where(searched))
    with pytest.raises(ps.PywekaError, match=r"not a random sample.* --sample 100"):
        ps.count_tags(sheet, "tags", **OPTIONS)
    done = ps.fill_tags(sheet, "tags", sample=150, **OPTIONS)
    with pytest.raises(ps.PywekaError, match="Check the 150 rows that 'tags_sample' marks"):
        ps.count_tags(done, "tags", **OPTIONS)
    is_drawn = done["tags_sample"].notna()
    done = done.assign(
        tags=truth["tags"].where(is_drawn, done["tags"]), tags_checked=done["tags_sample"]
    )
    fees = ps.count_tags(done, "tags", **OPTIONS).set_index("tag").loc["fees"]
    assert fees["share"] == pytest.approx(has(truth, "fees").mean(), abs=0.05)
    assert fees["high"] < has(truth[searched], "fees").mean()


@pytest.mark.parametrize("sample", [None, 300])
def test_rows_that_were_corrected_for_being_wrong_bias_no_share(truth, sample):
    done = ps.fill_tags(partly(truth, 200), "tags", sample=sample, **OPTIONS)
    before = ps.count_tags(done, "tags", **OPTIONS).set_index("tag")
    for tag in ("refund", "app"):  # Then the model errs there only by writing too much.
        missed = done.index[has(truth, tag) & ~has(done, tag)]
        done.loc[missed, "tags"] = truth["tags"][missed]
    for sheet in (done, ps.fill_tags(done, "tags", **OPTIONS)):
        after = ps.count_tags(sheet, "tags", **OPTIONS).set_index("tag")
        assert (after["share"] - before["share"]).abs().max() < 0.02


def test_rows_with_no_answer_get_no_tag_and_are_not_counted(truth):
    is_empty = truth.index[:300] % 4 == 0
    sheet = truth[:300].mask(np.c_[is_empty] & truth.columns.isin(["text", "tags"]))
    assert ps.fill_tags(sheet, "tags", verbose=False)["tags"][is_empty].isna().all()
    table = ps.count_tags(sheet, "tags", verbose=False).set_index("tag")
    assert table["rows"]["app"] == 225
    assert table["share"]["app"] == pytest.approx(has(sheet[~is_empty], "app").mean(), abs=1e-4)


def test_a_row_is_in_the_month_of_its_own_clock(truth):
    for moments in (
        ["2024-01-31T23:30-05:00", "2024-03-01T00:30+01:00"],
        pd.to_datetime(["2024-01-01", "2024-03-01"]).tz_localize("Europe/Berlin").tolist(),
    ):
        table = ps.count_tags(
            truth[:20].assign(at=moments * 10), "tags", by="at", per="month", **OPTIONS
        )
        assert table["at"].dropna().unique().tolist() == ["2024-01", "2024-03"]


def test_a_random_sample_of_a_large_vocabulary_is_not_refused():
    frame = pd.read_csv(data_file("goemotions-test.csv.bz2"), usecols=["text", "tags"])
    sheet = partly(frame.sample(2500, random_state=0, ignore_index=True), 200)
    assert ps.count_tags(sheet, "tags", verbose=False)["tag"][0] == "neutral"


def test_a_tag_or_a_segment_is_only_text_in_the_table_and_the_report(truth, tmp_path):
    sheet = truth[:60].replace({"half": {"a": "=1+1", "b": "<b>"}})
    sheet.assign(tags=sheet["tags"].str.replace("app", "<script>")).to_csv(tmp_path / "a.csv")
    report = tmp_path / "s.html"
    done = cli("count", tmp_path / "a.csv", *WORDS_ONLY, "--by", "half", "--report", report)
    assert ",'=1+1," in done.stdout and ",=1+1," not in done.stdout
    assert "&lt;script&gt;" in report.read_text() and "<script>" not in report.read_text()
