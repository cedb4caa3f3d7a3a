"""The only code that touches the JVM. Internal."""

from . import wire
from ._filters import FilterCommand, TrainedFilter
from ._gram import smo_on_gram
from ._jvm import CORE_JAR, fast_smo_jar, heap_megabytes, weka_jars, weka_version
from ._learning import Learner, Trained, command_line, predict
from ._transfer import (
    JavaTable,
    header_after_labels,
    is_instances,
    java_header,
    parse_arff,
    read_instances,
)

__all__ = [
    "CORE_JAR",
    "FilterCommand",
    "JavaTable",
    "Learner",
    "Trained",
    "TrainedFilter",
    "command_line",
    "fast_smo_jar",
    "header_after_labels",
    "heap_megabytes",
    "is_instances",
    "java_header",
    "parse_arff",
    "predict",
    "read_instances",
    "smo_on_gram",
    "weka_jars",
    "weka_version",
    "wire",
]
