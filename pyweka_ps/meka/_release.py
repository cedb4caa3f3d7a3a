"""Finding MEKA's jars: in the user's installation, or in a pinned release fetched once."""

import csv
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from .._errors import InputError, SetupError
from .._files import cache_folder

Progress = Callable[[int, int], object]

VERSION = "1.9.9"
_TIMEOUT_SECONDS = 30


def library_of(home: Path) -> Path:
    for folder in (home / "lib", home):
        if any(folder.glob("meka*.jar")):
            return folder
    raise InputError(f"{home} is not a MEKA: it has no lib/meka-*.jar. Name MEKA's own folder.")


def meka_library(progress: Progress = lambda done, total: None) -> Path:
    """The folder of jars in MEKA_HOME, or else that of the pinned release."""
    if home := os.environ.get("MEKA_HOME"):
        return library_of(Path(home))
    folder = cache_folder() / f"meka-{VERSION}" / "lib"
    with Path(__file__).with_name("jars.tsv").open(encoding="utf-8") as pins:
        jars = {
            folder / f"{pin['artifact']}-{pin['version']}.jar": pin
            for pin in csv.DictReader(pins, delimiter="\t")
        }
    lacking = [jar for jar, pin in jars.items() if not _is_sound(jar, pin)]
    for done, jar in enumerate(lacking):
        progress(done, len(lacking))
        _fetch(jar, jars[jar])
    return folder


def _is_sound(jar: Path, pin: dict[str, str]) -> bool:
    return jar.is_file() and hashlib.sha256(jar.read_bytes()).hexdigest() == pin["sha256"]


def _fetch(jar: Path, pin: dict[str, str]) -> None:
    from jgo.maven import MavenContext

    mirror = os.environ.get("PYWEKA_PS_MAVEN")
    jar.parent.mkdir(parents=True, exist_ok=True)
    # jgo writes as it downloads, so it gets a folder that is thrown away.
    with tempfile.TemporaryDirectory(dir=jar.parent.parent) as scratch:
        context = MavenContext(
            repo_cache=Path(scratch),
            remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
            timeout=_TIMEOUT_SECONDS,
        )
        try:
            project = context.project(pin["group"], pin["artifact"])
            fetched = project.at_version(pin["version"]).artifact().resolve()
            reason = "" if _is_sound(fetched, pin) else "its SHA-256 differs"
        except (OSError, RuntimeError, ValueError) as fault:
            reason = type(fault).__name__
        if reason:
            raise SetupError(
                f"Could not fetch {jar.name} for MEKA {VERSION} ({reason}). Try again, or set "
                "MEKA_HOME to the folder of a MEKA of your own."
            )
        fetched.replace(jar)
