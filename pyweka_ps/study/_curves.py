"""How the measures move along a sweep, and with the size of the training set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..evaluation import spelled
from ._measures import file_name_of
from ._pictures import panels_for
from ._spec import Study
from ._sweeps import settings_text
from ._tables import Summary, TextTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "os^Dv"
_WIDE_RANGE = 30  # Values that span such a factor get a logarithmic axis.


class Step(NamedTuple):
    x: object
    dataset: str
    method: str


class Curves(NamedTuple):
    name: str  # That of its files, but for the measure.
    title: str
    axis: str
    lines: dict[str, dict[str, list[Step]]]  # By data set, and then by the line's label.


def curves_of(study: Study) -> list[Curves]:
    found = [
        _of_sweep(study, name, points, number)
        for number, (name, points) in enumerate(study.sweeps.items(), start=1)
    ]
    lines = {
        name: {m: [Step(share, each, m) for share, each in sizes.items()] for m in study.methods}
        for name, sizes in study.sizes.items()
        if len(sizes) > 1
    }
    by_size = Curves("train-sizes", "by training size", "Share of the training rows", lines)
    return [*found, by_size] if lines else found


def _of_sweep(
    study: Study, name: str, points: Mapping[str, dict[str, object]], number: int
) -> Curves:
    """The first setting is the axis, and each choice of the others has a line."""
    axis, *others = next(iter(points.values()))
    lines: dict[str, dict[str, list[Step]]] = {each: defaultdict(list) for each in study.names}
    for dataset, own in lines.items():
        for method, values in points.items():
            label = settings_text({key: values[key] for key in others})
            own[label].append(Step(spelled(values[axis]), dataset, method))
    return Curves(f"sweep-{number}", f"of {name} by {axis}", axis, lines)


def size_tables(summary: Summary, study: Study) -> list[TextTable]:
    """For each data set and headline measure: methods by sizes, against the first baseline."""
    tables = []
    for number, (name, sizes) in enumerate(study.sizes.items(), start=1):
        rows = [
            np.mean([len(t) for t, _ in study.datasets[each].splits]) for each in sizes.values()
        ]
        header = [f"{100 * share:g}%, {n:,.0f} rows" for share, n in zip(sizes, rows, strict=True)]
        for measure in summary.headline if len(sizes) > 1 else ():
            table = summary.measure_table(
                f"train-sizes-{number}-{file_name_of(measure)}",
                measure,
                next(iter(study.baselines), None),
                list(sizes.values()),
            )
            title = f"{name} by training size: {table.title}"
            tables.append(replace(table, title=title, header=["Method", *header]))
    return tables


def curves_figure(summary: Summary, curves: Curves, measure: str) -> "Figure":
    """A panel for each data set, with each step's mean and standard deviation."""
    figure, panels = panels_for(list(curves.lines), height=2.6, shares_rows=False)
    for panel, lines in zip(panels, curves.lines.values(), strict=True):
        for number, (label, given) in enumerate(lines.items()):
            steps, places = _along_axis(given)
            found = [summary.values(step.dataset, step.method, measure) for step in steps]
            spreads = np.array([np.std(each, ddof=1) if len(each) > 1 else 0 for each in found])
            means = [summary.mean(step.dataset, step.method, measure) for step in steps]
            marker = _MARKERS[number // 10 % len(_MARKERS)]  # There are ten colours.
            panel.errorbar(places, means, spreads, fmt=f"{marker}-", ms=4, capsize=2, label=label)
        if min(places) > 0 and max(places) > _WIDE_RANGE * min(places):
            panel.set_xscale("log")
            panel.minorticks_off()
        panel.set_xticks(places, [str(step.x) for step in steps], parse_math=False)
        if any(isinstance(step.x, str) for step in steps):
            panel.tick_params("x", labelrotation=30)
        panel.set_xlabel(curves.axis, parse_math=False)
    panels[0].set_ylabel(summary.design.measures[measure].title, parse_math=False)
    if len(labels := list(next(iter(curves.lines.values())))) > 1:
        handles: Any = panels[0].containers
        legend = figure.legend(handles, labels, loc="outside right upper")
        for text in legend.get_texts():
            text.set_parse_math(False)
    return figure


def _along_axis(steps: Sequence[Step]) -> tuple[Sequence[Step], list[float]]:
    """Numbers stand at their values, and anything else in the order that was given."""
    numbers = [step.x for step in steps if type(step.x) in (int, float)]
    if len(numbers) < len(steps):
        return steps, list(range(len(steps)))
    places = np.array(numbers, dtype=float)
    return [steps[place] for place in places.argsort()], sorted(places.tolist())
