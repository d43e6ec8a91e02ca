"""The farm: run a batch's tasks in processes on this machine, or on a Dask cluster."""

import os
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import bpy

from ..blender.base.packs import worker_variables
from ..core.processes import Process, stop_worker
from .pack_scene import pack
from .task import Parcel, Result, result_of, start_job

_USUAL_WORKERS = 4  # Each has a Blender or two, which use several cores themselves.

Key = TypeVar("Key")


@dataclass(frozen=True)
class Farm:
    say: Callable[[str], object]
    warn: Callable[[str], object]
    scheduler: str | None = None  # its address, or None for this machine
    workers: int | None = None  # on this machine
    shared_disk: bool = False
    waiting: Callable[[], object] = lambda: None  # called often on this machine; it may raise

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
            self.warn(f"The file uses '{path}', which is missing.")
        if self.scheduler:
            from .cluster import running_on

            running = running_on(self.scheduler, parcel, orders, self.say)
        else:
            running = closing(self._results_here(parcel, orders))
        with running as results:
            yield results

    def _results_here(
        self, parcel: Parcel, orders: Mapping[Key, dict[str, Any]]
    ) -> Generator[tuple[Key, Result], None, None]:
        count = min(self.workers or min(os.cpu_count() or 1, _USUAL_WORKERS), len(orders))
        self.say(f"Starting {count} worker{'s' * (count > 1)}")
        queue, jobs = deque(orders), dict[Key, tuple[Process, Path]]()
        with tempfile.TemporaryDirectory(prefix="ivihumans-", ignore_cleanup_errors=True) as home:
            try:
                while queue or jobs:
                    self.waiting()
                    while queue and len(jobs) < count:
                        key, folder = queue.popleft(), Path(home, str(len(queue)))
                        job = start_job(
                            parcel, orders[key], folder, bpy.app.binary_path, worker_variables()
                        )
                        jobs[key] = job, folder
                    ended = [key for key, (job, _) in jobs.items() if job.poll() is not None]
                    # Ctrl+C ends the jobs too, and is given time to arrive, as they did not fail.
                    time.sleep(0.05)
                    for key in ended:
                        yield key, result_of(*jobs[key])
                        shutil.rmtree(jobs.pop(key)[1], ignore_errors=True)
            finally:
                for job, _ in jobs.values():
                    stop_worker(job)
