"""The saved results of MEKA's Experimenter, as a study's design and rows."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._errors import InputError, listed, naming
from ..bridge import wire
from ..evaluation import USUAL_MEASURES
from ..io import as_text, read_bytes
from ..meka import MekaClassifier, opened_in_meka
from ._design import Design, Seeds, Splits
from ._measures import Measure
from ._schema import StudyKeys, check_names
from ._spec import published_values
from ._tables import Row

_MEASURES = {
    "Accuracy": "accuracy",
    "F1 (micro averaged)": "f1_micro",
    "Hamming loss": "hamming_loss",
    "Exact match": "exact_match",
    "F1 (macro averaged by example)": "f1_example",
    "F1 (macro averaged by label)": "f1_macro",
    "Rank loss": "ranking_loss",
    "One error": "one_error",
    "Avg precision": "average_precision",
    "AUROC (macro averaged)": "auc_macro",
    "AUPRC (macro averaged)": "auprc_macro",
    "Micro Precision": "precision_micro",
    "Macro Precision": "precision_macro",
    "Micro Recall": "recall_micro",
    "Macro Recall": "recall_macro",
}
_TIMES = {"Build Time": "build_seconds", "Test Time": "predict_seconds"}
_SIZES = "Number of training instances", "Number of test instances"
_OF_ITS_OWN = {"title", "measures", "baselines", "t_test", "published", "meka_results"}


class _Result(NamedTuple):
    place: str  # Its file and line.
    command: str
    relation: str
    fold: tuple[float, float]  # The run, and the fold in it.
    sizes: tuple[float, float]
    values: dict[str, float | None]  # By our names.


def read_experiment(keys: StudyKeys, title: str, folder: Path) -> tuple[Design, list[Row]]:
    if others := sorted(keys.model_fields_set - _OF_ITS_OWN):
        raise InputError(
            f"meka_results has its own data, methods and folds, so {listed(others)} cannot stand "
            'beside it. To run one of its classifiers on a study\'s folds, give meka = "COMMAND".'
        )
    given = keys.meka_results if isinstance(keys.meka_results, list) else [keys.meka_results or ""]
    results = _distinct(each for path in given for each in _results_in(folder / path))
    methods = _method_names(dict.fromkeys(each.command for each in results))
    datasets = _dataset_names(dict.fromkeys(each.relation for each in results))
    folds = {relation: _folds(relation, results) for relation in datasets}
    found = [m for m in _MEASURES.values() if any(r.values[m] is not None for r in results)]
    measures = keys.measures or [name for name in USUAL_MEASURES if name in found]
    check_names("measures", measures, found)
    check_names("baselines", keys.baselines or [], methods.values())
    commands, relations = list(methods), list(datasets)
    results.sort(key=lambda r: (relations.index(r.relation), commands.index(r.command), r.fold))
    rows = [
        {"dataset": datasets[each.relation], "method": methods[each.command]}
        | {"fold": list(folds[each.relation]).index(each.fold) + 1}
        | each.values
        | {"meka": each.command}
        for each in results
    ]
    design = Design(
        title=title if keys.title is None else keys.title,
        protocol="The folds and the measures are those of MEKA's Experimenter.",
        names=list(datasets.values()),
        splits={datasets[relation]: _splits(own.values()) for relation, own in folds.items()},
        methods=list(methods.values()),
        seeds={
            (name, method): Seeds(draws_labels=MekaClassifier(command).draws_labels)
            for name in datasets.values()
            for command, method in methods.items()
        },
        measures={str(name): Measure.named(str(name)) for name in measures},
        baselines=list(methods.values())[:1] if keys.baselines is None else keys.baselines,
        corrected=keys.t_test == "corrected",
        published=published_values(folder / keys.published) if keys.published else {},
    )
    return design, rows


def _text_of(path: Path) -> str:
    with naming(path):
        content = read_bytes(path)
        if not content.startswith(wire.SERIALISED):
            return as_text(content, str(path), None).content
    return wire.read_text(io.BytesIO(opened_in_meka(path, content, "statistics")))


def _results_in(path: Path) -> list[_Result]:
    text = _text_of(path)
    with naming(path):
        results = [_result(f"{path}, line {n}", n, fields) for n, fields in _fields_of_lines(text)]
        if not results:
            raise InputError("it has no results. Run the experiment first.")
    return results


def _fields_of_lines(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """A statistics handler writes NAME=VALUE, and an export has a header. Both have tabs."""
    lines = [(n, line.split("\t")) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    if lines and lines[0][1][:2] == ["Classifier", "Relation"]:
        yield from ((n, dict(zip(lines[0][1], cells, strict=False))) for n, cells in lines[1:])
    else:
        yield from ((n, dict(cell.partition("=")[::2] for cell in cells)) for n, cells in lines)


def _result(place: str, line: int, fields: dict[str, str]) -> _Result:
    def number(name: str) -> float | None:
        try:
            value = float(fields.get(name) or "nan")
        except ValueError:
            raise InputError(
                f"line {line}: {name} is '{fields[name]}'. Give the file as MEKA wrote it."
            ) from None
        return value if math.isfinite(value) else None

    n_train, n_test = map(number, _SIZES)
    if not (fields.keys() >= {"Classifier", "Relation", "Accuracy"} and n_train and n_test):
        raise InputError(
            f"line {line} is not the result of one fold. Give the file of the experiment's "
            "statistics handler, or the raw statistics saved as tab-separated text."
        )
    fold = number("Run") or 1, number("Fold") or 1
    values = {ours: number(theirs) for theirs, ours in (_MEASURES | _TIMES).items()}
    return _Result(place, fields["Classifier"], fields["Relation"], fold, (n_train, n_test), values)


def _distinct(results: Iterable[_Result]) -> list[_Result]:
    """MEKA appends to its file, so a fold may be there twice."""
    firsts: dict[tuple[str, str, tuple[float, float]], _Result] = {}
    for each in results:
        first = firsts.setdefault((each.command, each.relation, each.fold), each)
        if any(first.values[name] != each.values[name] for name in _MEASURES.values()):
            raise InputError(
                f"{first.place} and {each.place} differ for the same classifier, relation and "
                "fold. Give each data set a relation name of its own, and each experiment a file."
            )
    return list(firsts.values())


def _folds(relation: str, results: Sequence[_Result]) -> dict[tuple[float, float], _Result]:
    """The first result of each fold, in their order."""
    firsts: dict[tuple[float, float], _Result] = {}
    for each in (each for each in results if each.relation == relation):
        if (first := firsts.setdefault(each.fold, each)).sizes != each.sizes:
            raise InputError(
                f"{first.place} and {each.place} have other numbers of rows for the same fold, so "
                "they cannot be compared. Run both classifiers with the same evaluator."
            )
    return dict(sorted(firsts.items()))


def _splits(folds: Iterable[_Result]) -> Splits:
    n_train, n_test = zip(*(each.sizes for each in folds), strict=True)
    return Splits(len(n_train), sum(n_test) / sum(n_train))


def _dataset_names(relations: Iterable[str]) -> dict[str, str]:
    """Without MEKA's options, unless those are all that tells two apart."""
    return _unless_shared({relation: relation.partition(":")[0] for relation in relations})


def _method_names(commands: Iterable[str]) -> dict[str, str]:
    """Each one's class, and the options in which it differs from the others of that class."""
    options = {command: _options(command) for command in commands}
    names = {}
    for command, own in options.items():
        rivals = [other for other in options.values() if other[0] == own[0]]
        apart = [each for each in own[1:] if not all(each in other for other in rivals)]
        names[command] = " ".join([own[0], *apart])
    return _unless_shared(names)


def _unless_shared(names: dict[str, str]) -> dict[str, str]:
    """Where two have the same short name, each keeps its whole one."""
    counts = Counter(names.values())
    return {whole: name if counts[name] == 1 else whole for whole, name in names.items()}


def _options(command: str) -> list[str]:
    """The class, and then each option with its value. Classes have their short names."""
    short = re.sub(r"\b(?:[a-z]+\.)+(?=[A-Z])", "", command)
    return [each for each in re.split(r" +(?=-[-A-Za-z])", short) if each != "--"]
