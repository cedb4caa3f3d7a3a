"""What was filled and what to expect of it, in plain words."""

import numpy as np

from .._errors import listed
from .._table import Array
from ..data import labels_of
from ..labels import DRAWN, UNCHECKED
from ..learning import said_of_deciding_columns
from ..model import EMPTY, FOREIGN
from ._filling import Filling
from ._first_round import FirstRound
from ._partly_tagged import Targets
from ._promise import USUAL_SAMPLE
from ._quality import Share

FEWEST_EXAMPLES = 5  # A tag with fewer is too rare to learn.
_MOST_COLUMNS_LISTED = 20


def summary_lines(filling: Filling, targets: Targets) -> list[str]:
    lines = [what_was_done(filling), *notes_on_rows(filling, targets)]
    if filling.doubt:
        lines.append(no_promise(filling))
    elif found := figures(filling):
        lines.append(f"Expect, going by {measured_rows(filling)}, held out from learning:")
        lines += [f"  {percent(share):>4} {text} ({span(share)})" for share, text in found]
    if rare := rare_tags(filling):
        lines.append(f"Too rare to learn, with under {FEWEST_EXAMPLES} rows: {listed(rare, 8)}.")
    if len(filling.rows):
        lines.append(
            "Do not count these tags, which favour the common ones. For each tag's share, use "
            "`pyweka-ps count` (in Python, count_tags)."
        )
    return [*lines, *filter(None, [how_to_check(filling, targets)])]


def lines_of_first_round(start: FirstRound, targets: Targets) -> list[str]:
    added, n_suggested = targets.added, int(start.suggested.any(axis=1).sum())
    suggestions = (
        f"The column {listed([added.suggested])} has tags for {rows_text(n_suggested)}, by the "
        "codebook's names alone. Many are wrong."
        if n_suggested
        else "Suggestions need texts, a sentence encoder, and names or descriptions in words."
    )
    return [
        f"There are too few tagged rows to learn from, so no tag was written. {suggestions}",
        f"The column {listed([added.sample])} marks {rows_text(start.sample.n_waiting)} that were "
        "drawn at random. Tag them all, with [] for no tags, and then tag that sheet again.",
    ]


def how_to_get_a_sample(targets: Targets) -> str:
    if n_waiting := int(((targets.in_sample == DRAWN) & ~targets.labels.is_tagged).sum()):
        return (
            f"Check the {rows_text(n_waiting)} that {listed([targets.added.sample])} marks, put an "
            f"x in their {listed([targets.added.checked])}, and count again."
        )
    return (
        f"Run tag with --sample {USUAL_SAMPLE} (in Python, fill_tags with sample={USUAL_SAMPLE}), "
        "check the rows that it marks, and count that sheet."
    )


def notes_on_rows(filling: Filling, targets: Targets) -> list[str]:
    """The columns that were learned from, and the rows that the model did not answer for."""
    names = [column.name for column in filling.method.model_.columns.features]
    notes = [f"The columns that it learned from: {listed(names, _MOST_COLUMNS_LISTED)}."]
    notes += filter(None, [said_of_deciding_columns(filling.tagged)])
    if n_copied := int(filling.is_copied.sum()):
        notes.append(
            f"Gave {rows_text(n_copied)} the tags that you gave to the same or nearly the same row."
        )
    for label, rows in targets.late.items():
        added, tag = targets.added, targets.labels.names[label]
        if rows.any():
            notes.append(
                f"{listed([added.for_tag(UNCHECKED, tag)])} marks {rows_text(rows.sum())}, and "
                f"{listed([added.suggested])} proposes that tag for "
                f"{filling.new_tags[:, label].sum():,} of them. Once a row is right, unmark it."
            )
    has_text = any(column.kind == "string" for column in filling.method.model_.columns.features)
    reasons = {
        EMPTY: "the text has no words" if has_text else "those columns are empty",
        FOREIGN: "the text is unlike any tagged row's, as in another language",
    }
    for verdict, reason in reasons.items():
        if lines := [
            targets.sheet.lines[row] for row in np.flatnonzero(filling.verdicts == verdict).tolist()
        ]:
            notes.append(
                f"Left {rows_text(len(lines))} blank, with nothing to go by: {reason} "
                f"(line{'s' * (len(lines) > 1)} {listed(lines, quote='')})."
            )
    return notes


def measured_rows(filling: Filling) -> str:
    return (
        f"the checked sample of {rows_text(filling.n_sampled)}"
        if filling.n_sampled
        else "tagged rows"
    )


def no_promise(filling: Filling) -> str:
    said = (
        f"Nothing is promised of these tags. The {'checked' if filling.n_sampled else 'tagged'} "
        f"rows are not a random sample: {filling.doubt}."
    )
    if filling.precision is not None:
        said += " So every tag is only a suggestion."
    if len(filling.rows) and not filling.sample.n_waiting:
        said += (
            f" To measure them, run again with --sample {USUAL_SAMPLE} (in Python, "
            f"sample={USUAL_SAMPLE}), and check the rows that it marks."
        )
    return said


def how_to_check(filling: Filling, targets: Targets) -> str:
    how = (
        f"make its tags right, and put an x in the column {listed([targets.added.checked])}. A "
        "checked row that you leave empty has no tags."
    )
    if n_waiting := filling.sample.n_waiting:
        return (
            f"The column {listed([targets.added.sample])} marks {rows_text(n_waiting)} to check. "
            f"For each, {how} When all are checked, tag that sheet again, and it measures on them."
        )
    if not len(filling.rows):
        return ""
    return f"To check a filled row, {how} Add that column if the sheet lacks it."


def rows_text(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def what_was_done(filling: Filling) -> str:
    learned = f"Learned from {len(filling.tagged_rows):,} tagged rows"
    if not (len(filling.rows) or filling.verdicts.any()):
        return (
            f"{learned}. No row is blank, so none was filled or drawn for a sample. A row with [], "
            "or with every label off, has no tags; empty its cells to have it filled."
        )
    if filling.precision is None:
        return f"{learned}, and filled {len(filling.rows):,}."
    return (
        f"{learned}. Of the {len(filling.rows):,} to fill, {filling.written.any(axis=1).sum():,} "
        f"got tags at a precision of {filling.precision:g}, and "
        f"{filling.suggested.any(axis=1).sum():,} got suggestions for a person."
    )


def figures(filling: Filling) -> list[tuple[Share, str]]:
    quality = filling.quality
    found = [
        (quality.precision(), "of the written tags to be right"),
        (quality.recall(), "of the true tags to be written"),
        (quality.right_rows(), "of the rows to be wholly right"),
    ]
    return [(share, text) for share, text in found if share.total and not filling.doubt]


def percent(share: Share) -> str:
    return f"{share.value:.0%}" if share.total else ""


def span(share: Share) -> str:
    low, high = share.interval
    return f"likely {low:.0%} to {high:.0%}"


def tag_counts(filling: Filling) -> Array:
    return labels_of(filling.tagged).on.sum(axis=0)


def rare_tags(filling: Filling) -> list[str]:
    pairs = zip(filling.tagged.label_names, tag_counts(filling), strict=True)
    return [name for name, count in pairs if count < FEWEST_EXAMPLES]
