"""The only code that touches the JVM. Internal."""

from ._jvm import CORE_JAR, JDK_ADVICE, heap_megabytes, java_class, run, weka_jars, weka_version
from ._learning import Learner, Trained, command_line, predict
from ._transfer import JavaTable, is_instances, java_header, parse_arff, read_instances

__all__ = [
    "CORE_JAR",
    "JDK_ADVICE",
    "JavaTable",
    "Learner",
    "Trained",
    "command_line",
    "heap_megabytes",
    "is_instances",
    "java_class",
    "java_header",
    "parse_arff",
    "predict",
    "read_instances",
    "run",
    "weka_jars",
    "weka_version",
]
