"""Multi-label data sets: files, the benchmark catalogue and Weka's Instances."""

from ._arff import from_instances, load_arff
from ._arrays import (
    as_array as as_array,
    column_names as column_names,
    plain as plain,
    with_header as with_header,
)
from ._catalogue import load_dataset
from ._csv import load_csv
from ._dataset import (
    Dataset,
    has_all_labels as has_all_labels,
    labelled as labelled,
    labelled_rows as labelled_rows,
)
from ._inputs import (
    Columns as Columns,
    Examples as Examples,
    in_label_order as in_label_order,
    read_examples as read_examples,
    read_for_prediction as read_for_prediction,
)
from ._labels import label_value as label_value, on_value as on_value, split_table as split_table
from ._matching import label_order as label_order
from ._predictions import predictions_csv as predictions_csv, write_predictions as write_predictions
from ._sources import Reading as Reading
from ._text import read_text as read_text
from ._writing import csv_text as csv_text, write_arff as write_arff

__all__ = ["Dataset", "from_instances", "load_arff", "load_csv", "load_dataset"]
