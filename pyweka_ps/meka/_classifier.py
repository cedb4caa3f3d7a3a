"""Any of MEKA's classifiers as a scikit-learn estimator."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._errors import InputError
from .._table import Array, Table
from ..data import (
    Answers,
    Columns,
    Examples,
    MatrixLike,
    Rows,
    labels_first,
    on_value,
    read_examples,
    read_for_prediction,
)
from ..learning import encoded_for_weka
from ..methods import MultiLabelClassifier
from ..model import encoding_bytes, read_encoding
from ._runner import Description, TrainedInMeka, describe

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class MekaClassifier(MultiLabelClassifier):
    """One of MEKA's own classifiers, with the answers of MEKA's command line.

    MEKA is fetched once, unless ``MEKA_HOME`` names one. It runs in a Java process of its own, and
    reported times include starting that. ``print`` shows a fitted classifier's model.

    Parameters
    ----------
    command : str
        The classifier and its options, such as ``"RAkEL -k 3 -W SMO"``. Class names need no
        package. A ``-threshold`` among the options says how scores become labels:

        - None, or ``PCut1``, as MEKA evaluates with ``-t`` and ``-T``. Each predicted batch gets
          as many labels per row as the training rows have, so a row's labels depend on its batch.
        - A number. The labels that reach it are predicted, whatever the other rows. At 0.5 they are
          what MEKA gives with ``-x`` and ``-predictions``.
        - ``own``, for ``MULAN`` only. These are the labels that Mulan's method chose, which MEKA
          itself discards. CLR, for example, cuts at its calibration label.

    Attributes
    ----------
    command_ : str
        The command line with every option spelled out.
    label_names_ : list of str
        The names of the columns that ``predict`` returns.

    Notes
    -----
    Text and dates are encoded as numbers if the classifier does not accept them. Labels that are
    constant in training are left out if it fails on them. A semi-supervised classifier, such as
    ``EM``, also learns from the features of the rows to predict, but never sees their labels.

    A fitted classifier can be pickled, unless MEKA cannot serialise it, as with HOMER. Every
    multi-label classifier in MEKA's jar works but WARAM, which fails in MEKA itself.
    """

    __module__ = "pyweka_ps.meka"  # The name that pickles hold.

    def __init__(self, command: str) -> None:
        self.command = command

    @property
    def version(self) -> str:
        """Those of MEKA and its Weka. Asking also checks the command."""
        return ", ".join(self._described().releases)

    @property
    def threshold(self) -> float | str:
        """The ``-threshold`` that decides the labels: such as 0.5, "PCut1", "own" or a list."""
        given = self._described().threshold
        with suppress(ValueError):
            return float(given)
        return given

    @property
    def draws_labels(self) -> bool:
        """Whether its seed chooses subsets or orders of the labels, as in RAkEL and chains."""
        # MEKA's chain keeps the labels' order under seed 0, but an ensemble sets its seed.
        is_chain = re.search(r"\b(?!Py)\w*(CC|CT)", self.command)
        is_shuffled = is_chain and re.search(r"-S [1-9]|ML\b", self.command)
        return bool(is_shuffled or re.search("RAkEL|PyECC|-order random", self.command))

    @property
    def full_command(self) -> str:
        """The command with every option spelled out, the threshold too."""
        described = self._described()
        name, _, options = described.command.partition(" ")
        return f'{name} -threshold "{described.threshold}" {options}'.rstrip()

    def _described(self) -> Description:
        if not isinstance(self.command, str):
            raise InputError(f"Give a MEKA command line, such as 'BCC', not {self.command!r}.")
        return describe(self.command)

    def fit(
        self, X: Rows, y: "MatrixLike | None" = None, sample_weight: "ArrayLike | None" = None
    ) -> "MekaClassifier":
        """Train. The arguments are those of the methods' ``fit``."""
        described = self._described()
        untaken = {"string", "date"} - described.takes
        data = encoded_for_weka(read_examples(X, y, sample_weight), untaken)
        examples, columns = data.examples, data.columns
        try:
            self._train(examples, {})
        except InputError:
            # HOMER, for one, has no rows for a cluster of labels that never occur.
            constants = _constant_labels(examples.Y)
            if not 0 < len(constants) < len(columns.labels):
                raise
            self._train(examples, constants)
        self._encoding = columns, data.encoders
        self.command_, self.engine_ = described.command, "MEKA"
        self._remember(columns)
        return self

    def _adopt(self, columns: Columns, serialised: bytes) -> "MekaClassifier":
        """Becomes a classifier that MEKA has trained on these columns."""
        self._trained = TrainedInMeka(self.command, serialised)
        self._left_out: dict[int, int] = {}
        # To MEKA the second value of a label is on, even if it is declared as {1,0}.
        self._reversed = [label.values[0] == on_value(label) for label in columns.labels]
        self._encoding = columns, ()
        self.command_, self.engine_ = self._described().command, "MEKA"
        self._remember(columns)
        return self

    def _train(self, examples: Examples, left_out: dict[int, int]) -> None:
        table, learned = _for_meka(examples.Y, examples.columns, examples.table, left_out)
        self._trained = TrainedInMeka.train(self.command, table, examples.weights, len(learned))
        self._left_out, self._reversed = left_out, []

    def _columns(self) -> Columns:
        return self._encoding[0]

    def answers(self, X: Rows) -> Answers:
        """The labels and their scores, in one run of MEKA."""
        check_is_fitted(self)
        columns, encoders = self._encoding
        table = read_for_prediction(X, columns, type(self).__name__)
        for encoder in encoders:
            table = encoder.encode(table)
        shape = table.n_rows, len(columns.labels)
        table, learned = _for_meka(np.zeros(shape), columns, table, self._left_out)
        chosen, scores = np.zeros(shape, int), np.zeros(shape)
        chosen[:, learned], scores[:, learned] = self._trained.predict(table, len(learned))
        for label, value in self._left_out.items():
            chosen[:, label] = scores[:, label] = value
        for answer in (chosen, scores):
            answer[:, self._reversed] = 1 - answer[:, self._reversed]
        return Answers(chosen, scores)

    def predict(self, X: Rows) -> Array:
        """The predicted labels: 0 and 1, of shape (n_rows, n_labels)."""
        chosen = self.answers(X).labels
        return self._encoding[0].as_given(chosen)

    def predict_proba(self, X: Rows) -> Array:
        """MEKA's scores from 0 to 1, of shape (n_rows, n_labels). Many give only 0 and 1.

        Where MEKA counts votes, as in RAkEL and FW, the count is divided by the highest that is
        possible. The ARAM networks' counts have no limit, so a count c becomes c / (1 + c). A
        ``-threshold`` still applies to MEKA's own numbers.
        """
        scores = self.answers(X).scores
        return self._encoding[0].by_class(scores)

    def explain(self, X: Rows, top: int = 5) -> NoReturn:
        """Raises an error, since MEKA's classifiers cannot be explained."""
        raise InputError("Only this package's own methods can be explained. Try cc, ecc or rakel.")

    def __str__(self) -> str:
        """Once it is fitted, with its model as MEKA prints it."""
        return f"{self!r}\n{self._trained.text()}" if hasattr(self, "_encoding") else repr(self)

    def __getstate__(self) -> dict[str, object]:
        state = super().__getstate__()
        if "_encoding" not in state:
            return state
        if self._trained.serialised is None:
            raise InputError(
                f"MEKA cannot serialise '{self.command}', so it cannot be pickled once it is "
                "fitted. Keep it in this process, or pickle it unfitted."
            )
        trained = self._trained.command, self._trained.serialised
        return state | {"_trained": trained, "_encoding": encoding_bytes(*self._encoding)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_encoding" in state:
            self._trained = TrainedInMeka(*state["_trained"])
            self._encoding = read_encoding(state["_encoding"])
            self._left_out = state.get("_left_out", {})
            self._reversed = state.get("_reversed", [])


def _constant_labels(Y: Array) -> dict[int, int]:
    """The value of each label that has only one."""
    return {int(label): int(Y[0, label]) for label in np.flatnonzero((Y[0] == Y).all(axis=0))}


def _for_meka(
    Y: Array, columns: Columns, features: Table, left_out: dict[int, int]
) -> tuple[Table, list[int]]:
    """The rows in MEKA's layout, and the numbers of the labels that they hold."""
    learned = [label for label in range(Y.shape[1]) if label not in left_out]
    header = tuple(columns.labels[label] for label in learned)
    return labels_first(Y[:, learned], header, features), learned
