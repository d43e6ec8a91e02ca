"""Starting the worker and following it.

The worker is a second Blender that reads a saved file. So the open scene is never touched, the
window stays live, and a graphics driver that crashes takes nothing of the author's with it.
"""

import json
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ....core.files import last_line, replacing
from ....core.problems import AuthoringError
from ....core.processes import Process, start_worker, stop_worker
from ...base.background import second_blender
from . import worker

_LOG = "log.txt"
_NO_ROOM = 2**16  # bytes free, below which a failure is put down to the disk


@dataclass(frozen=True)
class Progress:
    """How far a render has come. `done` and `total` count frames."""

    stage: str = "Opening"
    done: int = 0
    total: int = 0
    notes: tuple[str, ...] = ()  # what the author should know, oldest first

    @property
    def fraction(self) -> float:
        """The share of the frames that are rendered."""
        return self.done / self.total if self.total else 0.0

    def __str__(self) -> str:
        counted = self.stage == worker.RENDERING and self.total
        return f"{self.stage} {self.done}/{self.total}" if counted else self.stage


class Renderer:
    """The worker at a job, in a folder of its own. `poll` or `wait` until it is done."""

    def __init__(self, job: worker.Job, folder: Path) -> None:
        self.progress = Progress()
        self._folder = folder
        self._process: Process | None = None
        self._start(job)

    def poll(self) -> bool:
        """Update `progress`. True once the job is done; an error if it never will be."""
        ended = self._process.poll() is not None
        error = self._read_reports()
        if not ended:
            return False
        stop_worker(self._process)
        if self.progress.stage == worker.DONE:
            return True
        if shutil.disk_usage(self._folder).free < _NO_ROOM:
            raise self._failure(f"The disk that holds '{self._folder.parent}' is full.")
        if self.progress.stage != worker.TRYING_OPENGL:
            raise self._failure(error or self._last_words())
        note = "There is no working OpenGL here, so Cycles renders instead, more slowly."
        self.progress = Progress(notes=(note,))
        self._start(replace(self._job, use_opengl=False))
        return False

    def wait(self, progress: Callable[[Progress], object] | None = None) -> None:
        """Block until the job is done. If interrupted, keep the frames so far."""
        done, shown = False, None
        try:
            while not done:
                time.sleep(0.05)
                done = self.poll()
                if progress and self.progress != shown:
                    progress(shown := self.progress)
        except BaseException:
            self.stop(keep_frames=True)
            raise

    def stop(self, *, keep_frames: bool) -> bool:
        """End the worker at once. True if its folder stays, as it does only to keep frames."""
        if self._process:
            stop_worker(self._process)
        if keep_frames and any(self._folder.glob(worker.FRAME_PATTERN)):
            return True
        shutil.rmtree(self._folder, ignore_errors=True)
        return False

    def _start(self, job: worker.Job) -> None:
        self._job = job
        self._reports_read = 0
        try:
            with replacing(self._folder / worker.JOB) as partial:
                partial.write_text(json.dumps(asdict(job)), encoding="utf-8")
            (self._folder / worker.REPORTS).write_bytes(b"")
            log, blender = self._folder / _LOG, second_blender()
            log.write_bytes(b"")
            self._process = start_worker(
                worker.__name__, log=log, folder=self._folder, blender=blender
            )
        except (AuthoringError, OSError) as error:
            raise self._failure(str(error)) from error

    def _read_reports(self) -> str | None:
        """Take in the worker's new reports, and return its error, if any."""
        try:
            *lines, _unfinished = (self._folder / worker.REPORTS).read_bytes().split(b"\n")
        except OSError as error:
            raise self._failure(f"Cannot read '{self._folder}': {error.strerror}.") from error
        for report in map(json.loads, lines[self._reports_read :]):
            if "error" in report:
                return report["error"]
            if note := report.pop("note", None):
                report["notes"] = (*self.progress.notes, note)
            self.progress = replace(self.progress, **report)
            self._reports_read += 1
        return None

    def _last_words(self) -> str:
        said = last_line(self._folder / _LOG)
        return f"The renderer stopped with code {self._process.returncode}, after: {said}"

    def _failure(self, message: str) -> AuthoringError:
        if self.stop(keep_frames=True) and self._job.only is None:
            message += f" The frames so far are in '{self._folder}'."
        return AuthoringError(message)
