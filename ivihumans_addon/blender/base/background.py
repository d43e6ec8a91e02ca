"""Run a job in a second Blender and follow it, so that the open scene and the window stay free.

The two share a temporary folder, in which the job finds its order and appends its reports.
"""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy

from ...core.files import last_line
from ...core.problems import AuthoringError
from ...core.processes import Process, leave_if_orphaned, start_worker, stop_worker
from .lifetimes import ADD_ON, Slot

_ORDER, _REPORTS, _LOG = "order.json", "reports.jsonl", "log.txt"

# In the second Blender, its folder. Writing a .usdz changes the current one.
_home = ADD_ON.own(Slot[Path](Path()))


def second_blender() -> str:
    """The program for `start_worker`. Preferences that are due to be saved on exit are saved now.

    A Blender whose preferences lack an extension that was just installed deletes its wheels.
    """
    own = bpy.context.preferences
    saves = own.use_preferences_save and not bpy.app.use_userpref_skip_save_on_exit
    if saves and own.is_dirty and not bpy.app.background:
        with suppress(RuntimeError):  # They are read-only.
            bpy.ops.wm.save_userpref()
    return bpy.app.binary_path


class BackgroundJob:
    """`start` it, then `poll` or `wait`. Subclasses define `finish`."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="ivihumans-"))
        self.stage, self.fraction = "Starting", 0.0
        self.notes: list[str] = []  # what the author should know
        self.outcome = ""  # a line for the status bar, once it has ended well
        self._process: Process | None = None
        self._reports_read = 0

    def start(self, module: str, order: dict[str, Any]) -> None:
        """The module's `main` does its work inside `carrying_out`."""
        try:
            (self.folder / _ORDER).write_text(json.dumps(order), encoding="utf-8")
            (self.folder / _REPORTS).touch()
            self._process = start_worker(
                module, log=self.folder / _LOG, folder=self.folder, blender=second_blender()
            )
        except OSError as error:
            self.stop()
            raise AuthoringError(f"Cannot start a second Blender: {error.strerror}.") from error

    def finish(self) -> str:
        """Put what the job has made in place, and return the `outcome`."""
        raise NotImplementedError

    def poll(self) -> bool:
        """True once the job is done; an error if it never will be."""
        try:
            ended = self._process.poll() is not None
            if self._read_reports():
                self.outcome = self.finish()
                self.stop()
                return True
            if ended:
                code, said = self._process.returncode, last_line(self.folder / _LOG)
                raise AuthoringError(f"The second Blender stopped with code {code}, after: {said}")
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
        if self._process:
            stop_worker(self._process)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _read_reports(self) -> bool:
        *lines, _unfinished = (self.folder / _REPORTS).read_bytes().split(b"\n")
        for each in map(json.loads, lines[self._reports_read :]):
            self._reports_read += 1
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
    _home.value = Path.cwd()
    try:
        yield json.loads(Path(_ORDER).read_bytes())
    except (AuthoringError, OSError) as error:
        _report(error=str(error))
    except Exception as error:
        _report(error=f"The second Blender failed: {type(error).__name__}: {error}")
    else:
        _report(done=True)
    os._exit(0)  # As a Python module, Blender can hang on its way out.


def note(text: str) -> None:
    _report(note=text)


def progress_of(stage: str, first: float = 0.0, last: float = 1.0) -> Callable[[float], None]:
    """What to call with the share done of a stage that takes this part of the job."""
    shown = None

    def progress(share: float) -> None:
        nonlocal shown
        leave_if_orphaned()
        if (fraction := round(first + (last - first) * share, 2)) != shown:
            _report(stage=stage, fraction=(shown := fraction))

    progress(0.0)
    return progress


def _report(**values: object) -> None:
    with (_home.value / _REPORTS).open("a", encoding="utf-8") as reports:
        reports.write(json.dumps(values) + "\n")
