"""A method's single-label problems as ARFF files."""

from pathlib import Path

import numpy as np

from .._files import check_output
from .._table import Column, Table
from ..data import Examples
from ..io import write_arff
from ..model import class_names
from ._problem import Problem


def write_problems(
    problems: list[Problem], examples: Examples, relation: str, path: Path
) -> list[dict[str, object]]:
    """Returns each file's name, its size and what pruning did."""
    numbered = [path.with_stem(f"{path.stem}-{n + 1}") for n in range(len(problems))]
    targets = numbered if len(problems) > 1 else [path]
    for target in targets:
        check_output(target)
    written = []
    for target, problem in zip(targets, problems, strict=True):
        weights = None if examples.weights is None else examples.weights[problem.rows]
        table = _with_class(examples, problem)
        write_arff(target, relation, table, weights)
        facts = {"file": str(target), "rows": len(problem.rows), "classes": len(problem.table)}
        written.append(facts | (problem.pruning._asdict() if problem.pruning else {}))
    return written


def _with_class(examples: Examples, problem: Problem) -> Table:
    labels, features = examples.columns.labels, examples.table.take(problem.rows)
    if problem.parents is not None:
        parents = np.sort(problem.parents)  # As Weka's learners get them.
        columns = tuple(labels[j]._replace(values=("0", "1")) for j in parents)
        features = Table(examples.Y[problem.rows][:, parents], columns).beside(features)
    column = "class"
    while column in features.names:
        column += "_"
    names = class_names(problem.table, problem.labels, [label.name for label in labels])
    header = (Column(column, "nominal", tuple(names)),)
    return features.beside(Table(problem.classes[:, np.newaxis], header))
