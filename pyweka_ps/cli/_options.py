"""Options that several commands share, and the objects that they describe."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from .._errors import InputError, warn
from .._settings import COMMON, PRUNING, SEED, THREADS, Choice, Count, Number, Setting
from ._declared import declarations

if TYPE_CHECKING:
    from ..data import ReadOptions

Command = Callable[..., Any]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


data_options = together(
    click.option("--labels", help="6 (first six columns), -6 (last six), NAME,NAME or FILE.xml."),
    click.option("--tags", metavar="COLUMN", help="One column of tags such as work;home."),
    click.option("--tag-separator", help="What stands between tags.  [default: ; or | or ,]"),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out."),
    click.option(
        "--type",
        "types",
        metavar="COLUMN=TYPE",
        multiple=True,
        help="Read a column as numeric, nominal, string or date.",
    ),
    click.option(
        "--no-header", is_flag=True, help="The columns have no names: call them 1, 2, ..."
    ),
    click.option("--separator", help="CSV: the field separator.  [default: detected]"),
    click.option("--quote", help="CSV: the quote character, or none.  [default: detected]"),
    click.option("--decimal", help="The decimal mark, . or ,  [default: detected]"),
    click.option("--date-order", help="dmy, mdy or ymd, for 03/04/24.  [default: detected]"),
    click.option("--encoding", help="Such as gbk, for a file that is not Unicode."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet.  [default: the first]"),
)
allow_option = click.option(
    "--allow", metavar="CLASS", multiple=True, help="Accept this Java class in a trusted model."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def setting_option(setting: Setting) -> Callable[[Command], Command]:
    """The option for a setting, with the methods that take it and their defaults."""
    name, known = setting.name, declarations()
    defaults = {method: d.defaults[name] for method, d in known.items() if name in d.defaults}
    usual = Counter(defaults.values()).most_common(1)[0][0]
    others = [f"{method}: {value}" for method, value in defaults.items() if value != usual]
    shown = "; ".join([str(usual).removeprefix("weka.classifiers.functions."), *others])
    users = "" if len(defaults) == len(known) else f"{', '.join(defaults)}: "
    kind: Any = None
    metavar = {Count: "INTEGER", Number: "FLOAT"}.get(type(setting))
    if isinstance(setting, Choice):
        kind = click.Choice(setting.words, case_sensitive=False)
        metavar = f"[{'|'.join(setting.words)}]"
    elif isinstance(setting, Count) and not setting.optional:
        kind = int
    return click.option(
        setting.flag or (f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"),
        name,
        type=kind,
        metavar=metavar,
        default=usual if setting is SEED else None,  # The folds need it too.
        help=users + setting.help + ("" if usual is None else f"  [default: {shown}]"),
    )


def method_options(default: str, but: Sequence[str] = ()) -> Callable[[Command], Command]:
    settings = {each.name: each for d in declarations().values() for each in d.settings}
    in_order = sorted(settings.values(), key=lambda setting: setting in COMMON)
    methods = click.Choice(list(declarations()), case_sensitive=False)
    return together(
        click.option("--method", type=methods, default=default, show_default=True),
        *(setting_option(setting) for setting in in_order if setting.name not in but),
    )


pruning_options = together(*map(setting_option, PRUNING))
jobs_option = setting_option(THREADS)
learning_options = together(
    method_options("eps"),
    click.option("--tune", is_flag=True, help="Tune by the paper's protocol, on training rows."),
    click.option("--time-budget", type=float, help="Tuning: seconds a candidate.  [default: 3600]"),
    click.option("--max-k", type=int, help="Tuning: RAkEL's largest k."),
)


def take_reading(options: dict[str, Any]) -> "ReadOptions":
    """Removes the data options from ``options``."""
    from ..data import ReadOptions

    labels = options.pop("labels", None)
    if labels is not None and re.fullmatch(r"[-+]?\d+", labels):
        labels = int(labels)
    types = options.pop("types", ())
    if not all("=" in item for item in types):
        raise InputError("--type takes COLUMN=TYPE, such as --type zip=nominal.")
    options["header"] = not options.pop("no_header")
    others = {key: options.pop(key) for key in vars(ReadOptions()) if key in options}
    return ReadOptions(labels, types=dict(item.rsplit("=", 1) for item in types), **others)


def make_estimator(options: dict[str, Any]) -> Any:
    """The estimator that the remaining options describe."""
    from ..evaluation import TunedCV, tuned_settings
    from ..methods import make_method

    given = {key: value for key, value in options.items() if value is not None}
    name, tune = given.pop("method"), given.pop("tune", False)
    tuning = {key: given.pop(key) for key in ("time_budget", "max_k") if tune and key in given}
    usable = given.keys() & declarations()[name].defaults.keys()
    if tune:
        rule = {key: given[key] for key in usable & {"threshold"}}
        usable -= set(tuned_settings(make_method(name, rule)))
    for parameter in click.get_current_context().command.params:
        if parameter.name in given.keys() - usable - {"random_state"}:
            warn(f"{parameter.opts[0]} has no effect on {name}{' with --tune' if tune else ''}.")
    method = make_method(name, {key: given[key] for key in usable})
    return TunedCV(method, random_state=method.random_state, **tuning) if tune else method


def suggest_cps() -> None:
    """The default is the paper's method, and not the most accurate one."""
    if click.get_current_context().get_parameter_source("method") == ParameterSource.DEFAULT:
        click.echo("This was eps, the default. For your own data, try --method cps.", err=True)
