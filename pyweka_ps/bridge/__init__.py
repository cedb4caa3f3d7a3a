"""The only code that touches the JVM. Internal."""

from ._jvm import CORE_JAR, JDK_ADVICE, heap_megabytes, weka_version
from ._learning import Learner, Trained, command_line, predict
from ._predictor import pack_predictor
from ._transfer import JavaTable, is_instances, parse_arff, read_instances, read_packed_table

__all__ = [
    "CORE_JAR",
    "JDK_ADVICE",
    "JavaTable",
    "Learner",
    "Trained",
    "command_line",
    "heap_megabytes",
    "is_instances",
    "pack_predictor",
    "parse_arff",
    "predict",
    "read_instances",
    "read_packed_table",
    "weka_version",
]
