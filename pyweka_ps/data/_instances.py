"""Reading python-weka-wrapper3's Instances, by MEKA's conventions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import bridge
from .._errors import InputError, naming, warn
from .._read_options import LabelChoice
from ._dataset import Dataset
from ._splitting import HOW_TO_NAME_LABELS, split_table

if TYPE_CHECKING:
    from weka.core.dataset import Instances


def from_instances(
    instances: "Instances", labels: LabelChoice | None = None, *, ignore: str | Sequence[str] = ()
) -> Dataset:
    """Convert python-weka-wrapper3's ``Instances``.

    Parameters
    ----------
    instances : weka.core.dataset.Instances
        The rows, with their labels among the attributes.
    labels, ignore
        As for ``load_arff``.

    Returns
    -------
    Dataset
        The features and the labels.
    """
    table, weights, relation = bridge.read_instances(instances.jobject)
    with naming("Instances"):
        if labels is None:
            labels = labels_of_relation(relation, "Instances")
            # MEKA moves trailing labels to the front, and leaves the relation name as it was.
            if instances.class_index == -labels and table.names[0].endswith("-"):
                labels = -labels
        return split_table(relation.split(":")[0], table, weights, labels, ignore)


def labels_of_relation(relation: str, source: object) -> int:
    count = relation_hint(relation)
    if count is None:
        raise InputError(f"nothing says which columns are labels. {HOW_TO_NAME_LABELS}")
    if "weka.filters" in relation:
        warn(
            f"{source}: the relation name says -C {count}, but Weka filters were applied since, so "
            f"the labels may have moved. Check that they are the {'last' if count < 0 else 'first'}"
            f" {abs(count)} columns, or name them with --labels."
        )
    return count


def relation_hint(relation: str) -> int | None:
    """MEKA's ``-C n``, or else ``-c n``, after the colon of a relation name that has options."""
    parts = [relation.partition(":")[2], "" if ": " in relation else relation]
    hints = (re.search(rf"(?:^|[\s:])-{flag}\s+(-?\d+)", part) for part in parts for flag in "Cc")
    return next((int(hint[1]) for hint in hints if hint), None)
