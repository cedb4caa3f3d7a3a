"""Bringing the pickled estimators of earlier releases up to date."""

import inspect
import pkgutil
import sys
from dataclasses import replace
from types import ModuleType
from typing import Any

from ..model import Model, threshold_rule

# Pickles of format 1 name these classes. Those that replace them have the same fields.
_MOVED_CLASSES = {
    "pyweka_ps.methods._inputs:Schema": "pyweka_ps.data:Columns",
    "pyweka_ps.methods._voting:Member": "pyweka_ps.model:WekaMember",
}


def register_moved_classes() -> None:
    """Let pickle find each class under its old name."""
    for old, new in _MOVED_CLASSES.items():
        module, name = old.split(":")
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], name, pkgutil.resolve_name(new))


def upgrade_unpickled(method: Any) -> None:
    """Give a method the settings that are newer than its pickle, and its model as one value."""
    for kind in type(method).__mro__:
        if vars(kind).get("short_name"):
            for name, parameter in inspect.signature(kind).parameters.items():
                if not hasattr(method, name) and parameter.default is not parameter.empty:
                    setattr(method, name, parameter.default)
    state = method.__dict__
    if "_schema" in state:  # Format 1 kept the model's parts as attributes.
        columns, members = state.pop("_schema"), tuple(state.pop("members_"))
        features = tuple(column._replace(unit=None) for column in columns.features)
        columns = replace(columns, features=features)
        rule = threshold_rule(state.pop("threshold_"), method.keeps_top_label)
        method._model = Model(columns, (), members, method.combiner, rule, method._recipe())
