"""Options that several commands share, and the objects that they describe."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError, warn

if TYPE_CHECKING:
    from ..data._sources import Reading

Command = Callable[..., Any]
METHOD_NAMES = ("cm", "bm", "rm", "ps", "eps", "rakel", "algl")


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


csv_options = _together(
    click.option("--separator", help="CSV: the field separator.  [default: detected]"),
    click.option("--decimal", help="CSV: the decimal mark, . or ,  [default: detected]"),
)
data_options = _together(
    click.option("--labels", help="6 (first six columns), -6 (last six), NAME,NAME or FILE.xml."),
    click.option("--tags", metavar="COLUMN", help="CSV: one column of tags such as work;home."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out."),
    click.option(
        "--type",
        "types",
        metavar="COLUMN=TYPE",
        multiple=True,
        help="CSV: read a column as numeric, nominal, string or date.",
    ),
    csv_options,
)
pruning_options = _together(
    click.option(
        "-p", type=int, help="Keep label sets that occur more than p times.  [default: 1]"
    ),
    click.option(
        "--strategy",
        type=click.Choice(["A", "B"], case_sensitive=False),
        metavar="[A|B]",
        help="Give a pruned row its top b subsets (A), or all larger than b (B).  [default: A]",
    ),
    click.option("-b", type=int, help="The strategy's parameter.  [default: 2]"),
)
jobs_option = click.option("--jobs", "n_jobs", type=int, help="Threads.  [default: all cores]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def transformation_options(default_method: str) -> Callable[[Command], Command]:
    methods = click.Choice(METHOD_NAMES, case_sensitive=False)
    return _together(
        click.option("--method", type=methods, default=default_method, show_default=True),
        pruning_options,
        click.option("--members", "n_estimators", type=int, help="EPS, RAkEL.  [default: 10]"),
        click.option("--max-samples", type=float, help="EPS: share of rows.  [default: 0.632]"),
        click.option("-k", type=int, help="RAkEL: labels in each subset.  [default: 3 or more]"),
        click.option("--sampling", help="RAkEL: balanced or random.  [default: balanced]"),
        click.option("--min-size", type=int, help="AlgL: the paper's t.  [default: 3]"),
        click.option("--max-cluster-size", help="AlgL: a number or none.  [default: 10]"),
        click.option("--seed", "random_state", type=int, default=0, show_default=True),
    )


learning_options = _together(
    transformation_options("eps"),
    click.option("--threshold", help="A number, auto, cardinality or top-K.  [default: auto]"),
    click.option("--learner", help="A Weka classifier's command line.  [default: SMO]"),
    click.option("--engine", type=click.Choice(["fast", "stock"]), help="[default: fast]"),
    jobs_option,
    click.option("--tune", is_flag=True, help="Tune by the paper's protocol, on training rows."),
    click.option("--time-budget", type=float, help="Tuning: seconds a candidate.  [default: 3600]"),
    click.option("--max-k", type=int, help="Tuning: RAkEL's largest k."),
)


def take_reading(options: dict[str, Any]) -> "Reading":
    """Removes the data options from ``options``."""
    from ..data._sources import Reading

    labels = options.pop("labels", None)
    if labels is not None and re.fullmatch(r"[-+]?\d+", labels):
        labels = int(labels)
    types = options.pop("types", ())
    if not all("=" in item for item in types):
        raise InputError("--type takes COLUMN=TYPE, such as --type zip=nominal.")
    others = {key: options.pop(key) for key in vars(Reading()) if key in options}
    return Reading(labels, types=dict(item.rsplit("=", 1) for item in types), **others)


def make_estimator(options: dict[str, Any]) -> Any:
    """The estimator that the remaining options describe."""
    from ..evaluation import TunedCV
    from ..evaluation._tuning import tuned_settings
    from ..methods._registry import METHODS, make_method

    given = {key: value for key, value in options.items() if value is not None}
    name, tune = given.pop("method"), given.pop("tune", False)
    tuning = {key: given.pop(key) for key in ("time_budget", "max_k") if tune and key in given}
    default = METHODS[name]()
    usable = default.get_params().keys() - set(tuned_settings(default) if tune else ())
    for parameter in click.get_current_context().command.params:
        if parameter.name in given.keys() - usable:
            warn(f"{parameter.opts[0]} has no effect on {name}{' with --tune' if tune else ''}.")
    method = make_method(name, {key: given[key] for key in given.keys() & usable})
    return TunedCV(method, random_state=method.random_state, **tuning) if tune else method
