"""The expert that reads a text's meaning, through a sentence encoder."""

import re
from collections import Counter
from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from scipy import sparse

from .._errors import warn
from .._settings import Encodes
from .._table import Array, Header, Table
from ..embeddings import (
    START_ONLY,
    Identity,
    SentenceEncoder,
    encoder_for_model,
    without_boilerplate,
)
from ._experts import Expert, Linear, Opinion
from ._parts import Features

if TYPE_CHECKING:
    from ._model import Model


_USUAL_WIDTH = 768
_BETWEEN_WORDS = re.compile(r"[_\-./:]|(?<=[a-z])(?=[A-Z])")  # In late_fee, late-fee or lateFee.
_WORD = re.compile(r"[^\s?.]+")
_SAYS_SOMETHING = re.compile(r"^\D*[^\W\d]\D*$|[^\W\d]{4}")
_MOST_OF_FEW = 3


def wordings_of(labels: Header) -> list[str]:
    """Each label's name as words and then, if any has one, each label's description.

    Either stands in for the other where that is missing or, like the code Q17, says nothing.
    """
    names = [" ".join(_BETWEEN_WORDS.sub(" ", label.name).split()) for label in labels]
    if not any(label.description for label in labels):
        return names
    words = [_WORD.findall(label.description) for label in labels]
    counts = Counter(word for own in words for word in {each.casefold() for each in own})
    # Such as "The customer mentions", which would make all descriptions alike.
    most = max(sum(map(bool, words)) / 2, _MOST_OF_FEW)
    meant = [" ".join(word for word in own if counts[word.casefold()] <= most) for own in words]
    names = [n if says_something(n) else d or n for n, d in zip(names, meant, strict=True)]
    return names + [own or name for name, own in zip(names, meant, strict=True)]


def says_something(name: str) -> bool:
    return _SAYS_SOMETHING.search(name) is not None


def joined_texts(rows: Table, columns: Sequence[int]) -> list[str]:
    """Each row's texts as one, with single spaces."""
    by_row = zip(*(rows.texts(column) for column in columns), strict=True)
    return [" ".join(" ".join(texts).split()) for texts in by_row]


@dataclass(frozen=True, eq=False)
class Meaning(Expert, tag="meaning"):
    """Linear models of a row's features, followed by those that the encoder gives its text.

    The encoder itself is only named.
    """

    has_twin = False

    encoder: str  # Its name on the hub, or its folder.
    revision: str
    checksum: str
    columns: tuple[int, ...]  # Of the rows before encoding, in the order in which they are joined.
    names: tuple[str, ...]  # As ``wordings_of`` gives them.
    heads: tuple[Linear, ...]
    reading: str = START_ONLY  # How the encoder is run. Before format 4 there was only this way.
    boilerplate: tuple[str, ...] = ()  # Keys of the sentences that the encoder skips.
    # Where the user says that the encoder is now.
    setting: str | Encodes = field(default="auto", metadata={"stored": False})

    @property
    def engine(self) -> str:
        return "onnxruntime"

    @property
    def cells_per_row(self) -> int:
        return _USUAL_WIDTH + 2 * len(self.names)

    def placed(self, features: Sized, n_labels: int) -> "Meaning":
        for head in self.heads:
            head.weights.check(n_labels, self.heads[0].weights.width)
        return self

    @cached_property
    def sentence_encoder(self) -> SentenceEncoder:
        own = Identity(self.encoder, self.revision, self.checksum, self.reading)
        return encoder_for_model(self.setting, own)

    def texts(self, rows: Table) -> list[str]:
        """What the encoder reads of these rows, which are in the model's columns."""
        return without_boilerplate(joined_texts(rows, self.columns), self.boilerplate)

    def features(self, rows: Table, jobs: int) -> Array:
        return self.sentence_encoder.features(self.texts(rows), self.names, jobs)

    def opinions_of(self, features: Table, n_labels: int, jobs: int) -> list[Opinion]:
        assert isinstance(features, Features)
        own = self.features(features.rows, jobs)
        inputs = sparse.hstack([features.values, sparse.csr_matrix(own)], format="csr")
        return [Opinion(head.sums(inputs)) for head in self.heads]


def with_embeddings(model: "Model", setting: str | Encodes) -> "Model":
    """The model, which now looks for its sentence encoder where the setting says."""
    if not any(isinstance(member, Meaning) for member in model.members):
        if setting not in ("auto", "none"):
            name = setting if isinstance(setting, str) else type(setting).__name__
            warn(f"The model uses no sentence encoder, so {name} has no effect on it.")
        return model
    members = (replace(m, setting=setting) if isinstance(m, Meaning) else m for m in model.members)
    return replace(model, members=tuple(members))
