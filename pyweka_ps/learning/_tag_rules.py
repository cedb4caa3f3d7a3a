"""The rules on which tags stand together, from a codebook and from the training rows."""

import numpy as np

from ..labels import Hierarchy, Labels
from ..model import TagRules

_ROWS_ALONE = 10  # By the rule of succession, the next row has company less than once in ten.


def fit_tag_rules(labels: Labels, learns_alone: bool) -> TagRules | None:
    """A codebook that says which tags are alone is believed, and then none is learned."""
    hierarchy = Hierarchy.of(labels.header)
    is_alone = np.array([bool(label.alone) for label in labels.header])
    may_learn = learns_alone and all(label.alone is None for label in labels.header)
    # If no row has two labels, none stands out, and the rule would only cost F1.
    if may_learn and labels.on.sum(axis=1).max(initial=0) > 1:
        whole = labels.on[labels.is_whole]
        is_alone = (whole.sum(axis=0) >= _ROWS_ALONE) & (hierarchy.in_company(labels.on) == 0)
    need_child = [
        parent
        for parent, children in hierarchy.children.items()
        if not (labels.on[:, parent] & labels.off[:, children].all(axis=1)).any()
    ]
    if not (hierarchy or is_alone.any()):
        return None
    return TagRules(hierarchy.parents, np.array(need_child, dtype=int), np.flatnonzero(is_alone))
