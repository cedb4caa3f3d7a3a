"""A study file, read and checked in full."""

import csv
import io
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import bridge
from .._errors import InputError, did_you_mean, listed, naming, warn
from ..data import Reading, open_source, read_text, with_test_set
from ..evaluation import TITLES, Folds, TunedCV, check_tuning, tuned_settings
from ..methods import Method, make_method

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_STUDY_KEYS: dict[str, Any] = {
    "title": str,
    "seed": int,
    "cv": str | int,
    "split": float,
    "baselines": list,
    "t_test": str,
    "published": str,
    "datasets": dict,
    "methods": dict,
}
_DATASET_KEYS: dict[str, Any] = {
    "data": str,
    "test": str,
    "cooccurrence_plot": bool,
    "labels": int | str | list,
    "tags": str | int,
    "ignore": list,
    "types": dict,
    "header": bool,
    **dict.fromkeys(("tag_separator", "separator", "quote", "decimal", "date_order"), str),
    **dict.fromkeys(("encoding", "sheet"), str),
}
_TUNING_KEYS = ("max_k", "time_budget")


@dataclass(frozen=True, eq=False)
class Recipe:
    method: Method
    tuning: dict[str, Any] | None  # TunedCV's settings.


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    protocol: str
    datasets: dict[str, Folds]
    methods: list[str]
    recipes: dict[tuple[str, str], Recipe]  # By data set and method.
    baselines: list[str]
    corrected: bool
    published: dict[tuple[str, str, str], float]  # By data set, method and measure.
    cooccurrence_plots: list[str]  # The data sets that ask for one.

    @property
    def tunable(self) -> list[str]:
        return [name for each in self.recipes.values() for name in tuned_settings(each.method)]


def read_study(path: Path) -> Study:
    with naming(path):
        try:
            spec = tomllib.loads(read_text(path))
        except tomllib.TOMLDecodeError as fault:
            raise InputError(f"this is not valid TOML: {fault}.") from None
        _check_keys(spec, _STUDY_KEYS)
        if not (spec.get("datasets") and spec.get("methods")):
            raise InputError(
                "a study needs a [datasets.NAME] and a [methods.NAME] table. Add them."
            )
        if "cv" in spec and "split" in spec:
            raise InputError("both cv and split are given. Keep one.")
        if spec.get("t_test", "corrected") not in ("corrected", "plain"):
            raise InputError("t_test must be 'corrected' or 'plain'.")
        methods = list(spec["methods"])
        _check_names("baselines", spec.get("baselines", []), methods)
        recipes: dict[tuple[str, str], Recipe] = {}
        for name, table in spec["methods"].items():
            with naming(f"[methods.{name}]"):
                recipes |= {
                    (data, name): each for data, each in _recipes(name, table, spec).items()
                }
        datasets = {}
        for name, table in spec["datasets"].items():
            with naming(f"[datasets.{name}]"):
                datasets[name] = _folds(name, table, spec, path.parent)
        for (data, name), recipe in recipes.items():
            with naming(f"[methods.{name}] on {data}"):
                if recipe.tuning is None:
                    recipe.method.check_label_count(len(datasets[data].train.label_names))
        published = _published(path.parent / spec["published"]) if "published" in spec else {}
    return Study(
        spec.get("title", path.stem),
        _protocol(spec),
        datasets,
        methods,
        recipes,
        spec.get("baselines", methods[:1]),
        spec.get("t_test") != "plain",
        published,
        [name for name, table in spec["datasets"].items() if table.get("cooccurrence_plot")],
    )


def _protocol(spec: dict[str, Any]) -> str:
    if all("test" in table for table in spec["datasets"].values()):
        folds = "Fixed training and test sets"
    elif "split" in spec:
        folds = f"One split with {spec['split']:.0%} of the rows for training"
    else:
        folds = f"{spec.get('cv', '5x2')}-fold cross-validation"
    return f"{folds}, seed {spec.get('seed', 0)}."


def _check_keys(table: Any, known: dict[str, Any]) -> None:
    if not isinstance(table, dict):
        raise InputError("this must be a table of settings.")
    _check_names("a key", table, list(known))
    for key, value in table.items():
        if not isinstance(value, known[key]):
            expected = getattr(known[key], "__name__", known[key])
            raise InputError(f"{key} is {value!r}. Give a value of type {expected}.")


def _check_names(what: str, names: Any, known: list[str]) -> None:
    for name in names:
        if name not in known:
            advice = did_you_mean(str(name), known) or f" Choose from {', '.join(known)}."
            raise InputError(f"{what} names '{name}', which is unknown.{advice}")


def _recipes(name: str, table: Any, spec: dict[str, Any]) -> dict[str, Recipe]:
    overrides = table.get("on", {}) if isinstance(table, dict) else None
    if not isinstance(overrides, dict) or not all(isinstance(t, dict) for t in overrides.values()):
        raise InputError("a method, and each data set under its 'on', must be a table of settings.")
    _check_names("'on'", overrides, list(spec["datasets"]))
    shared, seed = {k: v for k, v in table.items() if k != "on"}, spec.get("seed", 0)
    return {d: _recipe(name, shared | overrides.get(d, {}), seed) for d in spec["datasets"]}


def _recipe(name: str, settings: dict[str, Any], seed: int) -> Recipe:
    kind = str(settings.pop("method", name)).lower()
    tune = settings.pop("tune", False)
    tuning = {key: settings.pop(key) for key in _TUNING_KEYS if key in settings}
    if not isinstance(tune, bool) or (tuning and not tune):
        raise InputError("tune must be true or false, and true for max_k and time_budget.")
    takes_seed = "random_state" in make_method(kind, {}).get_params()
    method = make_method(kind, ({"random_state": seed} if takes_seed else {}) | settings)
    bridge.Learner(method.learner)
    if not tune:
        return Recipe(method, None)
    if overridden := sorted(settings.keys() & set(tuned_settings(method))):
        warn(f"[methods.{name}]: {listed(overridden)} will be chosen by tuning, not as given.")
    # With no clock by default, a study gives the same results on any machine.
    tuning = {"time_budget": None, "random_state": settings.get("random_state", seed)} | tuning
    check_tuning(TunedCV(method, **tuning))
    return Recipe(method, tuning)


def _folds(name: str, table: Any, spec: dict[str, Any], folder: Path) -> Folds:
    _check_keys(table, _DATASET_KEYS)

    def located(source: Any) -> Any:
        beside = isinstance(source, str) and (folder / source).is_file()
        return str(folder / source) if beside else source

    options = {key: table[key] for key in vars(Reading()) if key in table}
    reading = Reading(**options | {"labels": located(table.get("labels"))})
    data, test = open_source(located(table.get("data", name)), reading).dataset(), None
    if "test" in table:
        data, test = with_test_set(data, open_source(located(table["test"]), reading))
    return Folds.of(data, test, spec.get("split"), spec.get("cv"), spec.get("seed", 0))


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
            _check_names(f"line {rows.line_num}", [measure], [*TITLES, "build_seconds"])
    return values
