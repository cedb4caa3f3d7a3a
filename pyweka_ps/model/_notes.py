"""A model's label sets and members in words, for MEKA to print."""

from collections import Counter

import numpy as np

from ._members import ProblemMember, class_names
from ._mixture import Mixture
from ._model import Model
from ._outside import OutsideMember
from ._parts import Member

_MOST_SETS = 200


def label_sets_text(model: Model) -> str:
    combiner, names = model.combiner, model.label_names
    counts: Counter[str] = Counter()
    if isinstance(combiner, Mixture):
        title = "Label sets, with their training rows"
        sets = class_names(combiner.sets.rows.toarray() > 0, np.arange(len(names)), names)
        counts.update(dict(zip(sets, np.rint(combiner.counts).astype(int).tolist(), strict=True)))
    else:
        title = "Label sets, with the number of members that have each as a class"
        counts.update(name for member in model.members for name in _classes(member, names))
    lines = [f"{count:7}  {name}" for name, count in counts.most_common(_MOST_SETS)]
    if len(counts) > _MOST_SETS:
        lines.append(f"{'':9}and {len(counts) - _MOST_SETS} more")
    return "\n".join([f"{title}:", *lines]) if lines else ""


def member_notes(model: Model) -> tuple[dict[str, object], ...]:
    """For each member, its ``title`` and the names of its ``classes``."""
    names = model.label_names
    if isinstance(model.members[0], OutsideMember):  # The model's summary has said all.
        return ()
    return tuple(
        {"title": f"Member {number}: {_summary(member, names)}", "classes": _classes(member, names)}
        for number, member in enumerate(model.members, start=1)
    )


def _classes(member: Member, names: list[str]) -> tuple[str, ...]:
    if not isinstance(member, ProblemMember):
        return ()
    return tuple(class_names(member.table, member.labels, names))


def _summary(member: Member, names: list[str]) -> str:
    if not isinstance(member, ProblemMember):
        return f"the {member.tag} expert"
    knows_all = len(member.labels) == len(names) > 1
    labels = "all labels" if knows_all else ", ".join(names[label] for label in member.labels)
    return f"{labels}; {member.n_classes} classes, {member.n_rows} rows"
