"""Building the plugin against a MEKA, installing it there, and starting Java with it."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from .._errors import SetupError, warn
from .._files import atomic_write, cache_folder
from .._java import JDK_ADVICE, java_home, java_tool
from .._version import __version__
from ..bridge import CORE_JAR, heap_megabytes

JAR_NAME = "pyweka-ps.jar"
_SOURCES = Path(__file__).with_name("plugin-sources.zip")


def java_program(name: str) -> str:
    home = java_home(warn)
    if not (found := java_tool(home, name)):
        place = f" in {home}" if home else ""
        raise SetupError(f"The MEKA plugin needs {name}, which was not found{place}. {JDK_ADVICE}")
    return found


def _jars(library: Path) -> list[Path]:
    """MEKA's jars, without a plugin that was installed earlier."""
    return sorted(jar.absolute() for jar in library.glob("*.jar") if jar.name != JAR_NAME)


def class_path(jars: list[Path]) -> str:
    return os.pathsep.join(map(str, jars))


def plugin_classes() -> dict[str, str]:
    """The plugin's classifier for each method's short name: PyEPS for eps."""
    with zipfile.ZipFile(_SOURCES) as sources:
        paths = [PurePosixPath(name).with_suffix("") for name in sources.namelist()]
    listed = (path for path in paths if path.parts[:2] == ("meka", "classifiers"))
    return {path.name.removeprefix("Py").lower(): ".".join(path.parts) for path in listed}


def build_plugin(library: Path, target: Path) -> None:
    """Compile here and not in the wheel, so that installing pyweka_ps needs no MEKA."""
    with tempfile.TemporaryDirectory() as scratch:
        sources, classes = Path(scratch, "sources"), Path(scratch, "classes")
        shutil.unpack_archive(_SOURCES, sources)
        shutil.unpack_archive(CORE_JAR, classes, "zip")
        options = ["--release", "11", "-encoding", "UTF-8", "-proc:none", "-d", str(classes)]
        command = [java_program("javac"), *options, "-cp", class_path([classes, *_jars(library)])]
        done = subprocess.run(
            [*command, *sources.rglob("*.java")], capture_output=True, errors="replace", check=False
        )
        if done.returncode:
            raise SetupError(
                f"The plugin does not compile against {library}. It needs MEKA 1.9.7 or later and "
                f"a JDK 11 or later. javac said: {done.stderr.strip()[:500]}"
            )
        with atomic_write(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as jar:
            for entry in sorted(classes.rglob("*")):
                jar.write(entry, entry.relative_to(classes))
            jar.writestr("pywekaps/meka/python.txt", sys.executable)
            jar.writestr("pywekaps/meka/version.txt", __version__)


def java_command(library: Path) -> list[str]:
    """`java` with MEKA and this version's plugin, which is built once and cached."""
    content = _SOURCES.read_bytes() + CORE_JAR.read_bytes()
    content += os.fsencode(f"{sys.executable} {__version__}")
    plugin = (
        cache_folder().absolute() / "plugins" / f"{hashlib.sha256(content).hexdigest()[:16]}.jar"
    )
    if not plugin.exists():
        plugin.parent.mkdir(parents=True, exist_ok=True)
        build_plugin(library, plugin)
    heap = heap_megabytes()
    return [
        java_program("java"),
        f"-Xmx{heap}m" if heap else "-XX:MaxRAMPercentage=50",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        *("-cp", class_path([plugin, *_jars(library)])),
    ]
