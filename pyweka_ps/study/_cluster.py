"""Running cells on a Dask cluster. Data goes over the wire, so no shared disk is needed."""

import pickle
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from .._errors import SetupError
from .._version import __version__
from ..evaluation import Folds
from ._cells import Cell, Record, asked_for, run_cell
from ._spec import Study

_CONNECT_SECONDS = 10


def run_on_cluster(
    study: Study, cells: Sequence[Cell], address: str, n_jobs: int
) -> Iterator[tuple[Cell, Record]]:
    try:
        from dask.utils import apply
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
        # As tasks and not scattered, so the scheduler can supply them again when a worker dies.
        # As bytes, so that the scheduler need not have this package.
        run = client.submit(pickle.loads, pickle.dumps(_run))
        data = {
            name: client.submit(pickle.loads, pickle.dumps(each))
            for name, each in study.datasets.items()
        }
        futures = {}
        for cell in cells:
            arguments = [__version__, _packed(cell), data[cell.dataset], n_jobs]
            futures[client.submit(apply, run, arguments, pure=False)] = cell
        for future in as_completed(futures, loop=client.loop):
            try:
                record = future.result()
            except Exception as fault:
                record = {"error": f"{type(fault).__name__} on the cluster: {fault}"}
            yield futures[future], record


def _packed(cell: Cell) -> bytes:
    """With the user's own classes, which the workers have no file of."""
    import cloudpickle

    modules = [sys.modules[name] for name in cell.basis["sources"] if name in sys.modules]
    with ExitStack() as stack:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps(cell)


def _run(version: str, packed: bytes, folds: Folds, n_jobs: int) -> Record:
    if version != __version__:
        return {"error": f"A worker has pyweka_ps {__version__}. Install {version} there."}
    cell = pickle.loads(packed)
    here = asked_for(cell.recipe, folds)[1].versions
    for name, wanted in cell.basis["versions"].items():
        if here.get(name, wanted) != wanted:
            return {"error": f"A worker has {name} {here[name]}. Install {wanted} there."}
    return run_cell(cell, folds, n_jobs)
