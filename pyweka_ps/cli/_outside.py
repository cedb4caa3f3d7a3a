"""The options that name a method or a learner from outside this package."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from .._errors import InputError
from .._importing import importing_from, workers_importing_from
from ..evaluation import build_estimator, learns_from_labels, parameters_of, with_learner_built
from ..meka import MekaClassifier
from ..methods import WekaFilter
from ..model import Estimator
from ._method_options import make_estimator
from ._options import given_options, together

python_options = together(
    click.option("--estimator", metavar="NAME", help="Import this in place of a --method."),
    click.option(
        "--param",
        "params",
        metavar="NAME=VALUE",
        multiple=True,
        help="A parameter of the --estimator or of a Python --learner, as in a study file.",
    ),
)
filter_options = together(
    click.option(
        "--filter",
        "filters",
        metavar="COMMAND",
        multiple=True,
        help="A Weka filter, such as 'Discretize -B 4', that is fitted on the training rows. "
        "Repeat it for several in turn.",
    ),
    click.option(
        "--filter-by",
        type=click.Choice(("label", "label_set"), case_sensitive=False),
        help="The class of the supervised filters, or else of all.  [default: label_set]",
    ),
)
meka_option = click.option(
    "--meka", metavar="COMMAND", help="Run MEKA's classifier in place of a --method."
)


def take_filters(options: dict[str, Any]) -> list[WekaFilter]:
    """Removes the filter options from ``options``."""
    commands, by = options.pop("filters"), options.pop("filter_by")
    if by and not commands:
        raise InputError("--filter-by needs a filter. Add --filter COMMAND.")
    filters = [WekaFilter(command) for command in commands]
    supervised = [each for each in filters if learns_from_labels(each)]
    for each in (supervised or filters) if by else ():
        each.set_params(by=by)
    if (supervised or by) and not any(options.get(key) for key in ("method", "estimator", "meka")):
        options["method"] = "eps"  # CPS takes no supervised filter.
    return filters


def chosen_estimator(options: dict[str, Any]) -> Estimator:
    """The estimator that the options describe, whether it is ours or not."""
    options = dict(options)
    name, command = options.pop("estimator"), options.pop("meka", None)
    parameters = parameters_of(options.pop("params"), "--param")
    if name is not None and command is not None:
        raise InputError("Give only one of --estimator and --meka.")
    if name is not None or command is not None:
        cure = "--param" if command is None else "MEKA's command line"
        _refuse_method_options(options.keys() - {"random_state"}, cure)
    if name is not None or options.get("learner"):
        click.get_current_context().with_resource(workers_importing_from(Path.cwd()))
    with importing_from(Path.cwd()):
        if name is not None:
            return build_estimator(name, parameters, options["random_state"])
        of_learner = {f"learner__{key}": value for key, value in parameters.items()}
        options = with_learner_built(options | of_learner)
    if options.keys() & of_learner.keys():
        raise InputError(
            "--param needs an --estimator or a Python --learner. Our methods have options of "
            "their own."
        )
    return make_estimator(options) if command is None else MekaClassifier(command)


def _refuse_method_options(names: Collection[str], cure: str) -> None:
    for name, flag in given_options().items():
        if name in names:
            raise InputError(f"{flag} is for our own methods. Leave it out; use {cure}.")
