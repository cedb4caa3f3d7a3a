"""An earlier release of this project, as a peer. It is built from the repository's history."""

import subprocess
import sys
import tempfile
from pathlib import Path

from pyweka_ps._files import cache_folder

RELEASE = "24e2be9"  # The last with only an English encoder.


def environment_of(commit: str = RELEASE) -> dict[str, str]:
    """With these variables, a Python that runs outside the checkout imports that release."""
    target = cache_folder() / "releases" / commit
    if not target.exists():
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "source.tar.gz")
            export = "git", "archive", "--prefix=source/", "--output", archive, commit
            subprocess.run(export, cwd=Path(__file__).parents[1], check=True)
            install = "install", "--quiet", "--no-deps", "--target", target, archive
            subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return {"PYTHONPATH": str(target)}
