import coded
import numpy as np
import pandas as pd
import pytest
from helpers import cli, error_of

import pyweka_ps as ps
from pyweka_ps.data import labels_of

CODEBOOK = coded.CODEBOOK.replace("cards", "Cards, old and new")
TAGS = CODEBOOK["tag"].tolist()


def tags_of(data):
    return [{data.label_names[j] for j in np.flatnonzero(row == 1)} for row in data.Y]


@pytest.fixture
def read(tmp_path):
    def read_cells(*cells, codebook=CODEBOOK, **options):
        frame = pd.DataFrame({"x": range(len(cells)), "tags": cells})
        frame.to_csv(tmp_path / "a.csv", index=False)
        return ps.load_file(tmp_path / "a.csv", tags="tags", codebook=codebook, **options)

    return read_cells


def test_every_tag_is_a_label_and_a_child_implies_its_parent(read):
    data = read("fees", "app;refund", "Tech", "?", "[]")
    assert data.label_names == TAGS and np.isnan(data.Y[3]).all()
    wanted = [{"fees", "Money"}, {"app", "Tech", "refund", "Money"}, {"Tech"}, set(), set()]
    assert tags_of(data) == wanted
    assert [label.parent for label in data.take([0]).Y.header] == CODEBOOK["parent"].tolist()


@pytest.mark.parametrize(
    "cell",
    [
        "Tech;Cards, old and new",
        "Cards, old and new, Tech",
        "cards,old and  NEW|TECH",
        "Tech / Cards, old and new;",
        "Ｔｅｃｈ；Cards, old and new",
        "Tech\nCards, old and new",
        '["tech", "Cards, old and new"]',
        'Tech,"Cards, old and new"',
    ],
)
def test_it_settles_where_a_cell_is_cut(read, cell):
    both = {"Tech", "Cards, old and new"}
    assert tags_of(read(cell, "Cards, old and new")) == [both, both - {"Tech"}]


def test_a_space_cuts_only_if_no_tag_has_one(read):
    def book(*tags):
        return [{"tag": tag} for tag in tags]

    assert tags_of(read("staff general", codebook=book("staff", "general"))) == [
        {"staff", "general"}
    ]
    with pytest.raises(ps.PywekaError, match="nearest tag there is 'staff: general'"):
        read("staff general", codebook=book("staff", "general", "staff: general"))
    assert tags_of(read("NA", "EU; NA", codebook=book("EU", "NA"))) == [{"NA"}, {"EU", "NA"}]
    assert tags_of(
        read("1,2", "17", codebook=pd.DataFrame({"tag": [1, 2, 17], "parent": [None, None, 2]}))
    ) == [{"1", "2"}, {"17", "2"}]


def test_codes_are_neither_joined_nor_lost_to_a_decimal_point(read):
    book = [{"tag": tag} for tag in ("1", "2", "12", "n-a")] + [{"tag": "3", "parent": "1.0"}]
    assert tags_of(read("1 2", "12", "3.0", codebook=book)) == [{"1", "2"}, {"12"}, {"1", "3"}]


def test_another_tag_is_refused_with_the_nearest(read):
    with pytest.raises(ps.PywekaError, match=r"a.csv: line 3: .* 'refnud'.* nearest .* 'refund'"):
        read("fees", "app;refnud")


def test_a_tag_that_should_be_alone_and_is_not_is_named(read):
    with pytest.warns(ps.PywekaWarning, match="marks 'No answer' as alone"):
        read("No answer;fees", "app")


@pytest.mark.parametrize("form", ["csv", "semicolons", "xlsx", "parquet", "jsonl", "arff", "sheet"])
def test_it_may_be_in_any_format_or_in_the_same_workbook(form, tmp_path):
    rows, book = pd.DataFrame({"x": [1, 2], "tags": ["fees", "No answer"]}), tmp_path / f"b.{form}"
    with pd.ExcelWriter(source := tmp_path / "a.xlsx") as workbook:
        if form == "sheet":
            CODEBOOK.to_excel(workbook, sheet_name=(book := "Codes"), index=False)
        rows.to_excel(workbook, sheet_name="Rows", index=False)
    if form == "csv":
        CODEBOOK.to_csv(book, index=False)
    elif form == "semicolons":
        text = CODEBOOK.rename(columns=str.title).to_csv(index=False, sep=";")
        book.write_text(f"Our codebook\n\n{text}\n\n", encoding="utf-8-sig")
    elif form == "xlsx":
        CODEBOOK.to_excel(book, index=False)
    elif form == "parquet":
        CODEBOOK.assign(alone=CODEBOOK["alone"] == "x").to_parquet(book)
    elif form == "jsonl":
        CODEBOOK.replace("", None).to_json(book, orient="records", lines=True)
    elif form == "arff":
        head = "".join(f"@attribute {name} string\n" for name in CODEBOOK)
        lines = (",".join(f"'{c}'" if c else "?" for c in row) for row in CODEBOOK.to_numpy())
        book.write_text(f"@relation b\n{head}@data\n" + "\n".join(lines))
    header = ps.load_file(source, tags="tags", codebook=book).Y.header
    assert [(c.name, c.parent, "x" * c.alone) for c in header] == [*map(tuple, CODEBOOK.to_numpy())]


def test_a_plain_list_keeps_its_commas(read, write):
    assert read("Tech", codebook=write("tag\n" + "\n".join(TAGS), "b.csv")).label_names == TAGS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,parent\na,\n", "no column 'tag'"),
        ("tag,parent\na,\nA,\n", "line 3: 'A' .* listed twice"),
        ("tag,description\na,one\n,two\n", "line 3 has no tag"),
        ("tag,parent\na,b\nb,c\nc,b\n", "'b', 'c' are each other's parents"),
        ("tag,parent\nbilling,\na,biling\n", "'biling' of 'a' has no row. If it is not 'billing'"),
        ("tag,alone\na,perhaps\n", "line 2: 'perhaps' .* neither yes nor no"),
    ],
)
def test_a_faulty_codebook_is_refused(read, write, text, cause):
    with pytest.raises(ps.PywekaError, match=rf"b.csv: .*{cause}"):
        read("a", codebook=write(text, "b.csv"))


def test_a_missing_codebook_is_named(write):
    done = cli("info", write("x,tags\n1,a\n"), "--tags", "tags", "--codebook", "b.csv", ok=False)
    assert "no codebook 'b.csv'" in error_of(done)


def test_a_parent_needs_no_row(read):
    book = [{"tag": "a1", "parent": "A"}, {"tag": "b", "parent": "b"}]
    assert tags_of(read("a1", "b", codebook=book)) == [{"a1", "A"}, {"b"}]


def test_label_columns_keep_their_names_and_order(write):
    data = ps.load_file(write("x,APP,fees,Tech\n1,1,1,0\n2,0,?,1\n"), -3, codebook=CODEBOOK)
    assert [(c.name, c.parent) for c in data.Y.header] == [
        ("APP", "Tech"),
        ("fees", ""),
        ("Tech", ""),
    ]
    np.testing.assert_array_equal(data.Y, [[1, 1, 1], [0, np.nan, 1]])
    with pytest.raises(ps.PywekaError, match="label 'ap' is not in the codebook"):
        ps.load_file(write("x,ap\n1,1\n2,0\n"), -1, codebook=CODEBOOK)


def test_mulans_nested_xml_gives_the_same_hierarchy(write):
    inner = '<label name="b"><label name="c"/></label>'
    write(
        f'<labels xmlns="urn:x"><label name="a">{inner}</label><label name="d"/></labels>', "m.xml"
    )
    head = "".join(f"@attribute {name} {{0,1}}\n" for name in "cbad")
    arff = write(
        f"@relation m\n@attribute x numeric\n{head}@data\n1,1,0,0,0\n2,0,0,1,1\n", "m.arff"
    )
    for data in (
        ps.load_arff(arff),
        ps.load_file(write("x,c,b,a,d\n1,1,0,0,0\n2,0,0,1,1\n", "m.csv")),
    ):
        assert [label.parent for label in data.Y.header] == ["b", "a", "", ""]
        assert tags_of(data) == [{"a", "b", "c"}, {"a", "d"}]


def test_a_data_set_in_memory_takes_a_codebook():
    data = ps.Dataset("d", ["one", "two", "three"], [["FEES"], None, []]).with_codebook(CODEBOOK)
    assert data.label_names == TAGS and tags_of(data)[0] == {"fees", "Money"}
    assert labels_of(data).is_tagged.tolist() == [True, False, True]
