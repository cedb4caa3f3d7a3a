"""Run the notebooks and store their outputs, which the site shows."""

import shutil
import tempfile
from pathlib import Path

import nbclient
import nbformat

EXAMPLES = Path(__file__).with_name("examples")

for path in sorted(EXAMPLES.glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    metadata = notebook.metadata.copy()
    with tempfile.TemporaryDirectory() as folder:  # For the files that a notebook writes.
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        nbclient.execute(notebook, cwd=folder, record_timing=False)
    notebook.metadata = metadata  # Running adds this machine's versions.
    nbformat.write(notebook, path)
    print(f"Saved {path}")
