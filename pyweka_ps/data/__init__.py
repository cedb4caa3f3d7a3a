"""Multi-label data sets: files, the benchmark catalogue and Weka's Instances."""

from ._arrays import (
    as_array as as_array,
    column_names as column_names,
    header_of as header_of,
    plain as plain,
    with_header as with_header,
)
from ._dataset import (
    Dataset,
    features_of as features_of,
    labelled as labelled,
    labels_of as labels_of,
    with_labels as with_labels,
)
from ._inputs import (
    Columns as Columns,
    Examples as Examples,
    Rows as Rows,
    in_label_order as in_label_order,
    read_every_row as read_every_row,
    read_examples as read_examples,
    read_for_prediction as read_for_prediction,
    with_columns as with_columns,
    with_iso_dates_read as with_iso_dates_read,
)
from ._instances import from_instances
from ._pandas import make_frame as make_frame
from ._predictions import Answers as Answers, Layout as Layout
from ._splitting import on_value as on_value, split_table as split_table
from ._statistics import fact_rows as fact_rows
from ._to_instances import labels_first as labels_first, to_instances
from ._types import MatrixLike as MatrixLike
from .loading import (
    SheetSource as SheetSource,
    Source as Source,
    account_of_reading as account_of_reading,
    group_numbers as group_numbers,
    is_catalogue_set as is_catalogue_set,
    load_arff,
    load_csv,
    load_dataset,
    load_file,
    open_codebook as open_codebook,
    open_file as open_file,
    open_grouped as open_grouped,
    open_in_parts as open_in_parts,
    open_source as open_source,
    with_test_set as with_test_set,
    without_group as without_group,
    xml_beside as xml_beside,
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
