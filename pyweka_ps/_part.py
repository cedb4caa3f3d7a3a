"""What a model is made of: immutable values that are stored as a tag and their fields."""

from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from ._errors import InputError


@dataclass(frozen=True, eq=False)
class Part:
    """A subclass is a frozen dataclass, stored as its tag and its fields.

    A field holds a number, a text, an array, a trained classifier, a part or a tuple of these.
    ``has_twin`` says whether Java has a class that gives its answers.
    """

    by_tag: ClassVar[dict[str, type["Part"]]] = {}
    tag: ClassVar[str] = ""
    has_twin: ClassVar[bool] = True

    def __init_subclass__(cls, tag: str = "") -> None:
        cls.tag = tag
        if not cls.__module__.startswith("pyweka_ps."):
            cls.has_twin = False
        if tag:
            Part.by_tag[tag] = cls

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.ndarray):
                frozen = value.view()
                frozen.flags.writeable = False
                object.__setattr__(self, field.name, frozen)

    def stored(self) -> dict[str, object]:
        if not self.tag:
            raise InputError(
                f"{type(self).__name__} is not a part that pyweka_ps.model has, so no file can "
                "hold it. Use one of those."
            )
        kept = (field.name for field in fields(self) if field.metadata.get("stored", True))
        return {name.lstrip("_"): getattr(self, name) for name in kept}

    @classmethod
    def from_stored(cls, values: dict[str, object]) -> "Part":
        names = {field.name.lstrip("_"): field.name for field in fields(cls)}
        return cls(**{names[name]: value for name, value in values.items()})
