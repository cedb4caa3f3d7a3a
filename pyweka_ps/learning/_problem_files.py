"""A method's single-label problems as ARFF files."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._files import check_output
from .._table import Column, Table
from ..data import Examples, write_arff
from ._problem import Problem


def write_problems(
    problems: list[Problem], examples: Examples, relation: str, path: Path, source: str
) -> list[dict[str, Any]]:
    """Returns each file's name, its size and what pruning did."""
    label_names = [label.name for label in examples.columns.labels]
    numbered = [path.with_stem(f"{path.stem}-{n + 1}") for n in range(len(problems))]
    targets = numbered if len(problems) > 1 else [path]
    for target in targets:
        check_output(target, source)
    written = []
    for target, problem in zip(targets, problems, strict=True):
        weights = None if examples.weights is None else examples.weights[problem.rows]
        table = _with_class(examples.table, problem, label_names)
        write_arff(target, relation, table, weights)
        facts = {"file": str(target), "rows": len(problem.rows), "classes": len(problem.table)}
        written.append(facts | (problem.pruning._asdict() if problem.pruning else {}))
    return written


def _with_class(features: Table, problem: Problem, label_names: list[str]) -> Table:
    names = [
        "+".join(label_names[j] for j in problem.labels[row]) or "none" for row in problem.table
    ]
    if len(set(names)) < len(names):  # Labels named "a+b" or "none" can do that.
        names = [f"{number}:{name}" for number, name in enumerate(names)]
    column = "class"
    while column in features.names:
        column += "_"
    parts = features.values[problem.rows], problem.classes[:, np.newaxis].astype(float)
    values = sparse.hstack(parts, format="csr") if sparse.issparse(parts[0]) else np.hstack(parts)
    return Table(values, (*features.header, Column(column, "nominal", tuple(names))))
