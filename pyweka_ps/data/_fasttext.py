"""fastText's format: a text on each line, with its tags as __label__NAME."""

import json
import re

from ._sheet import Sheet, tidy

LABEL = re.compile(r"__label__((?:(?!__label__)\S)+)\s*")


def read_fasttext(text: str) -> Sheet:
    """The columns are named text and tags."""
    numbered = dict(enumerate(text.rstrip().split("\n"), start=1))
    rows = {number: line for number, line in numbered.items() if line.strip()}
    texts = tuple(LABEL.sub("", line).strip() for line in rows.values())
    tags = tuple(
        json.dumps([name.rstrip(",") for name in LABEL.findall(line)], ensure_ascii=False)
        for line in rows.values()
    )
    empty = [number for number in numbered if number not in rows]
    columns = [tidy(texts), tidy(tags)], [texts, tags]
    return Sheet(
        ["text", "tags"], *columns, list(rows), empty, kinds={"text": "string"}, tags="tags"
    )
