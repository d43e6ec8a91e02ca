"""Telling what has changed in a scene since its take was recorded."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.problems import gathering
from ...base.properties import settings_of
from ...base.restoring import set_until_exit
from ...base.units import scene_seconds, timeline
from ..feature import features
from .fingerprint import fingerprint
from .first_fingerprint import changed_since_first_release
from .opening import Opening, read_opening, stage_scene
from .registered_code import code_note, edited_code
from .repeating import Repeat
from .takes import SOURCES, stored_take

_FRAME = 0.05  # seconds by which a scene's length may be rounded up


def sources_of(context: Any, opening: Opening, seconds: float) -> dict[str, Any]:
    """What a run of this length is made from, as `note_sources` keeps it. The scene is staged."""
    scene = context.scene
    return {
        "parts": fingerprint(context, opening, seconds),
        "code": code_note(),
        "seconds": float(seconds),
        # A call may give a run another seed and length than these.
        "seed": settings_of(scene).seed,
        "scene_seconds": scene_seconds(scene),
    }


def note_sources(scene: bpy.types.Scene, sources: dict[str, Any]) -> None:
    """Of the active take."""
    settings_of(scene).take[SOURCES] = sources


def noted_sources(scene: bpy.types.Scene) -> dict[str, Any] | None:
    note = settings_of(scene).take.get(SOURCES)
    return note.to_dict() if note else None


def changed_parts(
    context: Any, opening: Opening, now: dict[str, Any] | None = None
) -> set[str] | None:
    """Since the active take; None if it does not say. `now` may be what `sources_of` gave."""
    if (then := noted_sources(context.scene)) is None:
        return None
    known = now and now["seconds"] == then["seconds"] and now["parts"]
    parts = known or fingerprint(context, opening, then["seconds"])
    return set(_differing(context.scene, then, parts))


def _differing(scene: bpy.types.Scene, then: dict[str, Any], parts: dict[str, str]) -> list[str]:
    changed = [name for name in parts | then["parts"] if parts.get(name) != then["parts"].get(name)]
    take = stored_take(scene) if "code" in then else None
    return changed + (edited_code(take, then["code"]) if take else [])


def present_sources(context: Any, seconds: float) -> dict[str, Any]:
    """Mistakes in the scene are passed over, as Check Scene and a run report them."""
    with ExitStack() as stack, gathering():
        stage_scene(context, stack)
        return sources_of(context, read_opening(context, Repeat()), seconds)


def changed_since_take(context: Any) -> list[str]:
    """The names of the parts that a new run would find different."""
    scene = context.scene
    if (take := stored_take(scene)) is None:
        return []
    if (then := noted_sources(scene)) is None:
        with ExitStack() as stack, gathering():
            stage_scene(context, stack)
            return changed_since_first_release(scene, read_opening(context, Repeat()).scenario)
    longer = scene_seconds(scene) > max(then["scene_seconds"], take.seconds) + _FRAME
    with ExitStack() as stack:
        # Readers heed the scene's length, which a bake sets to the take's.
        frames = round(then["scene_seconds"] * timeline(scene).fps)
        set_until_exit(stack, scene, "frame_end", scene.frame_start + max(frames, 1) - 1)
        now = present_sources(context, then["seconds"])
        unprepared = [part for each in features() if (part := each.unprepared(context))]
    changed = _differing(scene, then, now["parts"])
    changed += ["the seed"] * (now["seed"] not in (then["seed"], take.seed))
    return (changed or unprepared) + ["the end frame"] * longer


def out_of_date(changed: list[str]) -> str:
    parts = " and ".join(filter(None, (", ".join(changed[:-1]), changed[-1])))
    return f"The take is out of date: it is from before a change to {parts}. Simulate again."
