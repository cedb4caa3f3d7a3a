"""Labels: which are on and which are known, and reading them from a sheet's cells."""

from ._blanks import unticked_rows as unticked_rows, with_blanks_read as with_blanks_read
from ._guesses import (
    DRAWN as DRAWN,
    MEASURED as MEASURED,
    OF_LABELS as OF_LABELS,
    AddedColumns as AddedColumns,
    added_places as added_places,
    checked_rows as checked_rows,
    columns_with_guesses as columns_with_guesses,
    filled_labels as filled_labels,
    guessed_cells as guessed_cells,
    marked_rows as marked_rows,
    place_of as place_of,
    sample_marks as sample_marks,
)
from ._label_columns import (
    HOW_TO_NAME_TAGS as HOW_TO_NAME_TAGS,
    read_label_columns as read_label_columns,
)
from ._label_matrix import (
    MOST_WIDE_LABEL_CELLS as MOST_WIDE_LABEL_CELLS,
    check_label_cells as check_label_cells,
    label_type as label_type,
    tag_matrix as tag_matrix,
)
from ._tag_columns import (
    read_tag_columns as read_tag_columns,
    records_by as records_by,
    warn_of_a_row_for_each_tag as warn_of_a_row_for_each_tag,
    warn_of_more_tag_columns as warn_of_more_tag_columns,
)
from ._tag_lists import read_tag_lists as read_tag_lists
from ._tags import tag_cells as tag_cells, tag_spelling as tag_spelling
from ._valued_tags import read_valued_tags as read_valued_tags
