"""Finding out, on some training rows, whether a sentence encoder adds anything to the words."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from .._table import Array
from ._ridge import held_out_errors, inverse_factor
from ._training_set import TrainingSet

MOST_TRIAL_ROWS = 500  # An encoder helps most on few rows, so more would not bring out a gain.
_FEWEST_GROUPS = 300  # On fewer, a useful encoder now and then gains nothing by chance.
_LEAST_GAIN = 0.03  # Of the squared error. On a language that it knows, an encoder gains 5 to 20%.
_STANDARD_ERRORS = 2
_PENALTY = 0.5


def may_help(training: TrainingSet, margins: Sequence[Array]) -> bool:
    """Unless these held-out margins of the encoder's surely add little to a ridge on the words."""
    if training.n_groups < _FEWEST_GROUPS:
        return True
    targets, words = 2 * training.expected_labels.toarray(), training.features
    factor = inverse_factor((words @ words.T).toarray(), _PENALTY, training.weights)
    of_words = targets - held_out_errors(factor, factor @ (factor.T @ targets), training.groups)
    means = targets.mean(axis=0)

    def squared_errors(*estimates: Array) -> Array:
        """Of each row, under the best blend."""
        truth = (targets - means) * training.known
        columns = np.stack([(each - means) * training.known for each in estimates], axis=-1)
        blend = optimize.nnls(columns.reshape(truth.size, -1), truth.ravel())[0]
        return np.bincount(training.groups, np.square(columns @ blend - truth).sum(axis=1))

    without = squared_errors(of_words)
    gains = without - squared_errors(of_words, *(each + 1 for each in margins))
    most = gains.mean() + _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains))
    return bool(most >= _LEAST_GAIN * without.mean())
