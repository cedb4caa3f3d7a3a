"""Hints to Java's optimising compiler, which a first fit would spend most of its time waiting for.

None changes a result, and each names methods of SMO or of the fast engine alone.
"""

_MACHINE = "weka.classifiers.functions.SMO$BinarySMO"
_SET = "weka.classifiers.functions.supportVector.SMOset"
# With these inlined, each compilation of a step takes a third of a second.
_NOT_INLINED = (
    *(f"{_SET}::{name}" for name in ("insert", "delete")),
    *(f"{_MACHINE}::{name}" for name in ("examineExample", "takeStep", "buildClassifier")),
    *(
        f"pywekaps.core.smo.{name}"
        for name in (
            "PairOptimiser$Machine::*",
            "DotProducts::row",
            "DotProducts$View::withoutRow",
            "Points::*",
            "LinearPair::output",
            "Tournament::losses",
            "Scaling::apply",
        )
    ),
)
_COMMANDS = (
    "quiet",
    *(f"dontinline,{method}" for method in _NOT_INLINED),
    # This one is dear to optimise and only calls the others. The limit leaves it to the quick tier.
    f"option,{_MACHINE}::buildClassifier,intx,MaxNodeLimit,100",
)
COMPILER_OPTIONS = [f"-XX:CompileCommand={command}" for command in _COMMANDS]
