"""The options that name a method from outside this package."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from .._errors import InputError
from ._options import together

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


def take_outside_estimator(options: dict[str, Any]) -> Any:
    """Removes these options from ``options``. None if they name nothing."""
    name, params, command = (options.pop(key) for key in ("estimator", "params", "meka"))
    if params and name is None:
        raise InputError("--param needs an --estimator. Our methods have options of their own.")
    if name is None and command is None:
        return None
    if name is not None and command is not None:
        raise InputError("Give only one of --estimator and --meka.")
    _refuse_method_options(options, "--param" if command is None else "MEKA's command line")
    if command is not None:
        from ..meka import MekaClassifier

        return MekaClassifier(command)
    from ..evaluation import build_estimator, importing_from

    with importing_from(Path.cwd()):
        return build_estimator(name, dict(map(_parameter, params)), options["random_state"])


def _refuse_method_options(options: dict[str, Any], cure: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(str(option.name)) != ParameterSource.DEFAULT
        if is_given and option.name in options.keys() - {"random_state"}:
            raise InputError(f"{option.opts[0]} is for our own methods. Leave it out; use {cure}.")


def _parameter(text: str) -> tuple[str, Any]:
    from ..study import toml_value

    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--param takes NAME=VALUE, such as max_depth=5, not '{text}'.")
    return name.strip(), toml_value(value.strip())
