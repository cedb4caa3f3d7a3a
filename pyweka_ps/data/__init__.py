"""Multi-label data sets: files, the benchmark catalogue and Weka's Instances."""

from ._arff import from_instances, load_arff
from ._catalogue import load_dataset
from ._csv import load_csv
from ._dataset import Dataset

__all__ = ["Dataset", "from_instances", "load_arff", "load_csv", "load_dataset"]
