"""Finding MEKA's jars: in the user's installation, or in a pinned release fetched once."""

import csv
import os
import sys
from collections.abc import Callable
from pathlib import Path

from .._downloads import download, has_digest
from .._errors import InputError
from .._files import cache_folder

Progress = Callable[[int, int], object]

VERSION = "1.9.9"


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
    lacking = [jar for jar, pin in jars.items() if not has_digest(jar, pin["sha256"])]
    if lacking:
        print(f"Downloading MEKA {VERSION}, once.", file=sys.stderr)
    for done, jar in enumerate(lacking):
        progress(done, len(lacking))
        cure = "Try again, or set MEKA_HOME to the folder of a MEKA of your own."
        download(_address(jar, jars[jar]), jars[jar]["sha256"], jar, cure)
    return folder


def _address(jar: Path, pin: dict[str, str]) -> str:
    from jgo.maven import MavenContext

    repository = os.environ.get("PYWEKA_PS_MAVEN") or MavenContext().remote_repos["central"]
    folders = *pin["group"].split("."), pin["artifact"], pin["version"]
    return "/".join([repository.rstrip("/"), *folders, jar.name])
