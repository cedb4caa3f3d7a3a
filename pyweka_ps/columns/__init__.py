"""What a column holds, and reading it: one way for files, DataFrames and Python objects."""

from ._categories import (
    WITHHELD as WITHHELD,
    are_yes_and_no as are_yes_and_no,
    warn_of_lookalikes as warn_of_lookalikes,
)
from ._cells import (
    ID_NAME as ID_NAME,
    MOST_CHARACTERS as MOST_CHARACTERS,
    NOT_AVAILABLE as NOT_AVAILABLE,
    ROWS_TO_SNIFF as ROWS_TO_SNIFF,
    Cells as Cells,
    Origin as Origin,
    RawColumn as RawColumn,
    TypedNumber as TypedNumber,
    present as present,
    shortened as shortened,
    spaces_in as spaces_in,
    tidy as tidy,
    tidy_typed as tidy_typed,
)
from ._date_spellings import (
    is_date as is_date,
    moment_of as moment_of,
    resembles_a_date as resembles_a_date,
)
from ._dates import are_iso_dates as are_iso_dates
from ._figures import is_number as is_number
from ._marks import (
    IF_A_FRACTION as IF_A_FRACTION,
    check_minus_one as check_minus_one,
    is_fraction as is_fraction,
    label_value as label_value,
    number_of as number_of,
)
from ._names import (
    find_columns as find_columns,
    label_order as label_order,
    places_of as places_of,
    same_names as same_names,
    split_names as split_names,
)
from ._objects import (
    column_of_array as column_of_array,
    column_of_categories as column_of_categories,
    column_of_objects as column_of_objects,
    is_missing as is_missing,
)
from ._parsed_cells import NumberCells as NumberCells, as_numbers as as_numbers
from ._reader import (
    declared_kind as declared_kind,
    read_as_trained as read_as_trained,
    read_for_training as read_for_training,
    reading_of as reading_of,
    under_header as under_header,
)
from ._recoding import match_by_name as match_by_name, recode as recode
from ._spelling import cell_text as cell_text, cell_texts as cell_texts, number_text as number_text
from ._texts import (
    repeats_short_values as repeats_short_values,
    share_words as share_words,
    words_of as words_of,
)
