"""Labels: which are on and which are known, and reading them from a sheet's cells."""

from ._codebook import CODEBOOK_COLUMNS as CODEBOOK_COLUMNS, Codebook as Codebook
from ._guesses import (
    DRAWN as DRAWN,
    MEASURED as MEASURED,
    OF_LABELS as OF_LABELS,
    SCORE as SCORE,
    UNCHECKED as UNCHECKED,
    AddedColumns as AddedColumns,
    added_places as added_places,
    columns_with_guesses as columns_with_guesses,
    filled_labels as filled_labels,
    sample_marks as sample_marks,
)
from ._hierarchy import Hierarchy as Hierarchy
from ._label_columns import HOW_TO_NAME_TAGS as HOW_TO_NAME_TAGS
from ._labels import (
    MOST_WIDE_LABEL_CELLS as MOST_WIDE_LABEL_CELLS,
    Labels as Labels,
    check_label_cells as check_label_cells,
)
from ._row_keys import (
    REVISED as REVISED,
    REVISED_BEFORE_SAMPLE as REVISED_BEFORE_SAMPLE,
    UNREVISED as UNREVISED,
    History as History,
    row_keys as row_keys,
    rows_answered_last as rows_answered_last,
    with_added_columns_in_place as with_added_columns_in_place,
)
from ._sheet_labels import (
    SheetLabels as SheetLabels,
    read_sheet_labels as read_sheet_labels,
    read_sheet_tags as read_sheet_tags,
)
from ._tag_columns import (
    records_by as records_by,
    warn_of_a_row_for_each_tag as warn_of_a_row_for_each_tag,
    warn_of_more_tag_columns as warn_of_more_tag_columns,
)
from ._tag_lists import LISTS as LISTS, read_tag_lists as read_tag_lists
from ._tag_separators import without_entities as without_entities
from ._tags import TagCells as TagCells, tag_cells as tag_cells
from ._typed_tags import column_of_tags as column_of_tags, with_names as with_names
