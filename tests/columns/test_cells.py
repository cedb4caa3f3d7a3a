"""Dates, units, quotes and first lines, as people type them."""

from datetime import datetime, timezone

import pytest
from helpers import cli
from tables import cells

from pyweka_ps import PywekaError, PywekaWarning, load_csv
from pyweka_ps.data._dataset import features_of


def milliseconds(*parts):
    return datetime(*parts, tzinfo=timezone.utc).timestamp() * 1000


@pytest.fixture
def column(write):
    def kind_and_values(values, name="v", **options):
        data = load_csv(write(f"a\t{name}\n" + "".join(f"1\t{v}\n" for v in values)), 1, **options)
        return data.X.header[0].kind, cells(features_of(data))[name]

    return kind_and_values


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d. %m. %Y", "%d.%m.%y", "%d/%m/%Y"),
        *("%m/%d/%Y", "%m/%d/%y", "%d-%m-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%y", "%d%b%Y"),
        *(
            "%b %d, %Y",
            "%B %dth %Y",
            "%A, %B %d, %Y",
            "%dth of %B, %Y",
            "%Y-%b-%d",
            "%Y. %m. %d.",
            "%d. %b. %Y",
        ),
    ],
)
@pytest.mark.parametrize("time", ["", " %H:%M", " %I:%M:%S %p"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_spellings_of_dates(column, spelling, time, case):
    days = [(2024, 3, 4), (2024, 3, 15), (1999, 11, 30)]
    moments = [(*day, 17, 30) if time else day for day in days]
    typed = [case(datetime(*moment).strftime(spelling + time)) for moment in moments]
    assert column(typed) == ("date", [milliseconds(*moment) for moment in moments])


@pytest.mark.parametrize(
    "typed",
    [
        "Mon, 04 Mar 2024 12:00:00 +0200",
        "Mon Mar 04 10:00:00 +0000 2024",
        "4 Mar 2024 11:00 GMT+1",
        "2024-03-04 10:00:00 UTC",
        "Mon Mar 04 2024 11:00:00 GMT+0100 (Central European Standard Time)",
        *("04/Mar/2024:03:00:00 -0700", "04MAR2024:10:00:00", "20240304T100000Z"),
        *("10:00 4 Mar '24", "2024. 03. 04. 10:00", "4 Mar 2024 10.00"),
        "Mar\u00a04,\u00a02024 at 10:00\u202fAM",
    ],
)
def test_offsets_count(column, typed):
    assert column([typed]) == ("date", [milliseconds(2024, 3, 4, 10)])


def test_day_and_month_that_could_be_swapped(column, write):
    with pytest.raises(
        PywekaError, match=r"line 3: '03/04/2024'.* day first or month first.*--date-order"
    ):
        column(["01/01/2024", "03/04/2024"])
    assert column(["01/01/2024", "03/03/2024"])[1][1] == milliseconds(2024, 3, 3)
    assert column(["03/04/2024"], date_order="MDY")[1] == [milliseconds(2024, 3, 4)]
    with pytest.raises(PywekaError, match="year first"):
        column(["24-03-15", "23-11-30"])
    assert column(["24-03-15"], date_order="ymd")[1] == [milliseconds(2024, 3, 15)]
    beside = load_csv(write("a,from,to\n1,03/04/2024,03/15/2024"), 1)
    assert beside.X[0, 0] == milliseconds(2024, 3, 4)


def test_new_dates_are_read_in_the_order_of_training(write, tmp_path):
    train = write("late,when\n0,01/15/2024\n0,01/16/2024\n1,12/15/2024\n1,12/16/2024\n")
    cli("train", train, "--labels", 1, "--method", "cm", "-o", tmp_path / "m")
    result = cli("predict", tmp_path / "m", write("when\n12/01/2024\n01/12/2024\n", "b.csv"))
    assert (result.stdout, result.stderr) == ("late\n1\n0\n", "")


@pytest.mark.parametrize("odd", ["TBD", "next week", "31.02.2024", "03.15.2024"])
def test_one_odd_cell_among_dates_is_missing(column, odd):
    with pytest.warns(
        PywekaWarning, match=f"line 3: '{odd}' in column 'v' is not a date.* missing"
    ):
        kind, values = column(["15.03.2024", odd, "16.03.2024"])
    assert (kind, values[:2]) == ("date", [milliseconds(2024, 3, 15), None])


@pytest.mark.parametrize(
    ("values", "name", "can_be_read"),
    [
        (["4 März 2024", "5 Dezember 2024"], "v", False),
        (["2024年3月4日"], "v", False),
        (["Mar 2024", "2024-04"], "v", False),
        (["4-Mar", "5-Mar"], "v", False),
        (["20240304", "20240305"], "v", True),
        (["45355", "45356"], "due_date", True),
        (["45355", "45356"], "day", True),
    ],
)
def test_dates_do_not_slip_through(column, values, name, can_be_read):
    with pytest.warns(PywekaWarning, match="line 2: .* looks like a date"):
        column(values, name)
    if can_be_read:
        assert column(values, name, types={name: "date"})[1][0] == milliseconds(2024, 3, 4)


@pytest.mark.parametrize("spelling", ["{} kg", "{}kg", "${}", "{} €", "USD {}", "{}%", "{} °C"])
def test_one_unit_down_a_column(column, spelling):
    typed = [spelling.format(figure) for figure in (12, 13.5, "1,400")]
    with pytest.warns(PywekaWarning, match="line 2: .* read as numbers of"):
        assert column(typed) == ("numeric", [12, 13.5, 1400])
    assert column(typed, types={"v": "numeric"})[1] == [12, 13.5, 1400]
    assert column(typed, types={"v": "nominal"})[1] == typed


@pytest.mark.parametrize(
    "values",
    [
        ["12 kg", "500 g"],
        ["2 rooms", "3 rooms", "5 rooms"],
        ["1 g", "2 kg", "3 lb", "4 oz"],
        ["5 W", "7 W", "9 W"],
        [f"{n}.5K" for n in range(8)],
        ["30 days", "60 days", "prepaid"],
    ],
)
def test_mixed_or_strange_units_get_a_warning(column, values):
    with pytest.warns(PywekaWarning, match=f"line 2: '{values[0]}'.* not read as one"):
        assert column(values) == ("nominal", values)


@pytest.mark.parametrize(
    "values",
    [
        ["2D", "3D"],
        ["1980s", "1990s", "2000s"],
        ["1st", "2nd", "3rd", "4th"],
        ["1.2.10", "1.3.12", "2.0.1"],
        ["May", "June"],
    ],
)
def test_categories_stay_categories(column, values):
    assert column(values) == ("nominal", values)


def test_a_column_of_vectors_gets_a_warning(column):
    with pytest.warns(PywekaWarning, match="list of numbers"):
        column(["[0.1, 0.2]", "[0.3 0.4]"])


def test_a_row_of_totals_gets_a_warning(write):
    with pytest.warns(PywekaWarning, match="Line 4 says 'Total'"):
        load_csv(write("who,x,tags\nme,1,a\nyou,2,b\nTotal,3,\n"), tags="tags")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            r"a,v|1,'it\'s 5\%, \"so\"\nnew \\'|0,?|0,red",
            {},
            ['it\'s 5%, "so"\nnew \\', None, "red"],
        ),
        ("a,v|1,'north marsh'|0,hill", {}, ["north marsh", "hill"]),
        ("'a';'v'|'1';'it''s'|'0';'red'", {}, ["it's", "red"]),
        ("a,v|1,~x,y~|0,z", {"quote": "~"}, ["x,y", "z"]),
        ('a,v|1,"so|0,5"', {"quote": "None"}, ['"so', '5"']),
        ("a,v|1,'so it is'|0,she said", {}, ["'so it is'", "she said"]),
        ("a,v|1,'tis|0,the dogs'", {}, ["'tis", "the dogs'"]),
        ("a,v|1,'=1+1|0,'x'", {}, ["'=1+1", "'x'"]),
    ],
)
def test_quotes(write, content, options, expected):
    data = load_csv(write(content.replace("|", "\n")), 1, **options)
    assert (data.label_names, cells(features_of(data))) == (["a"], {"v": expected})


def test_a_stray_quote_that_joins_rows_of_commas(write):
    with pytest.warns(PywekaWarning, match="joins lines 2 to 3.*--quote none"):
        load_csv(write('a,b,v\n1,0,"so\n0,1,5"\n1,1,x\n'), 2)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("hello,1,0\nbye,0,1\n", {"labels": -2}),
        ("hello,1,1\nbye,0,1\n", {"labels": -2}),
        ("red,0,1\nred,1,1\n", {"labels": -2}),
        ("7,3,1\n8,4,0\n", {"labels": -1}),
        ("2024-03-04,yes,no\n2024-03-05,no,no\n", {"labels": -2}),
        ("red,,1\nblue,5,0\n", {"labels": -1}),
        ("a finch sings at dawn,bird\ndrops on the roof,rain\n", {"tags": "2"}),
        ("a finch sings at dawn,bird\nso does a lark,bird\n", {"tags": "tags"}),
    ],
)
def test_a_first_line_of_values_is_not_taken_for_names(write, content, options):
    with pytest.raises(PywekaError, match="--no-header"):
        load_csv(write(content), **options)
    data = load_csv(write(content), **options | {"tags": options.get("tags") and "2"}, header=False)
    assert (len(data.Y), data.feature_names[0]) == (2, "1")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("hello,0,1\nbye,1,1\n", {"labels": -2}),
        ("great film,Y,N\nbad one,N,Y\n", {"labels": -2}),
        ("a finch sings at dawn,2\ndrops on the roof,1\n", {"tags": "2"}),
    ],
)
def test_a_first_line_that_could_be_either_gets_a_warning(write, content, options):
    with pytest.warns(PywekaWarning, match="line 1 for names.*--no-header"):
        load_csv(write(content), **options)


@pytest.mark.parametrize(
    ("content", "labels"),
    [("0,1,2\n1,0,5\n", 2), ("x,y\n5,1\n", -1), ("id,2023,2024,a\nA1,5,6,1\n", -1)],
)
def test_names_that_resemble_values(write, content, labels):
    assert len(load_csv(write(content), labels).Y) == 1


def test_letter_case_of_names_counts_only_where_it_tells_two_apart(write):
    data = load_csv(write("ID,x,X,Tags\n1,2,3,a\n"), tags="tags", ignore=["id", "X"])
    assert data.feature_names == ["x"]


def test_a_trailing_minus_does_not_make_categories_of_numbers(write):
    with pytest.raises(PywekaError, match=r"line 2: '2\.40-' in column 'x' is not a number"):
        load_csv(write("x,tags\n2.40-,a\n1.10,b\n0.70-,a\n"), tags="tags")


@pytest.mark.parametrize("stray", ["11-12", "U283", "<5", "n.d."])
def test_a_stray_cell_among_numbers_is_missing_and_named(column, stray, capsys):
    assert column([*range(10), stray]) == ("numeric", [*range(10), None])
    assert f"line 12: '{stray}' in column 'v' is no number" in capsys.readouterr().err
    with pytest.raises(PywekaError, match="is not a number"):
        column([*range(5), stray])


@pytest.mark.parametrize("number", ["3 kg", "$5", "(12)", "2.40-", "7%", "1,25"])
def test_a_number_in_another_form_is_never_dropped(column, number):
    with pytest.raises(PywekaError, match=r"line 42: .* is not a number"):
        column([*(n + 0.5 for n in range(40)), number])


def test_pounds_are_money_beside_money_and_a_mass_beside_a_mass(column):
    assert column(["£1", "£2", "3 pounds"], types={"v": "numeric"})[1] == [1, 2, 3]
    assert column(["1 kg", "2 kg", "1 pounds"], types={"v": "numeric"})[1][2] == 0.45359237
