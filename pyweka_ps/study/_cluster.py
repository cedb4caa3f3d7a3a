"""Running cells on a Dask cluster. Data goes over the wire, so no shared disk is needed."""

import pickle
import warnings
from collections.abc import Iterator, Sequence

from .._errors import SetupError
from .._version import __version__
from ..evaluation import Folds
from ._cells import Cell, Record, run_cell
from ._spec import Study

_CONNECT_SECONDS = 10


def run_on_cluster(
    study: Study, cells: Sequence[Cell], address: str, n_jobs: int
) -> Iterator[tuple[Cell, Record]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise SetupError(
            'A scheduler needs Dask. In the checkout, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SetupError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and workers "
            "with `dask worker ADDRESS`."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # As a task and not scattered, so the scheduler can supply it again when a worker dies.
        data = {
            name: client.submit(pickle.loads, pickle.dumps(each))
            for name, each in study.datasets.items()
        }
        futures = {
            client.submit(_run, cell, data[cell.dataset], n_jobs, __version__, pure=False): cell
            for cell in cells
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                record = future.result()
            except Exception as fault:
                record = {"error": f"{type(fault).__name__} on the cluster: {fault}"}
            yield futures[future], record


def _run(cell: Cell, folds: Folds, n_jobs: int, version: str) -> Record:
    if version != __version__:
        return {"error": f"A worker has pyweka_ps {__version__}. Install {version} there."}
    return run_cell(cell, folds, n_jobs)
