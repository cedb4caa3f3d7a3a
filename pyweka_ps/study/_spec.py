"""A study, read and checked in full."""

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._errors import InputError, listed, naming
from .._files import PathLike
from .._importing import importing_from
from .._read_options import ReadOptions
from .._table import Array
from ..data import (
    Dataset,
    group_numbers,
    open_grouped,
    open_source,
    with_columns,
    with_test_set,
    without_group,
)
from ..evaluation import TITLES, USUAL_MEASURES, Folds, Protocol, depths_of, sentences_of
from ..io import read_text
from ..methods import Method
from ._method_specs import MethodSpec, method_specs_of
from ._schema import DataKeys, StudyKeys, check_names, checked, parse_toml


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    protocol: str
    datasets: dict[str, Folds]
    repeated: list[str]  # The data sets whose folds are one split, with several seeds.
    time_limit: float | None
    methods: list[str]
    method_specs: dict[tuple[str, str], MethodSpec]  # By data set and method.
    measures: list[str]  # Those that the report shows.
    baselines: list[str]
    corrected: bool
    published: dict[tuple[str, str, str], float]  # By data set, method and measure.
    cooccurrence_plots: list[str]  # The data sets that ask for one.


def read_study(source: PathLike | Mapping[str, object]) -> Study:
    """A file, or a mapping with a file's keys."""
    if isinstance(source, Mapping):
        with naming("The study"):
            return _study(checked(StudyKeys, source), "Study", Path())
    path = Path(source)
    with naming(path):
        return _study(checked(StudyKeys, parse_toml(read_text(path))), path.stem, path.parent)


def _study(keys: StudyKeys, title: str, folder: Path) -> Study:
    if not (keys.datasets and keys.methods):
        raise InputError("a study needs a [datasets.NAME] and a [methods.NAME] table. Add them.")
    if keys.cv is not None and keys.split is not None:
        raise InputError("both cv and split are given. Keep one.")
    methods = list(keys.methods)
    check_names("baselines", keys.baselines or [], methods)
    check_names("measures", keys.measures or [], TITLES | depths_of(keys.measures or []))
    method_specs: dict[tuple[str, str], MethodSpec] = {}
    with importing_from(folder):
        for name, table in keys.methods.items():
            with naming(f"[methods.{name}]"):
                found = method_specs_of(name, table, list(keys.datasets), keys.seed)
            method_specs |= {(data, name): method_spec for data, method_spec in found.items()}
    datasets, drawn = {}, []
    for name, table in keys.datasets.items():
        with naming(f"[datasets.{name}]"):
            own = checked(DataKeys, {"data": table} if isinstance(table, Dataset) else table)
            datasets[name] = _folds(name, own, keys, folder)
        if own.cooccurrence_plot:
            drawn.append(name)
    for (data, name), method_spec in method_specs.items():
        with naming(f"[methods.{name}] on {data}"):
            _check_on(method_spec, datasets[data])
    repeated = _repeated(datasets, keys.repeats)
    for name in repeated:
        datasets[name] = replace(datasets[name], splits=[*datasets[name].splits] * keys.repeats)
    seeds = [f"Each fixed split is run with {keys.repeats} seeds."] if repeated else []
    return Study(
        title=title if keys.title is None else keys.title,
        protocol=" ".join([_protocol(keys, datasets), *seeds, *_facts(datasets)]),
        datasets=datasets,
        repeated=repeated,
        time_limit=keys.time_limit,
        methods=methods,
        method_specs=method_specs,
        measures=list(dict.fromkeys(keys.measures or USUAL_MEASURES)),
        baselines=methods[:1] if keys.baselines is None else keys.baselines,
        corrected=keys.t_test == "corrected",
        published=_published(folder / keys.published) if keys.published else {},
        cooccurrence_plots=drawn,
    )


def _repeated(datasets: Mapping[str, Folds], repeats: int) -> list[str]:
    fixed = [name for name, folds in datasets.items() if len(folds.splits) == 1]
    if repeats > 1 and not fixed:
        raise InputError(
            "repeats is for a data set with a test set, or for a split. To repeat "
            f'cross-validation, give rounds, such as cv = "{repeats}x10".'
        )
    return fixed if repeats > 1 else []


def _check_on(method_spec: MethodSpec, folds: Folds) -> None:
    if method_spec.grid:
        with naming("inner_cv"):
            folds.within(0, method_spec.grid.cv, method_spec.grid.seed)
    elif method_spec.tuning is None and isinstance(method_spec.method, Method):
        method_spec.method.check_label_count(len(folds.train.label_names))


def _protocol(keys: StudyKeys, datasets: Mapping[str, Folds]) -> str:
    split = {name: folds for name, folds in datasets.items() if folds.test is folds.train}
    if not split:
        return f"Fixed training and test sets, seed {keys.seed}."
    if keys.split is not None:
        folds = f"One split with {keys.split:.0%} of the rows for training"
    else:
        folds = f"{keys.cv or '5x2'}-fold cross-validation"
    grouped = [name for name, each in split.items() if each.groups is not None]
    if keys.stratify:
        folds += ", stratified"
    if grouped:
        folds += f", with whole groups in {', '.join(grouped)}"
    return f"{folds}, seed {keys.seed}."


def _facts(datasets: Mapping[str, Folds]) -> list[str]:
    said = {name: sentences_of(folds.facts()) for name, folds in datasets.items()}
    return [f"{name}: {' '.join(sentences)}" for name, sentences in said.items() if sentences]


def _folds(name: str, own: DataKeys, keys: StudyKeys, folder: Path) -> Folds:
    def located(source: object) -> object:
        if isinstance(source, str | Path) and (folder / source).is_file():
            return str(folder / source)
        return source

    group = keys.group if own.group is None else own.group
    column = group if isinstance(group, str) else None
    options = {key: getattr(own, key) for key in own.model_fields_set & vars(ReadOptions()).keys()}
    if "labels" in options:
        options["labels"] = located(own.labels)
    read_options = ReadOptions(**options)
    if isinstance(own.data, Dataset):
        if options:
            raise InputError(f"{listed(options)} is for reading a file. Leave it out.")
        data, groups = with_columns(own.data), None
        if column:
            data, groups = without_group(data, column)
    else:
        source, groups = open_grouped(str(located(own.data or name)), read_options, column)
        data = source.dataset()
    if group is not None and column is None:
        groups = _given_groups(group, len(data.Y))
    test = None
    if isinstance(own.test, Dataset):
        test = with_columns(own.test)
    elif own.test is not None:
        data, test = with_test_set(data, open_source(str(located(own.test)), read_options))
    protocol = Protocol(keys.split, keys.cv, keys.seed, keys.stratify, own.copies or keys.copies)
    return Folds.of(data, test, protocol, groups)


def _given_groups(values: object, n_rows: int) -> Array:
    if not isinstance(values, Iterable) or np.shape(np.asarray(values)) != (n_rows,):
        raise InputError(f"group must name a column, or give each of the {n_rows} rows a value.")
    return group_numbers(list(values))


def _published(path: Path) -> dict[tuple[str, str, str], float]:
    values = {}
    with naming(path):
        if not path.is_file():
            raise InputError("there is no such file. Give its path from the study's folder.")
        rows = csv.DictReader(io.StringIO(read_text(path)))
        for row in rows:
            try:
                measure, mean = row["measure"].removesuffix("_percent"), float(row["mean"])
                scale = 1 if measure == row["measure"] else 100
                values[row["dataset"], row["method"], measure] = mean / scale
            except (KeyError, ValueError, TypeError, AttributeError):
                raise InputError(
                    f"line {rows.line_num}: give a dataset, a method, a measure and a numeric mean."
                ) from None
            check_names(
                f"line {rows.line_num}",
                [measure],
                [*TITLES, *depths_of([measure]), "build_seconds"],
            )
    return values
