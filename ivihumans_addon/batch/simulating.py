"""Simulate a take for each seed and setting on the farm, into the batch's folder."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, product
from pathlib import Path
from typing import Any

import bpy
import locket

from ..blender.base.properties import settings_of
from ..blender.base.units import scene_seconds
from ..blender.features.batch.settings import check_take_count
from ..blender.features.batch.take_files import TABLE, sheet_path, take_path
from ..blender.features.batch.variations import Variation, as_typed
from ..blender.pipeline.agents.roster import agent_objects
from ..blender.pipeline.render.movie import check_options
from ..core.files import make_writable, replacing
from ..core.problems import AuthoringError
from ..core.world.clock import LONGEST_RUN
from .farm import Farm
from .job import STRIP, TAKE
from .ledger import Ledger, LedgerEntry, strip_path
from .pack_scene import digest_of_inputs
from .sheet import write_sheets
from .table import write_table

_STILL_PIXELS = 400
_MOST_STILL_PIXELS = 1920

Order = dict[str, Any]


def stills_of(count: int, quality: str, size: tuple[int, int] | None) -> dict[str, Any]:
    check_options(quality, size, None)
    if size and max(size) > _MOST_STILL_PIXELS:
        raise AuthoringError(f"A still is at most {_MOST_STILL_PIXELS} pixels a side.")
    render = bpy.context.scene.render
    sides = (render.resolution_x, render.resolution_y)
    fitted = [max(2 * round(side * _STILL_PIXELS / max(sides) / 2), 4) for side in sides]
    return {"count": count, "quality": quality, "size": size or fitted}


def take_orders(
    seeds: Sequence[range] | None,
    variations: Sequence[Variation],
    seconds: float | None,
    stills: dict[str, Any],
) -> list[Order]:
    """Every combination for the open file's scene, with the seed changing fastest."""
    scene, names = bpy.context.scene, [each.name for each in variations]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise AuthoringError(f"The setting '{twice}' is given twice. List its values together.")
    seconds = scene_seconds(scene) if seconds is None else seconds
    if not 0 < seconds <= LONGEST_RUN:
        raise AuthoringError(f"A take lasts more than 0 and at most {LONGEST_RUN:,} seconds.")
    if not agent_objects(scene):
        raise AuthoringError(f"Scene '{scene.name}' has nobody to simulate. Add an agent.")
    seeds = seeds or [range(settings_of(scene).seed, settings_of(scene).seed + 1)]
    check_take_count(sum(map(len, seeds)) * math.prod(len(each.values) for each in variations))
    return [
        {
            "seed": seed,
            "settings": dict(zip(names, map(as_typed, values), strict=True)),
            "seconds": seconds,
            "stills": stills,
        }
        for *values, seed in product(*(v.values for v in variations), dict.fromkeys(chain(*seeds)))
    ]


def record_takes(
    farm: Farm, orders: list[Order], folder: Path, progress: Callable[[float], object]
) -> None:
    """Those that the folder lacks. The table and the sheet list them all, however it ends."""
    make_writable(take_path(folder, 1).parent)
    with alone_in(folder):
        ledger, inputs = Ledger(folder), digest_of_inputs()
        entries = [ledger.entry(_key(inputs, o), o["seed"], o["settings"]) for o in orders]
        pairs = zip(entries, orders, strict=True)
        wanted = {entry: order for entry, order in pairs if not ledger.is_done(entry)}
        if done := len(entries) - len(wanted):
            farm.say(f"Resuming: {done} of {len(entries)} takes are already there.")
        progress(done / len(entries))
        reported = False
        try:
            with farm.running(wanted) as results:
                for count, (entry, result) in enumerate(results, done + 1):
                    if result.error:
                        farm.warn(f"Take {entry.number} failed: {result.error}")
                    else:
                        _write(take_path(folder, entry.number), result.files[TAKE])
                        _write(strip_path(folder, entry.number), result.files[STRIP])
                    entry.error, entry.figures = result.error, result.figures
                    entry.notes, reported = result.notes, True
                    ledger.save()
                    progress(count / len(entries))
        except KeyboardInterrupt:
            if reported:
                _report(entries, folder, farm.say)
            raise
        _report(entries, folder, farm.say)
    if failed := sum(bool(entry.error) for entry in entries):
        raise AuthoringError(
            f"{failed} of {len(entries)} takes failed, and the table says why. "
            "Resuming the batch tries them again."
        )


def _key(inputs: str, order: Order) -> str:
    return hashlib.sha1((inputs + json.dumps(order, sort_keys=True)).encode()).hexdigest()


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def _report(entries: list[LedgerEntry], folder: Path, say: Callable[[str], object]) -> None:
    write_table(entries, folder / TABLE)
    write_sheets(entries, folder)
    say(f"Wrote {folder / TABLE} and {sheet_path(folder)}")


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Two batches at once would give one number to two takes."""
    lock = locket.lock_file(str(take_path(folder, 1).with_name(".lock")), timeout=0)
    try:
        lock.acquire()
    except locket.LockError as error:
        raise AuthoringError(f"Another batch is writing to '{folder}'. Wait for it.") from error
    try:
        yield
    finally:
        lock.release()
