"""The Dask cluster that does the work: processes on this machine, or a scheduler's workers."""

import logging
import os
import tempfile
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from operator import call
from pkgutil import resolve_name
from typing import Any, TypeVar

from dask.task_spec import Task
from distributed import Client, KilledWorker, LocalCluster, as_completed

from ..core.problems import AuthoringError
from .parcel import pack
from .task import Parcel, Result, run_task

_USUAL_WORKERS = 4  # Each has a Blender or two, which use several cores themselves.
_LOOPBACK = "127.0.0.1"
_PATIENCE = 10  # seconds for a scheduler to answer

Key = TypeVar("Key")


@dataclass(frozen=True)
class Farm:
    scheduler: str | None  # its address, or None for this machine
    workers: int | None  # on this machine
    shared_disk: bool
    say: Callable[[str], object]

    @contextmanager
    def running(
        self, orders: Mapping[Key, dict[str, Any]]
    ) -> Iterator[Iterator[tuple[Key, Result]]]:
        """Each order's result for the open file, as it comes. Leaving the block ends the rest."""
        if not orders:
            yield iter(())
            return
        parcel, missing = pack(self.shared_disk or not self.scheduler)
        for path in missing:
            self.say(f"The file uses '{path}', which is missing.")
        with ExitStack() as stack:
            stack.enter_context(_quietly())
            client = self._connect(stack) if self.scheduler else self._start(stack, len(orders))
            yield _results(client, parcel, orders)

    def _start(self, stack: ExitStack, tasks: int) -> Client:
        count = min(self.workers or min(os.cpu_count() or 1, _USUAL_WORKERS), tasks)
        self.say(f"Starting {count} worker{'s' * (count > 1)}")
        scratch = tempfile.TemporaryDirectory(prefix="ivihumans-", ignore_cleanup_errors=True)
        cluster = LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            host=_LOOPBACK,
            local_directory=stack.enter_context(scratch),
            memory_limit=0,  # The work is in other processes.
            silence_logs=logging.CRITICAL,
            # Dask serves its health by HTTP even with no dashboard.
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
        )
        stack.callback(_close, cluster)
        return stack.enter_context(Client(cluster, set_as_default=False))

    def _connect(self, stack: ExitStack) -> Client:
        try:
            client = Client(self.scheduler, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise AuthoringError(
                f"No Dask scheduler answers at '{self.scheduler}': {error}"
            ) from error
        stack.enter_context(client)
        count = len(client.nthreads())  # pyright: ignore[reportArgumentType]
        self.say(f"The cluster has {count} worker{'s' * (count != 1)}" if count else _NOBODY)
        return client


_NOBODY = "The cluster has no workers yet. Waiting for one; Ctrl+C stops."


def _results(
    client: Client, parcel: Parcel, orders: Mapping[Key, dict[str, Any]]
) -> Iterator[tuple[Key, Result]]:
    batch = uuid.uuid4().hex
    # As a task's result, Dask makes it again when its worker dies. What is scattered is lost.
    held = client.submit(dict, vars(parcel), key=f"ivihumans-parcel-{batch}")
    # By name, since a worker that cannot unpickle a task stops answering, and never says why.
    run = Task(None, resolve_name, f"{run_task.__module__}:{run_task.__name__}")
    keys, coming = {}, as_completed(loop=client.loop)
    for place, (key, order) in enumerate(orders.items()):
        name = f"ivihumans-{batch}-{place}"
        keys[name] = key
        coming.add(client.submit(call, run, held, order, key=name, priority=-place))
    for future in coming:
        future: Any
        try:
            result = future.result()
        except KilledWorker:
            result = Result("Every worker that tried it died.")
        except CancelledError:
            result = Result("The scheduler went away.")
        except ImportError as error:
            result = Result(f"The worker lacks '{error.name}'. Install ivihumans[batch] there.")
        except Exception as error:  # Whatever became of it on another machine.
            result = Result(f"The cluster failed: {type(error).__name__}: {error}")
        future.release()
        yield keys[future.key], result


def _close(cluster: LocalCluster) -> None:
    with suppress(TimeoutError):  # A worker that is busy is killed.
        cluster.close()


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs tracebacks of what it goes on to mend. What it cannot mend is in a result."""
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        logging.disable(logging.NOTSET)
