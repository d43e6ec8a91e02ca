"""Starting the workers, following them, and remembering that they have done."""

import hashlib
import os
import platform
import sys
import tempfile
from functools import cache
from pathlib import Path

from ..files import last_line
from ..kernels import cache_folder
from ..problems import AuthoringError
from ..processes import start_worker, stop_worker
from .specimens import specimen_calls

# The slowest module is a third of the whole, and each worker takes about 400 MB.
_MOST_WORKERS = 3


@cache
def _stamp() -> str:
    """All that makes numba compile again. A user's folder may serve several machines."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    sources = [(str(file), file.stat().st_mtime_ns) for file in files]
    return hashlib.sha1(repr((sources, sys.version, platform.node())).encode()).hexdigest()[:12]


def _receipt() -> Path:
    return cache_folder() / f"compiled-{_stamp()}"


def is_compiled() -> bool:
    return _receipt().exists()


class Compilation:
    """Making one starts it. Then `poll` it until it is done, or `stop` it."""

    def __init__(self) -> None:
        self.fraction, self._total = 0.0, len(specimen_calls())
        self._folder = tempfile.TemporaryDirectory(prefix="ivihumans-", ignore_cleanup_errors=True)
        self._claims, self._log = Path(self._folder.name, "claims"), Path(self._folder.name, "log")
        self._claims.mkdir()
        self._workers = [
            start_worker(f"{__package__}.worker", cache_folder(), self._claims, log=self._log)
            for _ in range(min(os.cpu_count() or 1, _MOST_WORKERS))
        ]

    def poll(self) -> bool:
        """Update `fraction`. True once all is compiled; an error if it never will be."""
        codes = [worker.poll() for worker in self._workers]
        self.fraction = sum(claim.stat().st_size for claim in self._claims.iterdir()) / self._total
        if failure := next(filter(None, codes), None):
            last_words = last_line(self._log)
            self.stop()
            raise AuthoringError(f"The compiler stopped with code {failure}. {last_words}".strip())
        if None in codes:
            return False
        self.stop()
        try:
            cache_folder().mkdir(parents=True, exist_ok=True)
            _receipt().touch()
        except OSError as error:
            raise AuthoringError(
                f"Cannot write in '{cache_folder()}': {error.strerror}."
            ) from error
        return True

    def stop(self) -> None:
        """What has been compiled so far is kept."""
        for worker in self._workers:
            stop_worker(worker)
        self._folder.cleanup()
