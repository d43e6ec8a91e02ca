"""Start the render worker and follow it.

The worker is a second Blender that reads a saved file. So the open scene is never touched, the
window stays live, and a graphics driver that crashes takes nothing of the author's with it.
"""

import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ....core.problems import AuthoringError
from ...base.second_blender import SecondBlender
from . import worker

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
        self._blender: SecondBlender | None = None
        self._error = ""
        self._start(job)

    def poll(self) -> bool:
        """Update `progress`. True once the job is done; an error if it never will be."""
        assert self._blender
        try:
            reports, ended = self._blender.poll()
        except OSError as error:
            raise self._failure(f"Cannot read '{self._folder}': {error.strerror}.") from error
        for each in reports:
            self._error = each.pop("error", self._error)
            if note := each.pop("note", None):
                each["notes"] = (*self.progress.notes, note)
            self.progress = replace(self.progress, **each)
        if not ended:
            return False
        self._blender.stop()
        if self.progress.stage == worker.DONE:
            return True
        if shutil.disk_usage(self._folder).free < _NO_ROOM:
            raise self._failure(f"The disk that holds '{self._folder.parent}' is full.")
        if self.progress.stage != worker.TRYING_OPENGL:
            raise self._failure(self._error or f"The renderer {self._blender.last_words()}")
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
        if self._blender:
            self._blender.stop()
        if keep_frames and any(self._folder.glob(worker.FRAME_PATTERN)):
            return True
        shutil.rmtree(self._folder, ignore_errors=True)
        return False

    def _start(self, job: worker.Job) -> None:
        self._job, self._error = job, ""
        try:
            self._blender = SecondBlender(worker.__name__, asdict(job), self._folder)
        except (AuthoringError, OSError) as error:
            raise self._failure(str(error)) from error

    def _failure(self, message: str) -> AuthoringError:
        if self.stop(keep_frames=True) and self._job.only is None:
            message += f" The frames so far are in '{self._folder}'."
        return AuthoringError(message)
