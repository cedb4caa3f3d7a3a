"""pyweka-ps weka install"""

from pathlib import Path

import click

from ..meka import install_weka_package, uninstall_weka_package, weka_package_folder


@click.group()
def weka() -> None:
    """Use FastSMO in Weka."""


@weka.command()
@click.option(
    "--home",
    metavar="DIR",
    envvar="WEKA_HOME",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds Weka's packages folder.  [default: WEKA_HOME, or ~/wekafiles]",
)
@click.option("--uninstall", is_flag=True, help="Remove the package.")
def install(home: Path | None, uninstall: bool) -> None:
    """Put FastSMO into your Weka as a package, or upgrade it there."""
    folder = weka_package_folder(home)
    if not uninstall:
        install_weka_package(folder)
        click.echo(f"Installed {folder}. Restart Weka, and choose functions.FastSMO.")
    elif folder.exists():
        uninstall_weka_package(folder)
        click.echo(f"Removed {folder}")
    else:
        click.echo(f"There is no FastSMO in {folder.parent}")
