"""The build hook: compiles java/core into the package, and packs the plugin's sources beside it."""

import importlib.util
import runpy
import subprocess
import tempfile
import warnings
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

JAVA = runpy.run_path(str(Path(__file__).parents[1] / "pyweka_ps" / "_java.py"))
NEEDS_JDK = f"pyweka_ps needs a JDK, version 11 or later, to build. {JAVA['JDK_ADVICE']}"


def find_javac() -> str:
    javac = JAVA["java_tool"](JAVA["java_home"](warnings.warn), "javac")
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
