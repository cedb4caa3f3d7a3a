"""One page on a filled sheet, for a reader who is not a researcher."""

import math

from .._files import PathLike, write_text
from ._filling import Filling
from ._learning_curve import Point, gain_of_doubling, learning_curve
from ._partly_tagged import Targets
from ._summary import (
    FEWEST_EXAMPLES,
    figures,
    how_to_check,
    measured_rows,
    no_promise,
    notes_on_rows,
    percent,
    rare_tags,
    span,
    tag_counts,
    what_was_done,
)

_WORTH_IT, _A_LITTLE = 0.04, 0.015  # Gains in F1.
_LEFT, _WIDTH, _TOP, _HEIGHT = 80, 500, 20, 200  # Of the chart's plot.


def write_report(filling: Filling, targets: Targets, title: str, path: PathLike) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    points = learning_curve(filling)
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    page = templates.get_template("report.html.jinja").render(
        title=title,
        done=what_was_done(filling),
        figures=[(percent(share), text, span(share)) for share, text in figures(filling)],
        notes=notes_on_rows(filling, targets),
        no_promise=no_promise(filling) if filling.doubt else "",
        measured=measured_rows(filling),
        how_to_check=how_to_check(filling, targets),
        has_precision=filling.precision is not None,
        advice=_advice(points, len(filling.tagged_rows)),
        chart=_chart(points),
        rare=rare_tags(filling),
        fewest=FEWEST_EXAMPLES,
        tags=_tag_rows(filling),
    )
    write_text(path, page)


def _advice(points: list[Point], n_rows: int) -> tuple[str, str]:
    gain = gain_of_doubling(points)
    if gain is None:
        return "Yes.", "There are too few tagged rows even to draw how the model improves."
    more = f"Tagging another {n_rows:,} rows"
    if gain < _A_LITTLE:
        return "Hardly.", f"{more} would add about a point at most. Check the weak tags instead."
    verdict = "Yes." if gain >= _WORTH_IT else "A little."
    return verdict, f"{more} should raise the score by up to about {100 * gain:.0f} points."


def _chart(points: list[Point]) -> list[dict[str, float]]:
    """Each point's place. A step to the right multiplies the rows."""
    if len(points) < 2:
        return []
    first, last = math.log(points[0].rows), math.log(points[-1].rows)
    return [
        {
            "x": round(_LEFT + _WIDTH * (math.log(rows) - first) / (last - first)),
            "y": round(_TOP + _HEIGHT * (1 - f1)),
            "rows": rows,
            "score": round(100 * f1),
        }
        for rows, f1 in points
    ]


def _tag_rows(filling: Filling) -> list[dict[str, object]]:
    """From the commonest tag."""
    counts, quality = tag_counts(filling), filling.quality
    return [
        {
            "name": filling.tagged.label_names[label],
            "count": int(counts[label]),
            "written": int(filling.written[:, label].sum()),
            "suggested": int(filling.suggested[:, label].sum()),
            "precision": percent(quality.precision(label)),
            "recall": percent(quality.recall(label)),
        }
        for label in sorted(range(len(counts)), key=lambda label: -counts[label])
    ]
