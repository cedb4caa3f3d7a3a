"""Running cells on a Dask cluster. Data goes over the wire, so no shared disk is needed."""

import logging
import os
import pickle
import queue
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from .._errors import SetupError, warn
from .._version import __version__
from ..evaluation import Folds
from ._cells import Cell, Record, asked_for, packed
from ._spec import Study
from ._time_limit import LimitedRunner

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 10.0
_HEAP_SHARE = 0.5  # Of a worker's memory limit. Dask pauses it at 80%.
_NO_WORKER = "No worker is running, so the folds wait. Start one with `dask worker ADDRESS`."
_PAUSED = (
    "No worker is running: Dask has paused them all, as they are near their memory limit. Start "
    "them again with a higher --memory-limit."
)


def run_on_cluster(
    study: Study, cells: Sequence[Cell], address: str, n_jobs: int
) -> Iterator[tuple[Cell, Record]]:
    try:
        from dask.utils import apply
        from distributed import Client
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
    with _without_dasks_log(), client, warnings.catch_warnings():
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
            arguments = [__version__, packed(cell), data[cell.dataset], n_jobs, study.time_limit]
            futures[client.submit(apply, run, arguments, pure=False)] = cell
        for future in _as_they_finish(client, address, futures):
            try:
                record = future.result()
            except Exception as fault:
                _check_connection(client, address)
                record = {"error": f"{type(fault).__name__} on the cluster: {fault}"}
            yield futures[future], record


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """It has a traceback for a lost scheduler, which we report in a line."""
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        log.setLevel(level)


def _as_they_finish(
    client: "Client", address: str, futures: Iterable["Future[Record]"]
) -> Iterator["Future[Record]"]:
    finished: queue.SimpleQueue[Future[Record]] = queue.SimpleQueue()
    count, has_said = 0, False
    for future in futures:
        future.add_done_callback(finished.put)
        count += 1
    while count:
        try:
            yield finished.get(timeout=_PATIENCE_SECONDS)
            count, has_said = count - 1, False
        except queue.Empty:
            statuses = _check_connection(client, address)
            if not has_said and "running" not in statuses:
                has_said = True
                warn(_PAUSED if statuses else _NO_WORKER)


def _check_connection(client: "Client", address: str) -> list[str]:
    """The status of each of the scheduler's workers."""
    with suppress(Exception):  # Dask has many errors for a connection that has gone.
        if client.status == "running" and client.scheduler is not None:
            asked = client.sync(client.scheduler.identity, callback_timeout=_CONNECT_SECONDS)
            return [worker["status"] for worker in asked["workers"].values()]
    raise SetupError(
        f"The Dask scheduler at {address} was lost. The finished folds are stored, so start it "
        "and run this again."
    )


def _run(
    version: str, cell_bytes: bytes, folds: Folds, n_jobs: int, time_limit: float | None
) -> Record:
    if version != __version__:
        return {"error": f"A worker has pyweka_ps {__version__}. Install {version} there."}
    from distributed import get_worker

    # Left alone, Java would size its heap on the whole machine.
    if limit := get_worker().memory_manager.memory_limit:
        os.environ.setdefault("PYWEKA_PS_HEAP", f"{max(64, int(_HEAP_SHARE * limit) >> 20)}m")
    cell = pickle.loads(cell_bytes)
    here = asked_for(cell.method_spec, folds)[1].versions
    for name, wanted in cell.basis["versions"].items():
        if here.get(name, wanted) != wanted:
            return {"error": f"A worker has {name} {here[name]}. Install {wanted} there."}
    with closing(LimitedRunner(time_limit)) as runner:
        return runner.run(cell, folds, n_jobs)
