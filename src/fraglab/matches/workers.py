"""Who does an experiment's work: threads of this process, or a cluster."""

import logging
import os
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

import cloudpickle

from fraglab import __version__
from fraglab.compiled.sources import package_digest
from fraglab.errors import UserError
from fraglab.extras import from_extra
from fraglab.game.limits import MAX_WORKERS
from fraglab.worlds.world import MatchLostError

T = TypeVar("T")

CONNECT_SECONDS = 10
SENDING_SECONDS = 0.001  # Dask would hold a task back for up to 10 ms, to send it with others
TASKS_A_THREAD = 2  # so that a worker has its next while the last is on its way back

log = logging.getLogger(__name__)


class Cluster:
    """Any executor, whose workers share nothing with us."""

    def __init__(
        self, executor: Executor, tasks: int, breakdowns: tuple[type[BaseException], ...] = ()
    ) -> None:
        """`tasks` are out at once. `breakdowns` are the executor's own errors."""
        self._executor, self.tasks = executor, tasks
        self._breakdowns: tuple[type[BaseException], ...] = (
            BrokenExecutor,
            CancelledError,
            *breakdowns,
        )
        self._pending: set[Future[Any]] = set()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """It waits for the answer, so each task that is out takes a thread here."""
        try:
            future = self._submit(function, arguments)
            self._pending.add(future)
            future.add_done_callback(self._pending.discard)
            answer: T = future.result()
        except self._breakdowns as error:
            raise UserError(
                f"The cluster broke down ({type(error).__name__}: {error!s:.200}). "
                "'fraglab resume' goes on with a run."
            ) from error
        return answer

    def cancel(self) -> None:
        for future in self._pending.copy():
            future.cancel()

    def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> Future[T]:
        try:
            task = cloudpickle.dumps((function, arguments))
        except (TypeError, pickle.PicklingError) as error:
            raise UserError(f"A team's function cannot be sent to a worker: {error}.") from error
        try:
            return self._executor.submit(perform, edition(), task)
        except self._breakdowns:
            raise
        except RuntimeError as error:  # as after its shutdown
            raise UserError(f"The executor takes no work: {error}.") from error


Workers = int | Cluster | None  # a number of threads, by default one for each core


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(workers: Workers) -> int:
    return workers.tasks if isinstance(workers, Cluster) else workers or usable_cores()


def edition() -> str:
    """Equal seeds give equal results only on equal code, whatever its version says."""
    return f"{__version__} ({package_digest()})"


def perform(wanted_edition: str, task: bytes) -> Any:
    """On a worker. Keep its name and arguments, so that any edition can refuse another's work."""
    _refuse_another_edition(wanted_edition, edition())
    try:
        function, arguments = _unpacked(task)
        return function(*arguments)
    except UserError as error:  # whose subclasses would not come through pickling
        kind = MatchLostError if isinstance(error, MatchLostError) else UserError
        raise kind(f"On a worker: {error}") from None


def _unpacked(task: bytes) -> Any:
    try:
        return pickle.loads(task)
    except ImportError as error:
        raise UserError(
            f"A team's function cannot be loaded: {error}. Install it there."
        ) from error


@contextmanager
def open_workers(count: int | None, scheduler: str | Executor | None) -> Iterator[Workers]:
    if count is not None and not (isinstance(count, int) and 1 <= count <= MAX_WORKERS):
        raise UserError(f"'workers' should be from 1 to {MAX_WORKERS}, not {count!r}.")
    if scheduler is None:
        yield count
    elif isinstance(scheduler, str):
        with _dask_cluster(scheduler, count) as cluster:
            yield cluster
    elif isinstance(scheduler, Executor):
        yield Cluster(scheduler, TASKS_A_THREAD * thread_count(count))
    else:
        raise UserError(f"'scheduler' should be an address or an Executor, not {scheduler!r:.60}.")


@contextmanager
def _dask_cluster(address: str, count: int | None) -> Iterator[Cluster]:
    dask = from_extra("cluster", "distributed", "A scheduler")
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at '{address}' ({error}). "
            "Start one with 'dask scheduler', and give the address that it prints."
        ) from error
    with client:
        client.scheduler_comm.interval = SENDING_SECONDS
        if not client.nthreads():
            log.info("The scheduler has no workers yet. Waiting for one.")
            client.wait_for_workers(1)
        # A lambda travels whole, so even a worker without fraglab can answer.
        editions = client.run(
            lambda: __import__("importlib").import_module(__name__).edition(), on_error="return"
        )
        for theirs in editions.values():
            _refuse_another_edition(edition(), theirs if isinstance(theirs, str) else None)
        threads = min(count or sum(client.nthreads().values()), MAX_WORKERS)
        breakdowns = dask.KilledWorker, dask.client.ClosedClientError, dask.comm.CommClosedError
        yield Cluster(client.get_executor(pure=False), TASKS_A_THREAD * threads, breakdowns)


def _refuse_another_edition(ours: str, theirs: str | None) -> None:
    if theirs != ours:
        has = f"fraglab {theirs}" if theirs else "no fraglab that can take work"
        raise UserError(
            f"A worker has {has}, and this is fraglab {ours}. "
            "Install the same version on every machine, and start the workers again."
        )
