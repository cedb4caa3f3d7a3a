"""The options that choose one of this package's methods and set it up, made from their classes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from .._errors import warn
from .._settings import COMMON, SEED, Setting
from ..evaluation import TunedCV, tuned_settings
from ..methods import BY_SHORT_NAME, Method, make_method
from ._options import Decorator, given_options, setting_option, together

# A user's subclass has a short name too, but no place on the command line.
_METHODS = {
    name: method
    for name, method in sorted(BY_SHORT_NAME.items())
    if method.__module__ == "pyweka_ps.methods"
}
_DEFAULTS = {name: method().get_params() for name, method in _METHODS.items()}


def method_options(default: str | None, but: Sequence[str] = ()) -> Decorator:
    """``--method``, and an option for each setting of any method. The common ones come last."""
    declared = [setting for method in _METHODS.values() for setting in method.settings]
    own = {setting.name: setting for setting in declared if setting not in COMMON}
    methods = click.Choice(list(_METHODS), case_sensitive=False)
    shown = default or "cps; eps with --tune, a supervised filter or a setting of eps alone"
    return together(
        click.option(
            "--method",
            type=methods,
            default=default,
            help=f"The multi-label method.  [default: {shown}]",
        ),
        *(_option(setting) for setting in (*own.values(), *COMMON) if setting.name not in but),
    )


def _option(setting: Setting) -> Decorator:
    """Its help names the methods that take the setting, and their defaults."""
    defaults = {name: own[setting.name] for name, own in _DEFAULTS.items() if setting.name in own}
    usual = Counter(defaults.values()).most_common(1)[0][0]
    others = [f"{name}: {value}" for name, value in defaults.items() if value != usual]
    shown = "; ".join([str(usual).removeprefix("weka.classifiers.functions."), *others])
    return setting_option(
        setting,
        shown=None if usual is None else shown,
        scope="" if len(defaults) == len(_METHODS) else ", ".join(defaults),
        default=usual if setting is SEED else None,  # The folds need the seed too.
    )


learning_options = together(
    method_options(None),
    click.option("--tune", is_flag=True, help="Tune by the paper's protocol, on training rows."),
    click.option(
        "--time-budget", type=float, help="Tuning: seconds for each candidate.  [default: 3600]"
    ),
    click.option("--max-k", type=int, help="Tuning: RAkEL's largest k."),
)


def method_name(options: dict[str, Any]) -> str:
    """The method that is named, or else the one that the other options ask for."""
    of_eps_alone = _DEFAULTS["eps"].keys() - _DEFAULTS["cps"].keys()
    wants_eps = options.get("tune") or any(options.get(key) is not None for key in of_eps_alone)
    return options["method"] or ("eps" if wants_eps else "cps")


def make_estimator(options: dict[str, Any]) -> Method | TunedCV:
    """The estimator that the remaining options describe."""
    given = {key: value for key, value in options.items() if value is not None}
    name, tune = method_name(options), given.pop("tune", False)
    given.pop("method", None)
    tuning = {key: given.pop(key) for key in ("time_budget", "max_k") if tune and key in given}
    usable = given.keys() & _DEFAULTS[name].keys()
    if tune:
        rule = {key: given[key] for key in usable & {"threshold"}}
        usable -= set(tuned_settings(make_method(name, rule)))
    unused = given.keys() - usable - {"random_state"}
    for key, flag in given_options().items():
        if key in unused:
            warn(f"{flag} has no effect on {name}{' with --tune' if tune else ''}.")
    method = make_method(name, {key: given[key] for key in usable})
    return TunedCV(method, random_state=method.random_state, **tuning) if tune else method
