"""A study, read and checked in full."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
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
from ..evaluation import TITLES, USUAL_MEASURES, Folds, Protocol, depths_of, sentences_of, spelled
from ..io import read_text
from ..methods import Method
from ._design import Design, Seeds, Splits
from ._measures import read_measures
from ._method_specs import MethodSpec, method_specs_of
from ._repeats import draws_labels
from ._schema import DataKeys, StudyKeys, check_names, checked, parse_toml
from ._sweeps import points_of, with_train_size


@dataclass(frozen=True, eq=False)
class Study(Design):
    datasets: dict[str, Folds]  # Each training size has its own, and the largest has the name.
    sizes: dict[str, dict[float, str]]  # For each data set, the name of each size, from the least.
    time_limit: float | None
    method_specs: dict[tuple[str, str], MethodSpec]  # By data set and method.
    sweeps: dict[str, dict[str, dict[str, object]]]  # By table and then by method, its values.
    cooccurrence_plots: list[str]  # The data sets that ask for one.


@contextmanager
def study_keys(source: PathLike | Mapping[str, object]) -> Iterator[tuple[StudyKeys, str, Path]]:
    """Of a file, or of a mapping with a file's keys; with its title by default, and its folder.

    Meanwhile the modules in that folder can be imported.
    """
    if isinstance(source, Mapping):
        with naming("The study"), importing_from(Path()):
            yield checked(StudyKeys, source), "Study", Path()
    else:
        with naming(path := Path(source)), importing_from(path.parent):
            yield checked(StudyKeys, parse_toml(read_text(path))), path.stem, path.parent


def read_study(source: PathLike | Mapping[str, object]) -> Study:
    with study_keys(source) as given:
        return study_of(*given)


def study_of(keys: StudyKeys, title: str, folder: Path) -> Study:
    if not (keys.datasets and keys.methods):
        raise InputError("a study needs a [datasets.NAME] and a [methods.NAME] table. Add them.")
    if keys.cv is not None and keys.split is not None:
        raise InputError("both cv and split are given. Keep one.")
    by_method, sweeps = _methods(keys)
    methods = list(by_method)
    check_names("baselines", keys.baselines or [], methods)
    whole, datasets, sizes, drawn = {}, {}, {}, []
    for name, table in keys.datasets.items():
        with naming(f"[datasets.{name}]"):
            own = checked(DataKeys, {"data": table} if isinstance(table, Dataset) else table)
            whole[name] = _folds(name, own, keys, folder)
            *smaller, largest = sorted(set(own.train_sizes or keys.train_sizes or [1.0]))
            sizes[name] = {share: f"{name} at {100 * share:g}%" for share in smaller}
            if taken := set(sizes[name].values()) & keys.datasets.keys():
                raise InputError(f"a training size is named {listed(taken)}. Rename that data set.")
            sizes[name][largest] = name
            for share, each in sizes[name].items():
                datasets[each] = with_train_size(whole[name], share, keys.seed)
        if own.cooccurrence_plot:
            drawn.append(name)
    method_specs = {
        (each, method): specs[name]
        for name in whole
        for each in sizes[name].values()
        for method, specs in by_method.items()
    }
    for (data, name), method_spec in method_specs.items():
        with naming(f"[methods.{name}] on {data}"):
            _check_on(method_spec, datasets[data])
    measures = read_measures(keys.measures or USUAL_MEASURES, next(iter(whole.values())).test)
    said = _protocol(keys, whole), *_seeds(by_method), *_shares(sizes), *_facts(whole)
    return Study(
        title=title if keys.title is None else keys.title,
        protocol=" ".join(said),
        names=list(whole),
        splits={name: _splits(folds) for name, folds in datasets.items()},
        methods=methods,
        seeds={key: Seeds(spec.repeats, draws_labels(spec)) for key, spec in method_specs.items()},
        measures=measures,
        baselines=methods[:1] if keys.baselines is None else keys.baselines,
        corrected=keys.t_test == "corrected",
        published=published_values(folder / keys.published) if keys.published else {},
        datasets=datasets,
        sizes=sizes,
        time_limit=keys.time_limit,
        method_specs=method_specs,
        sweeps=sweeps,
        cooccurrence_plots=drawn,
    )


def _methods(
    keys: StudyKeys,
) -> tuple[dict[str, dict[str, MethodSpec]], dict[str, dict[str, dict[str, object]]]]:
    """Each method by its name and its data set, and the sweeps that some of them come from."""
    methods, sweeps = {}, {}
    for name, table in keys.methods.items():
        with naming(f"[methods.{name}]"):
            points = points_of(name, table)
            for title, point in points.items():
                if title in methods:
                    raise InputError(f"a sweep has a method '{title}' too. Rename one table.")
                specs = method_specs_of(name, point.table, keys)
                if tuned := {k for s in specs.values() if s.tuning for k in s.tunable} & {
                    *point.values
                }:
                    raise InputError(f"tuning chooses {listed(tuned)}, so no sweep can. Keep one.")
                swept = {key: spelled(value) for key, value in point.values.items()}
                methods[title] = {
                    d: replace(s, given={**s.given, **swept}) for d, s in specs.items()
                }
        if name not in points:
            sweeps[name] = {title: point.values for title, point in points.items()}
    return methods, sweeps


def _splits(folds: Folds) -> Splits:
    n_train, n_test = (sum(len(split[side]) for split in folds.splits) for side in (0, 1))
    return Splits(len(folds.splits), n_test / n_train)


def _seeds(methods: Mapping[str, Mapping[str, MethodSpec]]) -> list[str]:
    by_count = defaultdict(list)
    for name, specs in methods.items():
        for count in dict.fromkeys(spec.repeats for spec in specs.values() if spec.repeats > 1):
            by_count[count].append(name)
    return [
        f"{'Each method' if names == [*methods] else ', '.join(names)}: run with {count} seeds."
        for count, names in by_count.items()
    ]


def _shares(sizes: Mapping[str, Mapping[float, str]]) -> list[str]:
    largest = {name: max(own) for name, own in sizes.items() if max(own) < 1}
    return [f"{name}: at most {100 * s:g}% of the training rows." for name, s in largest.items()]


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
    options |= {key: located(options[key]) for key in ("labels", "codebook") if key in options}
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


def published_values(path: Path) -> dict[tuple[str, str, str], float]:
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
