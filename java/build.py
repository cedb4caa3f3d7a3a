"""The build hook: compiles java/core into the package, and packs the plugin's sources beside it."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDS_JDK = (
    "pyweka_ps needs a JDK, version 11 or later, to build. Install one (Debian and Ubuntu: "
    "apt install default-jdk; macOS: brew install openjdk; Windows: Eclipse Temurin), "
    "or set JAVA_HOME to the one you have."
)


def find_javac() -> str:
    home = os.environ.get("JAVA_HOME")
    javac = (home and shutil.which("javac", path=Path(home, "bin"))) or shutil.which("javac")
    if not javac:
        raise SystemExit(NEEDS_JDK)
    return javac


def find_weka_jar() -> Path:
    spec = importlib.util.find_spec("weka")
    if spec is None or spec.origin is None:
        raise SystemExit("Building pyweka_ps needs python-weka-wrapper3. Install it first.")
    return Path(spec.origin).parent / "lib" / "weka.jar"


def pack(folder: Path, pattern: str, target: Path) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for file in sorted(folder.rglob(pattern)):
            # A bare ZipInfo has a fixed date, so equal sources give equal archives.
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)


class JavaBuildHook(BuildHookInterface):  # type: ignore[type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sources = sorted((root / "java" / "core").rglob("*.java"))
        with tempfile.TemporaryDirectory() as classes:
            options = ["--release", "11", "-encoding", "UTF-8", "-proc:none", "-d", classes]
            command = [find_javac(), *options, "-cp", str(find_weka_jar()), *map(str, sources)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                raise SystemExit(f"javac failed:\n{done.stderr}\n{NEEDS_JDK}")
            pack(Path(classes), "*.class", root / "pyweka_ps" / "bridge" / "core.jar")
        pack(root / "java" / "meka", "*.java", root / "pyweka_ps" / "meka" / "plugin-sources.zip")
