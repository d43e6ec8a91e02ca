"""The batch that the panel starts. A second Blender runs it, on a copy of the open file.

The copy and its orders stay in the batch's folder until every take is done, so it can be resumed.
"""

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import bpy

from ..blender.base.background import BackgroundJob, carrying_out, note, progress_of
from ..blender.base.saving import open_blend, physics_cache, save_copy
from ..blender.features.batch.settings import (
    batch_folder,
    batch_settings,
    chosen_variations,
    unfinished_path,
)
from ..blender.pipeline.render.movie import require_saved_images
from ..core.files import make_writable, replacing
from ..core.problems import AuthoringError
from ..core.processes import leave_if_orphaned
from .farm import Farm
from .simulating import alone_in, record_takes, stills_of, take_orders

_STOP = "stop"  # a file in the job's folder that asks it to


class Batch(BackgroundJob):
    def __init__(self, scene: bpy.types.Scene, resume: bool) -> None:
        self._output = batch_folder(scene).absolute()
        if not resume:
            _set_up(scene, self._output)
        elif not unfinished_path(self._output).is_file():
            raise AuthoringError(f"No batch in '{self._output}' was left unfinished.")
        super().__init__()
        self.start(__name__, {"folder": str(self._output)})

    def cancel(self) -> bool:
        """It first writes the table and the sheet of the takes so far, unless asked twice."""
        if (self.folder / _STOP).exists():
            return super().cancel()
        (self.folder / _STOP).touch()
        self.stage = "Stopping"
        return False

    def finish(self) -> str:
        if unfinished_path(self._output).exists():
            return "Batch stopped. Resume goes on with it"
        return f"The batch is in {self._output}"


def _copy_in(folder: Path) -> Path:
    return unfinished_path(folder).with_suffix(".blend")


def _set_up(scene: bpy.types.Scene, folder: Path) -> None:
    own = batch_settings(scene)
    seeds = [range(own.first_seed, own.first_seed + own.seeds)]
    orders = take_orders(
        seeds, chosen_variations(scene), None, stills_of(own.stills, "DRAFT", None)
    )
    require_saved_images()
    make_writable(unfinished_path(folder).parent)
    with alone_in(folder):
        _clear(folder)
        save_copy(_copy_in(folder))
        with replacing(unfinished_path(folder)) as partial:
            partial.write_text(json.dumps(orders), encoding="utf-8")


def _clear(folder: Path) -> None:
    unfinished_path(folder).unlink(missing_ok=True)
    _copy_in(folder).unlink(missing_ok=True)
    shutil.rmtree(physics_cache(_copy_in(folder)), ignore_errors=True)


def _heed_stop() -> None:
    leave_if_orphaned()
    if Path(_STOP).exists():
        raise KeyboardInterrupt


def main() -> None:
    from ... import register

    tempfile.tempdir = str(Path.cwd())  # which is removed, however this ends
    with carrying_out() as order, suppress(KeyboardInterrupt):
        register()
        folder = Path(order["folder"])
        try:
            orders = json.loads(unfinished_path(folder).read_bytes())
        except ValueError as error:
            raise AuthoringError(f"'{unfinished_path(folder)}' is damaged. Start anew.") from error
        open_blend(_copy_in(folder))
        if bpy.app.autoexec_fail:
            note(f"Scripts in the file were not run: {bpy.app.autoexec_fail_message}.")

        def progress(share: float) -> None:
            progress_of(f"{round(share * len(orders))} of {len(orders)} takes", share, share)

        record_takes(Farm(print, note, waiting=_heed_stop), orders, folder, progress)
        _clear(folder)
