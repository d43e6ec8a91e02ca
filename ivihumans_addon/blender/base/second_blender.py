"""A worker in a second Blender: starting it, and the files through which the two talk.

They share a folder, in which the worker finds its order and appends its reports, as lines of JSON.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...core.files import last_line, replacing
from ...core.processes import start_worker, stop_worker
from .lifetimes import ADD_ON, Slot
from .packs import worker_variables

ORDER = "job.json"
_REPORTS, _LOG = "reports.jsonl", "log.txt"

# In the worker, its folder. Writing a .usdz changes the current one.
_home = ADD_ON.own(Slot(Path()))


class SecondBlender:
    """Making one calls `main` of a module in it. Trouble with the folder raises `OSError`."""

    def __init__(self, module: str, order: dict[str, Any], folder: Path) -> None:
        self._folder, self._reports_read = folder, 0
        with replacing(folder / ORDER) as partial:
            partial.write_text(json.dumps(order), encoding="utf-8")
        for name in (_REPORTS, _LOG):
            (folder / name).write_bytes(b"")
        self.process = start_worker(
            module,
            log=folder / _LOG,
            folder=folder,
            blender=_program(),
            variables=worker_variables(),
        )

    def poll(self) -> tuple[list[dict[str, Any]], bool]:
        """Its new reports, and whether it has ended, so that there will be no more."""
        ended = self.process.poll() is not None
        *lines, _unfinished = (self._folder / _REPORTS).read_bytes().split(b"\n")
        new, self._reports_read = lines[self._reports_read :], len(lines)
        return [json.loads(line) for line in new], ended

    def last_words(self) -> str:
        return (
            f"stopped with code {self.process.returncode}, after: {last_line(self._folder / _LOG)}"
        )

    def stop(self) -> None:
        """At once."""
        stop_worker(self.process)


def _program() -> str:
    """Preferences that are due to be saved on exit are saved now.

    A Blender whose preferences lack an extension that was just installed deletes its wheels.
    """
    own = bpy.context.preferences
    saves = own.use_preferences_save and not bpy.app.use_userpref_skip_save_on_exit
    if saves and own.is_dirty and not bpy.app.background:
        with suppress(RuntimeError):  # They are read-only.
            bpy.ops.wm.save_userpref()
    return bpy.app.binary_path


def read_order() -> dict[str, Any]:
    """In the worker, before anything else."""
    _home.value = Path.cwd()
    return json.loads(Path(ORDER).read_bytes())


def report(**values: object) -> None:
    """In the worker."""
    with (_home.value / _REPORTS).open("a", encoding="utf-8") as reports:
        reports.write(json.dumps(values) + "\n")
