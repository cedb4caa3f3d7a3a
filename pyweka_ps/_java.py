"""Which Java runs: one answer for the build, for Python's JVM and for MEKA.

The build loads this file by its path, so it imports nothing of the package.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

JDK_ADVICE = (
    "Install a JDK, version 11 or later (Debian and Ubuntu: apt install default-jdk; macOS: "
    "brew install openjdk; Windows: Eclipse Temurin; with no root: conda env create, in the "
    "checkout), or set JAVA_HOME to the one you have."
)
_LIBRARIES = ("lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll")


def java_home(warn: Callable[[str], None]) -> Path | None:
    """JAVA_HOME, or else the Java of this conda environment, of PATH, or of the system."""
    if chosen := os.environ.get("JAVA_HOME"):
        # Homebrew's folder holds the home some levels down.
        for home in (Path(chosen), *Path(chosen).glob("libexec/*.jdk/Contents/Home")):
            if jvm_library(home):
                return home
    found = next(filter(jvm_library, _other_homes()), None)
    if chosen:
        used = f", so {found} is used" if found else ""
        warn(f"JAVA_HOME is {chosen}, which holds no Java{used}. Correct it, or unset it.")
    return found


def jvm_library(home: Path) -> Path | None:
    return next((home / name for name in _LIBRARIES if (home / name).is_file()), None)


def java_tool(home: Path | None, name: str) -> str | None:
    return home and shutil.which(name, path=home / "bin")  # type: ignore[return-value]


def _other_homes() -> Iterator[Path]:
    yield from (Path(sys.prefix, "lib", "jvm"), Path(sys.prefix, "Library", "lib", "jvm"))
    if java := shutil.which("java"):
        yield Path(java).resolve().parents[1]
        with suppress(OSError):  # A launcher, such as macOS's, must be asked.
            command = [java, "-XshowSettings:properties", "-version"]
            said = subprocess.run(command, capture_output=True, errors="replace", check=False)
            yield from map(Path, re.findall(r"java\.home = (.*\S)", said.stderr))
    import jpype

    with suppress(OSError, ValueError, RuntimeError, subprocess.SubprocessError):
        yield from Path(jpype.getDefaultJVMPath()).parents
