"""The options that name a method from outside this package."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from .._errors import InputError
from ..evaluation import Estimator, build_estimator, importing_from
from ..meka import MekaClassifier
from ._options import given_options, together

outside_options = together(
    click.option("--estimator", metavar="NAME", help="Import this in place of a --method."),
    click.option(
        "--param",
        "params",
        metavar="NAME=VALUE",
        multiple=True,
        help="A parameter of the --estimator, with its value as in a study file.",
    ),
    click.option("--meka", metavar="COMMAND", help="Run MEKA's classifier in place of a --method."),
)


def take_outside_estimator(options: dict[str, Any]) -> Estimator | None:
    """Removes these options from ``options``. None if they name nothing."""
    name, params, command = (options.pop(key) for key in ("estimator", "params", "meka"))
    if params and name is None:
        raise InputError("--param needs an --estimator. Our methods have options of their own.")
    if name is None and command is None:
        return None
    if name is not None and command is not None:
        raise InputError("Give only one of --estimator and --meka.")
    _refuse_method_options(
        options.keys() - {"random_state"}, "--param" if command is None else "MEKA's command line"
    )
    if command is not None:
        return MekaClassifier(command)
    with importing_from(Path.cwd()):
        return build_estimator(name, dict(map(_parameter, params)), options["random_state"])


def _refuse_method_options(names: Collection[str], cure: str) -> None:
    for name, flag in given_options().items():
        if name in names:
            raise InputError(f"{flag} is for our own methods. Leave it out; use {cure}.")


def _parameter(text: str) -> tuple[str, object]:
    from ..study import toml_value  # Late, since only --param needs the study's libraries.

    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--param takes NAME=VALUE, such as max_depth=5, not '{text}'.")
    return name.strip(), toml_value(value.strip())
