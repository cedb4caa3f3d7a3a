"""The expert on a text's meaning: ridge regressions on its sentence vector, and the tags' names.

Z_k holds each text's k-th likeness to each tag, centred for each tag. A ridge starts from
P = sum of b_k Z_k, and learns only the rest of the targets t. The b_k serve all labels, so few
rows settle them, and they are near 0 if the names mean nothing. They minimise
(t - P)' inv(A) (t - P).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._settings import Encodes
from .._table import Array, Csr
from ..embeddings import (
    boilerplate_of,
    encoder_for_training,
    is_chosen_by_texts,
    say_once,
    without_boilerplate,
)
from ..encoding import FEWEST_SOURCES, Encoded, free_text_columns
from ..model import Linear, Matrix, Meaning, Opinion, joined_texts, wordings_of
from ._encoder_trial import MOST_TRIAL_ROWS, may_help
from ._fitting import FittedExpert
from ._label_sets import counts_by_group
from ._ridge import held_out_errors, inverse_factor
from ._training_set import TrainingSet

_JOINT_PENALTY, _VECTOR_PENALTY = 0.5, 2
_LIKENESS_PENALTY = 0.01  # On the b_k.
_NAME_SPREAD = 0.3  # Of the names' own margins.
_LEAST_DEVIATION = 0.01
# The penalties suit vectors of this variance. Some encoders give all texts nearly one vector.
_VARIANCE, _LEAST_VARIANCE = 0.8, 0.05
_MOST_WORD_WEIGHTS = 20_000_000
_ROWS_AT_ONCE = 500


class _Inputs(NamedTuple):
    """The validation rows. What the encoder gave is centred, and ``means`` were taken off."""

    training: TrainingSet
    vectors: Array
    # Of shape (2 or 4, n_rows, n_labels): cosines and then matches, of names and of descriptions.
    likenesses: Array
    means: Array

    def head(self, words: Csr | None, vector: Array, by_likeness: Array, biases: Array) -> Linear:
        """The weights have a row for each label, but ``by_likeness`` has one for each likeness."""
        none = sparse.csr_matrix((len(biases), self.training.features.shape[1]))
        own = sparse.hstack([sparse.csr_matrix(vector), *map(sparse.diags, by_likeness)])
        weights = sparse.hstack([none if words is None else words, own])
        return Linear(Matrix.of(weights), biases - own @ self.means)


def fit_meaning(
    data: Encoded, training: TrainingSet, setting: str | Encodes, jobs: int
) -> list[FittedExpert]:
    """The expert, unless no text has an encoder that helps. It learns from the validation rows."""
    texts = free_text_columns(data.encoders)
    if not texts:
        return []
    training = training.validation()
    rows = data.rows.take(training.order[: training.n_validation])
    # The shortest first, so that a title stands in the first part of a long text.
    columns = sorted(texts, key=lambda place: sum(map(len, rows.texts(place))))
    joined = joined_texts(rows, columns)
    boilerplate = boilerplate_of(joined)
    joined = without_boilerplate(joined, boilerplate)
    if (encoder := encoder_for_training(setting, joined)) is None:
        return []
    names = wordings_of(data.columns.labels)

    def fitted_to(some: TrainingSet) -> dict[str, tuple[Linear, Array]]:
        return _heads(
            _inputs(some, encoder.features(joined[: len(some.Y)], names, jobs), len(names))
        )

    # No trial can show what the name of a tag with no rows is worth.
    is_tried = is_chosen_by_texts(setting) and bool(training.Y.any(axis=0).all())
    trial = training.take(slice(MOST_TRIAL_ROWS))
    fitted = fitted_to(trial if is_tried else training)
    if is_tried and not may_help(trial, [margins for _, margins in fitted.values()]):
        say_once("The sentence encoder does not help on these rows, so CPS leaves it out.")
        return []
    if is_tried and len(joined) > MOST_TRIAL_ROWS:
        fitted = fitted_to(training)
    heads = tuple(head for head, _ in fitted.values())
    name, revision, checksum, reading = encoder.identity
    expert = Meaning(
        name, revision, checksum, tuple(columns), tuple(names), heads, reading, boilerplate
    )
    return [FittedExpert(expert, {name: Opinion(each) for name, (_, each) in fitted.items()})]


def _heads(inputs: _Inputs) -> dict[str, tuple[Linear, Array]]:
    n_weights = inputs.training.features.shape[1] * inputs.training.Y.shape[1]
    heads = {
        "Joint ridge": _ridge(inputs, _JOINT_PENALTY, with_words=n_weights <= _MOST_WORD_WEIGHTS),
        "Vector ridge": _ridge(inputs, _VECTOR_PENALTY, with_words=False),
    }
    matches = range(len(inputs.likenesses) // 2, len(inputs.likenesses))
    titles = zip(("Names", "Descriptions"), matches, strict=False)
    return heads | {title: _by_matches(inputs, place) for title, place in titles}


def _inputs(training: TrainingSet, features: Array, n_names: int) -> _Inputs:
    means = np.average(features, axis=0, weights=training.weights)
    vectors, likenesses = np.hsplit(features - means, [-2 * n_names])
    return _Inputs(
        training,
        vectors,
        np.stack(np.hsplit(likenesses, 2 * n_names // training.Y.shape[1])),
        means,
    )


def _ridge(inputs: _Inputs, penalty: float, with_words: bool) -> tuple[Linear, Array]:
    """The head, and its held-out margins."""
    training, vectors, likenesses, _ = inputs
    words, targets = training.features, 2 * training.expected_labels.toarray()
    spread = _VARIANCE / max(np.square(vectors).sum(axis=1).mean(), _LEAST_VARIANCE)
    gram = vectors @ vectors.T
    gram *= spread
    if with_words:
        by_term = words.T.tocsr()
        for start in range(0, len(gram), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            gram[some] += (words[some] @ by_term).toarray()
    factor = inverse_factor(gram, penalty, training.weights)
    # The Z_k and t: the ridge's weights for each, and its errors on rows that it does not see.
    series = np.concatenate([likenesses, targets[np.newaxis]])
    solved = factor @ (factor.T @ series)
    errors = np.array([held_out_errors(factor, each, training.groups) for each in solved])
    # u' inv(A) v for each two of them. Without a group g, that is less by (inv(A) u)_g' error_g(v).
    products = np.einsum("uil,vil->uv", series, solved)
    by_group = np.zeros((training.n_groups, *products.shape))
    np.add.at(by_group, training.groups, np.einsum("uil,vil->iuv", solved, errors))
    shared, own = _shared_weights(products), _shared_weights(products - by_group)[training.groups]
    # The weights of a tag that one row alone has would be that row's vector.
    has_tag = counts_by_group(sparse.csr_matrix(training.Y), training.groups).sign()
    n_sources = has_tag.getnnz(axis=0)
    is_learned = n_sources >= FEWEST_SOURCES
    weights = (solved[-1] - np.tensordot(shared, solved[:-1], 1)) * is_learned
    held_out = np.where(
        n_sources - has_tag[training.groups].toarray() >= FEWEST_SOURCES,
        targets - errors[-1] + np.einsum("ik,kil->il", own, errors[:-1]),
        np.einsum("ik,kil->il", own, likenesses),
    )
    head = inputs.head(
        words=sparse.csr_matrix((by_term @ weights).T) if with_words else None,
        vector=spread * weights.T @ vectors,
        by_likeness=np.outer(shared, np.ones(len(is_learned))),
        biases=weights.sum(axis=0) - 1,
    )
    return head, held_out - 1


def _shared_weights(products: Array) -> Array:
    """The b_k, for one matrix of products or for each of many."""
    penalised = products[..., :-1, :-1] + _LIKENESS_PENALTY * np.eye(products.shape[-1] - 1)
    return np.linalg.solve(penalised, products[..., :-1, -1:])[..., 0]


def _by_matches(inputs: _Inputs, place: int) -> tuple[Linear, Array]:
    """One likeness by itself. It needs no label, so nothing is held out."""
    matches = inputs.likenesses[place]
    gains = np.zeros((len(inputs.likenesses), matches.shape[1]))
    gains[place] = _NAME_SPREAD / matches.std(axis=0).clip(_LEAST_DEVIATION)
    none, off = np.zeros((gains.shape[1], inputs.vectors.shape[1])), np.full(gains.shape[1], -1.0)
    return inputs.head(None, none, gains, off), off + gains[place] * matches
