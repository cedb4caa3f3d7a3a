"""What was filled and what to expect of it, in plain words."""

import numpy as np

from .._errors import listed
from .._table import Array
from ._filling import Filling
from ._quality import Share

FEWEST_EXAMPLES = 5  # A tag with fewer is too rare to learn.
_CLEAR_DROP, _STANDARD_ERRORS = 0.05, 3


def summary_lines(filling: Filling) -> list[str]:
    lines = [what_was_done(filling), "Expect, going by tagged rows that were held out:"]
    lines += [f"  {percent(share):>4} {text} ({span(share)})" for share, text in figures(filling)]
    if rare := rare_tags(filling):
        lines.append(f"Too rare to learn, with under {FEWEST_EXAMPLES} rows: {listed(rare, 8)}.")
    return [*lines, *filter(None, [shift(filling)])]


def what_was_done(filling: Filling) -> str:
    learned = f"Learned from {len(filling.tagged_rows):,} tagged rows"
    if not len(filling.rows):
        return f"{learned}. No row is blank, so none was filled; [] counts as a row with no tags."
    if filling.precision is None:
        return f"{learned}, and filled {len(filling.rows):,}."
    return (
        f"{learned}. Of the {len(filling.rows):,} to fill, {filling.written.any(axis=1).sum():,} "
        f"got tags at a precision of {filling.precision:g}, and "
        f"{filling.suggested.any(axis=1).sum():,} have suggestions for a person."
    )


def figures(filling: Filling) -> list[tuple[Share, str]]:
    quality = filling.quality
    found = [
        (quality.precision(), "of the written tags to be right"),
        (quality.recall(), "of the true tags to be written"),
        (quality.right_rows(), "of the rows to be wholly right"),
    ]
    return [(share, text) for share, text in found if share.total]


def percent(share: Share) -> str:
    return f"{share.value:.0%}" if share.total else ""


def span(share: Share) -> str:
    low, high = share.interval
    return f"likely {low:.0%} to {high:.0%}"


def tag_counts(filling: Filling) -> Array:
    return (np.asarray(filling.tagged.Y) == 1).sum(axis=0)


def rare_tags(filling: Filling) -> list[str]:
    pairs = zip(filling.tagged.label_names, tag_counts(filling), strict=True)
    return [name for name, count in pairs if count < FEWEST_EXAMPLES]


def shift(filling: Filling) -> str:
    """The held-out figures hold only if the rows to fill are like the tagged ones."""
    new, old = filling.confidence[filling.is_open.all(axis=1)], filling.held_out_confidence
    if not len(new):
        return ""
    error = old.std() * np.sqrt(1 / len(new) + 1 / len(old))
    if old.mean() - new.mean() < max(_CLEAR_DROP, _STANDARD_ERRORS * error):
        return ""
    return (
        f"Expect less than that: the model's confidence is {new.mean():.0%} on the blank rows and "
        f"{old.mean():.0%} on the tagged ones, so they differ. Tag some blank rows at random."
    )
