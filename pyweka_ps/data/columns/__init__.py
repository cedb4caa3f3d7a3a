"""What a column holds, and reading it: one way for files, DataFrames and Python objects."""

from ._cells import (
    NOT_AVAILABLE as NOT_AVAILABLE,
    ROWS_TO_SNIFF as ROWS_TO_SNIFF,
    Cells as Cells,
    Sheet as Sheet,
    present as present,
    shortened as shortened,
    spaces_in as spaces_in,
    tidy as tidy,
)
from ._date_spellings import is_date as is_date
from ._guessing import read_features as read_features
from ._numbers import is_number as is_number, unit_of as unit_of
from ._objects import holds_text as holds_text, read_objects as read_objects
from ._parsed_cells import NumberCells as NumberCells, as_numbers as as_numbers
from ._recoding import (
    are_iso_dates as are_iso_dates,
    match_by_name as match_by_name,
    recode as recode,
)
from ._spelling import cell_text as cell_text, cell_texts as cell_texts, number_text as number_text
from ._tags import read_tags as read_tags, tag_cells as tag_cells
