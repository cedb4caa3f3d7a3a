"""Training Weka classifiers and asking them, in bulk."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import jpype

from .._errors import InputError, UnusableSettingError
from .._table import Array
from ._jvm import core_class, explained, run
from ._transfer import JavaTable, ints, java_bytes, known_labels, strings, to_numpy

if TYPE_CHECKING:
    from weka.classifiers import Classifier


def command_line(learner: object) -> str:
    """The command line of a learner given as text or as a python-weka-wrapper3 Classifier."""
    if isinstance(learner, str):
        return learner
    if hasattr(learner, "to_commandline"):
        return str(learner.to_commandline())
    raise InputError(
        "learner must be a Weka command line, such as 'SMO -C 2', a python-weka-wrapper3 "
        f"Classifier or a scikit-learn classifier, not {learner!r}."
    )


class Trained:
    """A trained single-label classifier in the JVM."""

    def __init__(self, java: jpype.JObject) -> None:
        self.java = java
        self.engine = str(java.engine())
        self.n_classes = int(java.classCount())

    def holds_rows(self) -> bool:
        with explained():
            return bool(self.java.holdsRows())

    def saved_with_rows(self) -> "Trained":
        """The same classifier, which is saved with its training rows if that makes it smaller."""
        return Trained(self.java.savedWithRows())

    def to_bytes(self) -> bytes:
        return bytes(memoryview(run(core_class("learn.Members").save(self.java))))

    @staticmethod
    def from_bytes(data: bytes, allow: Sequence[str]) -> "Trained":
        members = core_class("learn.Members")
        return Trained(run(members.load(java_bytes(data), strings(allow))))

    def __reduce__(
        self,
    ) -> tuple[Callable[[bytes, Sequence[str]], "Trained"], tuple[bytes, list[str]]]:
        # A pickle can run anything already, so an allow-list would only be in the way.
        return Trained.from_bytes, (self.to_bytes(), ["*"])

    def as_classifier(self, java_header: jpype.JObject, class_names: Sequence[str]) -> "Classifier":
        from weka.classifiers import Classifier

        job = core_class("learn.Members").asClassifier(self.java, java_header, strings(class_names))
        return Classifier(jobject=run(job))


class Learner:
    def __init__(self, learner: object) -> None:
        text = command_line(learner)
        if text.startswith("sklearn."):
            raise InputError(f"The learner '{text}' is a name. Give the classifier itself.")
        with explained():
            self._java = core_class("learn.Learner").parse(text)
        self.uses_weights = bool(self._java.usesWeights())

    def full_command(self) -> str:
        """The command line with the full class name and every option."""
        return str(self._java.commandLine())

    def takes(self, kind: str) -> bool:
        """Whether it learns from "string" or "date" columns by itself."""
        with explained():
            return bool(self._java.takesText() if kind == "string" else self._java.takesDates())

    def train(
        self, table: JavaTable, problems: Sequence[tuple[Array, Array, int]], fast: bool, jobs: int
    ) -> list[Trained]:
        """Train one classifier for each (rows, their classes, number of classes)."""
        java = java_problems(problems)
        if too_large := fast and run(self._java.whyTooLarge(table.java, java)):
            raise UnusableSettingError(str(too_large))
        return [Trained(member) for member in run(self._java.train(table.java, java, fast, jobs))]

    def train_links(
        self,
        table: JavaTable,
        problems: Sequence[tuple[Array, Array, int]],
        fast: bool,
        jobs: int,
        labels: tuple[Sequence[str], Array],
        parents: Sequence[Array],
    ) -> list[Trained]:
        """As ``train``, each also on its ``parents`` among the named ``labels``."""
        names, Y = labels
        known = known_labels(names, Y)
        job = self._java.trainLinks(
            table.java, known, int_rows(parents), java_problems(problems), fast, jobs
        )
        return [Trained(link) for link in run(job)]


def int_rows(rows: Iterable[Array]) -> jpype.JArray:
    return jpype.JArray(jpype.JInt, 2)([ints(row) for row in rows])


def java_problems(problems: Sequence[tuple[Array, Array, int]]) -> jpype.JArray:
    make = core_class("member.Problem")
    return jpype.JArray(make)([make(ints(r), ints(c), count) for r, c, count in problems])


def predict(
    members: Sequence[Trained], table: JavaTable, rows: Sequence[Array], soft: bool, jobs: int
) -> list[Array]:
    """For each member and its rows: the classes, or with ``soft`` the class distributions."""
    java_members = jpype.JArray(core_class("member.Member"))([member.java for member in members])
    answers = run(
        core_class("learn.Members").predict(java_members, table.java, int_rows(rows), soft, jobs)
    )
    return [
        to_numpy(answer).reshape(-1, member.n_classes) if soft else to_numpy(answer).astype(int)
        for member, answer in zip(members, answers, strict=True)
    ]
