"""The account of how a file was read."""

import json

import pytest
from helpers import cli

from pyweka_ps import load_file

SHEET = """Visits of May

;id;note;fee;day;site;tags
0;A1;the card does not work;1,5;13.05.2024;north;card|fraud
1;A2;I want a refund of the fee;2,25;14.05.2024;south;refund

2;A3;please send a new card;3;15.05.2024;north;card
"""
ACCOUNT = """\
Read 3 rows of {path}: separator ';', header on line 3, 1 empty row skipped, decimal comma.
  Tags in 'tags', cut at '|': 'card', 'fraud', 'refund'
  Text: 'note'
  Numbers: 'fee'
  Dates: 'day' (day first)
  Categories: 'site'
  Left out 'id': it is ignored
  Left out the first column: it has no name, so it is taken for row numbers.
"""
OPTIONS = "--tags", "tags", "--ignore", "id"


@pytest.mark.parametrize(
    "command",
    ["info", "train -o m --method bm", "evaluate --method bm --cv 3", "transform -o t --method bm"],
)
def test_commands_say_what_they_read(command, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(SHEET)
    assert cli(*command.split(), path, *OPTIONS).stderr.startswith(ACCOUNT.format(path=path))


def test_with_json_it_is_a_part_of_the_answer(write):
    result = cli("info", path := write(SHEET), *OPTIONS, "--json")
    lines = [line.strip() for line in ACCOUNT.format(path=path).splitlines()]
    assert (json.loads(result.stdout)["reading"], result.stderr) == (lines, "")


def test_python_prints_it_if_asked(write, capsys):
    load_file(path := write(SHEET), tags="tags", ignore="id", verbose=True)
    assert capsys.readouterr().out == ACCOUNT.format(path=path)


@pytest.mark.parametrize(
    ("content", "options", "option"),
    [
        ('x\ta\n"so\t1\nit is 5"\t0\n', "--labels -1", '--quote "'),
        ("hello,0,1\nbye,1,1\n", "--labels -2", "--header-rows 1"),
        ('x,t\n1,"a, b"\n2,"a, b"\n', "--tags t", "--tag-separator ,"),
        ("x,t\n20240304,a\n20240305,b\n", "--tags t", "--type x=numeric"),
    ],
)
def test_an_option_turns_its_guess_off(write, content, options, option):
    words = "info", write(content), "--json", *options.split()
    assert cli(*words).stderr.startswith("Warning") and not cli(*words, *option.split()).stderr
