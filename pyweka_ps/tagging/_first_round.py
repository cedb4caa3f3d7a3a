"""A sheet with a codebook and next to no tagged rows: suggestions, and a sample to begin with."""

from typing import NamedTuple

import numpy as np

from .._settings import EMBEDDINGS, generator, thread_count
from .._table import Array, Header
from ..data import Dataset, features_of
from ..embeddings import boilerplate_of, encoder_for_training, without_boilerplate
from ..encoding import Copies
from ..labels import Hierarchy, Labels
from ..learning import fit_tag_rules
from ..methods import CalibratedPrunedSets
from ..model import joined_texts, says_something, wordings_of
from ._partly_tagged import Targets
from ._promise import USUAL_SAMPLE, Sample

_DEVIATIONS_OF_A_SECOND_TAG = 2.0
_LEAST_DEVIATION = 0.01


class FirstRound(NamedTuple):
    rows: Array
    suggested: Array  # For each of those.
    sample: Sample


def first_round(
    data: Dataset, targets: Targets, method: CalibratedPrunedSets, n_to_draw: int | None
) -> FirstRound:
    table, is_open = features_of(data), targets.is_open.all(axis=1)
    texts = joined_texts(table, Copies(table).free_texts) or [""] * table.n_rows
    has_values = table.count_missing(axis=1) < len(table.header)
    rows = np.flatnonzero(is_open & has_values)
    own = [texts[row] for row in rows.tolist()]
    suggested = _likest(without_boilerplate(own, boilerplate_of(own)), data.Y.header, method)
    sample = Sample(targets.in_sample).with_more(
        n_to_draw or USUAL_SAMPLE, rows, False, generator(method.random_state)
    )
    return FirstRound(rows, suggested, sample)


def _likest(texts: list[str], header: Header, method: CalibratedPrunedSets) -> Array:
    """Each text gets the tag whose name it is most like, and any other that it is very like."""
    chosen = np.zeros((len(texts), len(header)), dtype=bool)
    names = wordings_of(header)[: len(header)]
    are_telling = [*map(says_something, names)]
    if not (any(texts) and any(are_telling)):
        return chosen
    if (encoder := encoder_for_training(EMBEDDINGS.plain(method.embeddings), texts)) is None:
        return chosen
    features = encoder.features(texts, names, thread_count(method.n_jobs))
    likeness = features[:, -2 * len(names) :].reshape(len(texts), 2, -1).mean(axis=1)
    scores = (likeness - likeness.mean(axis=0)) / likeness.std(axis=0).clip(_LEAST_DEVIATION)
    scores = np.where(are_telling, scores, -np.inf)
    chosen = (scores > _DEVIATIONS_OF_A_SECOND_TAG) | (scores == scores.max(axis=1, keepdims=True))
    chosen &= np.c_[[*map(bool, texts)]]
    rules = fit_tag_rules(Labels(header, chosen[:0]), learns_alone=False)
    return rules.mended(chosen, Hierarchy.of(header).closed(scores)) if rules else chosen
