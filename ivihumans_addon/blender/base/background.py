"""Run a job in a second Blender and follow it, so that the open scene and the window stay free."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...core.problems import AuthoringError
from ...core.processes import leave_if_orphaned
from .second_blender import SecondBlender, read_order, report


class BackgroundJob:
    """`start` it, then `poll` or `wait`. Subclasses define `finish`."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="ivihumans-"))
        self.stage, self.fraction = "Starting", 0.0
        self.notes: list[str] = []  # what the author should know
        self.outcome = ""  # a line for the status bar, once it has ended well
        self._blender: SecondBlender | None = None

    def start(self, module: str, order: dict[str, Any]) -> None:
        """The module's `main` does its work inside `carrying_out`."""
        if self._blender:
            self._blender.stop()
        try:
            self._blender = SecondBlender(module, order, self.folder)
        except OSError as error:
            self.stop()
            raise AuthoringError(f"Cannot start a second Blender: {error.strerror}.") from error

    def finish(self) -> str:
        """Put what the job has made in place, and return the `outcome`."""
        raise NotImplementedError

    def resume(self) -> bool:
        """The second Blender has crashed. True if another has been started, to go on."""
        return False

    def poll(self) -> bool:
        """True once the job is done; an error if it never will be."""
        assert self._blender
        try:
            reports, ended = self._blender.poll()
            if self._take_in(reports):
                self.outcome = self.finish()
                self.stop()
                return True
            if ended and not self.resume():
                raise AuthoringError(f"The second Blender {self._blender.last_words()}")
        except BaseException:
            self.stop()
            raise
        return False

    def wait(self) -> None:
        try:
            while not self.poll():
                time.sleep(0.05)
        finally:
            self.stop()

    def cancel(self) -> bool:
        """True if it has ended. Otherwise it is tidying up, and is to be polled as before."""
        self.stop()
        return True

    def stop(self) -> None:
        """At once."""
        if self._blender:
            self._blender.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _take_in(self, reports: list[dict[str, Any]]) -> bool:
        """True if they say that the job is done."""
        for each in reports:
            if "error" in each:
                raise AuthoringError(each["error"])
            if "note" in each:
                self.notes = list(dict.fromkeys([*self.notes, each["note"]]))
            elif "stage" in each:
                self.stage, self.fraction = each["stage"], each["fraction"]
            else:
                return True
        return False


@contextmanager
def carrying_out() -> Iterator[dict[str, Any]]:
    """In the second Blender: the order. It reports how the block ends, and ends the process."""
    try:
        yield read_order()
    except (AuthoringError, OSError) as error:
        report(error=str(error))
    except Exception as error:
        report(error=f"The second Blender failed: {type(error).__name__}: {error}")
    else:
        report(done=True)
    os._exit(0)  # As a Python module, Blender can hang on its way out.


def note(text: str) -> None:
    report(note=text)


def progress_of(stage: str, first: float = 0.0, last: float = 1.0) -> Callable[[float], None]:
    """What to call with the share done of a stage that takes this part of the job."""
    shown = None

    def progress(share: float) -> None:
        nonlocal shown
        leave_if_orphaned()
        if (fraction := round(first + (last - first) * share, 2)) != shown:
            report(stage=stage, fraction=(shown := fraction))

    progress(0.0)
    return progress
