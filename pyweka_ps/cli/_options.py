"""Making options, and those that any command may take. Nothing heavy is imported here."""

from collections.abc import Callable
from pathlib import Path

import click
from click.core import ParameterSource

from .._importing import importing_from
from .._settings import THREADS, Choice, Count, Number, Setting

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _find_own_modules(context: click.Context, _: object, names: tuple[str, ...]) -> tuple[str, ...]:
    """A class that is allowed may be one of the user's, in the current folder."""
    if names:
        context.with_resource(importing_from(Path.cwd()))
    return names


allow_option = click.option(
    "--allow",
    metavar="CLASS",
    multiple=True,
    callback=_find_own_modules,
    help="Accept this Java or Python class in a trusted model.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def setting_option(
    setting: Setting, *, shown: object, scope: str = "", default: object = None
) -> Decorator:
    """The option for a setting.

    Its help says what it applies to (``scope``) and gives ``shown`` as its default. Its value is
    None unless it is given, or has a ``default``.
    """
    name = setting.name
    kind: click.Choice[str] | type[int] | None = None
    metavar = {Count: "INTEGER", Number: "FLOAT"}.get(type(setting))
    if isinstance(setting, Choice):
        kind = click.Choice(setting.words, case_sensitive=False)
        metavar = f"[{'|'.join(setting.words)}]"
    elif isinstance(setting, Count) and not setting.optional:
        kind = int
    text = f"{scope}: {setting.help}" if scope else setting.help
    return click.option(
        setting.flag or (f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"),
        name,
        type=kind,
        metavar=metavar,
        default=default,
        help=text if shown is None else f"{text}  [default: {shown}]",
    )


jobs_option = setting_option(THREADS, shown=-1)


def given_options() -> dict[str, str]:
    """The options that the user gave to the running command: each one's flag, by its name."""
    context = click.get_current_context()
    return {
        option.name: option.opts[0]
        for option in context.command.params
        if option.name and context.get_parameter_source(option.name) != ParameterSource.DEFAULT
    }
