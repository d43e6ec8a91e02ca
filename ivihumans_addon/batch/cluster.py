"""Run tasks on the workers of a Dask scheduler."""

import logging
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from operator import call
from pkgutil import resolve_name
from typing import Any, TypeVar

from dask.task_spec import Task
from distributed import Client, KilledWorker, as_completed

from ..core.problems import AuthoringError
from .task import Parcel, Result, run_task

_PATIENCE = 10  # seconds for a scheduler to answer
_NOBODY = "The cluster has no workers yet. Waiting for one; Ctrl+C stops."

Key = TypeVar("Key")


@contextmanager
def running_on(
    scheduler: str,
    parcel: Parcel,
    orders: Mapping[Key, dict[str, Any]],
    say: Callable[[str], object],
) -> Iterator[Iterator[tuple[Key, Result]]]:
    with ExitStack() as stack:
        stack.enter_context(_quietly())
        yield _results(_connect(stack, scheduler, say), parcel, orders)


def _connect(stack: ExitStack, scheduler: str, say: Callable[[str], object]) -> Client:
    try:
        client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise AuthoringError(f"No Dask scheduler answers at '{scheduler}': {error}") from error
    stack.enter_context(client)
    count = len(client.nthreads())  # pyright: ignore[reportArgumentType]
    say(f"The cluster has {count} worker{'s' * (count != 1)}" if count else _NOBODY)
    return client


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
