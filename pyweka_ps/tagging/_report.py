"""One page on a filled sheet, for a reader who is not a researcher."""

import math

from .._files import PathLike, write_text
from ._counting import Counts, counts_of
from ._filling import Filling
from ._learning_curve import Point, gain_of_doubling, learning_curve
from ._partly_tagged import Targets
from ._segments import no_segments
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
_SMALL_SHARE = 0.1
_LEFT, _WIDTH, _TOP, _HEIGHT = 80, 500, 20, 200  # Of the chart's plot.


def _write_page(template: str, path: PathLike, **values: object) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    write_text(path, templates.get_template(template).render(values))


def write_shares_report(counts: Counts, title: str, path: PathLike) -> None:
    parts = ["All rows", *counts.segments.names]
    tags = [
        (counts.tags[label], [_bar(counts, part, label) for part in range(len(parts))])
        for label in counts.shown
    ]
    _write_page("shares.html.jinja", path, title=title, counts=counts, parts=parts, tags=tags)


def _bar(counts: Counts, part: int, label: int) -> dict[str, object]:
    """Overall bars share one scale, and so do the bars of one tag's segments."""
    share, low, high = (float(each[label]) for each in counts.estimates[part][:3])
    highs = [e.high[label] for e in counts.estimates[1:]] if part else counts.estimates[0].high
    end = max(*highs, 0.01)
    digits = 1 if share < _SMALL_SHARE else 0
    return {
        "share": f"{share:.{digits}%}",
        "span": f"{100 * low:.{digits}f} to {100 * high:.{digits}f}",
        "places": [round(100 * each / end, 1) for each in (share, low, high)],
        "direction": counts.direction(part, label),
    }


def write_report(filling: Filling, targets: Targets, title: str, path: PathLike) -> None:
    points = learning_curve(filling)
    _write_page(
        "report.html.jinja",
        path,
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
        tags=_tag_rows(filling, targets),
    )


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


def _tag_rows(filling: Filling, targets: Targets) -> list[dict[str, object]]:
    """From the commonest tag."""
    counts, quality = tag_counts(filling), filling.quality
    shares = None if filling.doubt else counts_of(filling, targets, no_segments(targets.sheet))
    return [
        {
            "name": filling.tagged.label_names[label],
            "count": int(counts[label]),
            "bar": _bar(shares, 0, label) if shares and label in shares.shown else None,
            "suggested": int(filling.suggested[:, label].sum()),
            "precision": percent(quality.precision(label)),
            "recall": percent(quality.recall(label)),
        }
        for label in sorted(range(len(counts)), key=lambda label: -counts[label])
    ]
