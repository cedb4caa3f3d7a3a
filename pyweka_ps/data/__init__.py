"""Multi-label data sets: files, the benchmark catalogue and Weka's Instances."""

from ._arff import from_instances, load_arff
from ._arrays import (
    as_array as as_array,
    column_names as column_names,
    plain as plain,
    with_header as with_header,
)
from ._catalogue import load_dataset
from ._dataset import (
    Dataset,
    features_of as features_of,
    has_all_labels as has_all_labels,
    labelled as labelled,
    labelled_rows as labelled_rows,
)
from ._formats import is_model_file as is_model_file
from ._groups import (
    group_numbers as group_numbers,
    open_grouped as open_grouped,
    without_group as without_group,
)
from ._inputs import (
    Columns as Columns,
    Examples as Examples,
    in_label_order as in_label_order,
    read_examples as read_examples,
    read_for_prediction as read_for_prediction,
    with_columns as with_columns,
)
from ._instances import labels_first as labels_first, to_instances
from ._labels import label_value as label_value, on_value as on_value, split_table as split_table
from ._matching import are_iso_dates as are_iso_dates, label_order as label_order, recode as recode
from ._output import (
    Output as Output,
    verbatim_if_harmless as verbatim_if_harmless,
    write_outputs as write_outputs,
)
from ._parts import open_in_parts as open_in_parts
from ._predictions import Answers as Answers, Layout as Layout
from ._reading import ReadOptions as ReadOptions
from ._source import Source as Source
from ._sources import (
    load_csv,
    load_file,
    open_source as open_source,
    with_test_set as with_test_set,
)
from ._tags import tag_cells as tag_cells
from ._text import read_text as read_text
from ._types import MatrixLike as MatrixLike, Rows as Rows
from ._writing import cell_text as cell_text, csv_text as csv_text, write_arff as write_arff

__all__ = [
    "Dataset",
    "from_instances",
    "load_arff",
    "load_csv",
    "load_dataset",
    "load_file",
    "to_instances",
]
