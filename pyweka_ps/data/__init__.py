"""Multi-label data sets: files, the benchmark catalogue and Weka's Instances."""

from ._arrays import (
    as_array as as_array,
    column_names as column_names,
    plain as plain,
    with_header as with_header,
)
from ._dataset import (
    Dataset,
    features_of as features_of,
    labelled as labelled,
)
from ._frames import as_frame as as_frame, is_pandas_frame as is_pandas_frame
from ._inputs import (
    Columns as Columns,
    Examples as Examples,
    in_label_order as in_label_order,
    read_examples as read_examples,
    read_for_prediction as read_for_prediction,
    with_columns as with_columns,
    with_iso_dates_read as with_iso_dates_read,
)
from ._instances import from_instances
from ._label_matrix import binary_column as binary_column
from ._labels import on_value as on_value, split_table as split_table
from ._names import label_order as label_order
from ._options import ReadOptions as ReadOptions
from ._tag_lists import read_tag_lists as read_tag_lists
from ._types import MatrixLike as MatrixLike, Rows as Rows
from ._unknown_labels import (
    has_all_labels as has_all_labels,
    has_any_label as has_any_label,
    labelled_rows as labelled_rows,
    whole_rows as whole_rows,
)
from .columns import (
    ID_NAME as ID_NAME,
    WITHHELD as WITHHELD,
    are_yes_and_no as are_yes_and_no,
    cell_text as cell_text,
    is_missing as is_missing,
    label_value as label_value,
    repeats_short_values as repeats_short_values,
    share_words as share_words,
    tag_cells as tag_cells,
    tag_spelling as tag_spelling,
    tidy as tidy,
    words_of as words_of,
)
from .formats import (
    Edits as Edits,
    Grid as Grid,
    Sheet as Sheet,
    is_model_file as is_model_file,
    read_text as read_text,
    value_text as value_text,
)
from .loading import (
    DRAWN as DRAWN,
    MEASURED as MEASURED,
    PartlyTagged as PartlyTagged,
    Source as Source,
    Targets as Targets,
    group_numbers as group_numbers,
    is_catalogue_set as is_catalogue_set,
    load_arff,
    load_csv,
    load_dataset,
    load_file,
    open_grouped as open_grouped,
    open_in_parts as open_in_parts,
    open_source as open_source,
    open_to_fill as open_to_fill,
    with_test_set as with_test_set,
    without_group as without_group,
)
from .output import (
    Answers as Answers,
    Layout as Layout,
    Output as Output,
    check_grid_output as check_grid_output,
    check_table_output as check_table_output,
    csv_text as csv_text,
    labels_first as labels_first,
    to_instances,
    verbatim_if_harmless as verbatim_if_harmless,
    write_arff as write_arff,
    write_grid as write_grid,
    write_outputs as write_outputs,
)

__all__ = [
    "Dataset",
    "from_instances",
    "load_arff",
    "load_csv",
    "load_dataset",
    "load_file",
    "to_instances",
]
