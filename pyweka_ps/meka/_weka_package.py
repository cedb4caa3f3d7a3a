"""FastSMO as a package of plain Weka's, put in place by Weka's own package manager."""

import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from .._errors import SetupError
from .._version import __version__
from ..bridge import CORE_JAR, weka_jars
from ._plugin import class_path, java_program

_NAME = "FastSMO"
_DESCRIPTION = f"""\
PackageName={_NAME}
Version={__version__}
Title=SMO with the same answers, sooner
Category=Classification
Author=pyweka_ps
Maintainer=pyweka_ps
License=GPL 3.0
Description=weka.classifiers.functions.FastSMO runs SMO's own optimiser on all cores, over shared \
dot products. It has the options of SMO and gives its answers bit for bit.
Depends=weka (>=3.8.6)
"""


def weka_package_folder(home: Path | None) -> Path:
    return (home or Path.home() / "wekafiles").absolute() / "packages" / _NAME


def install_weka_package(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, f"{_NAME}.zip")
        with zipfile.ZipFile(archive, "w") as package:
            package.writestr("Description.props", _DESCRIPTION)
            package.write(CORE_JAR, f"{_NAME}.jar")
        folder.parent.mkdir(parents=True, exist_ok=True)
        said = _package_manager(folder, "-install-package", str(archive))
    # The package manager's exit code is 0 after a failure too.
    jar = folder / f"{_NAME}.jar"
    if not jar.exists() or jar.read_bytes() != CORE_JAR.read_bytes():
        raise SetupError(f"Weka could not install {folder}. Close Weka, and try again. {said}")


def uninstall_weka_package(folder: Path) -> None:
    said = _package_manager(folder, "-uninstall-package", _NAME, "-force")
    if folder.exists():
        raise SetupError(f"Weka could not remove {folder}. Close Weka, and try again. {said}")


def _package_manager(folder: Path, *arguments: str) -> str:
    """Returns its last message, for an error."""
    java = [java_program("java"), "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    done = subprocess.run(
        [
            *(*java, "-Djava.awt.headless=true", "-cp", class_path(weka_jars())),
            *("weka.core.WekaPackageManager", "-offline", *arguments),
        ],
        env=os.environ | {"WEKA_HOME": str(folder.parents[1])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )
    lines = [line for line in (done.stdout + done.stderr).splitlines() if line[:1].strip()]
    return f"It said: {lines[-1]}" if lines else "It said nothing."
