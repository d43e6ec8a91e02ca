"""Tell whether a movie or an export would show the scene as it is now."""

import json
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any

import bpy

from ...base import changes
from ...base.digests import Digester
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.properties import settings_of
from ...base.units import timeline
from ...base.versions import is_newer
from ..agents.aid_settings import aid_settings, shares_in
from ..agents.look_settings import look_settings
from ..agents.roster import agent_objects, source_ids
from ..cast.motions.folders import deciding
from ..instances.records import baked_takes, has_bake
from ..rigs.settings import bake_settings
from ..runs.run import live_run
from ..runs.staleness_cache import compare_take
from ..runs.takes import readable_take
from ..speech.settings import speech_settings

_NOBODY = "Nobody is baked, so no people will show."
_RATE = "the frame rate"

_shown = OPEN_FILE.own(Slot[tuple[Any, str]]((None, "")))


def note_baked(scene: bpy.types.Scene, sources: Iterable[Any]) -> None:
    """Remember the settings of these agents and crowds that a bake reads, and a run does not."""
    settings, ids = bake_settings(scene), source_ids(scene)
    noted = {str(ids[obj]): _digest(scene, obj) for obj in set(sources)} | {
        _RATE: timeline(scene).fps
    }
    settings.made_from = json.dumps(json.loads(settings.made_from or "{}") | noted)


def _digest(scene: bpy.types.Scene, obj: Any) -> int:
    groups = look_settings(obj), bake_settings(obj), speech_settings(obj)
    # Only the folder's name counts, as a Save As may rewrite its path.
    shared = deciding(scene, obj)
    folder = shared.library == "FOLDER" and PureWindowsPath(shared.library_folder.lstrip("/")).name
    library = [] if shared.library == "GENERATED" else [shared.library, folder]
    aids = [_values(aid_settings(obj))] if shares_in(obj) else []
    return Digester({})([*map(_values, groups), *library, *aids])


def _values(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):  # Objects are renamed far more often than their data.
        return (getattr(value, "data", None) or value).name
    if isinstance(value, bpy.types.PropertyGroup):
        # A setting at its default adds nothing, so a later version may have more settings.
        own = (each for each in value.bl_rna.properties if _counts(each.identifier))
        pairs = ((each, _values(getattr(value, each.identifier))) for each in own)
        return {each.identifier: now for each, now in pairs if now != _default(each)}
    if value is None or isinstance(value, str | int | float | set):
        return value
    return [*map(_values, value)]


def _counts(name: str) -> bool:
    return not (name.startswith(("active_", "rna_")) or name.endswith(("_shown", "library_folder")))


def _default(setting: Any) -> Any:
    if getattr(setting, "is_enum_flag", False):
        return setting.default_flag
    is_array = getattr(setting, "is_array", False)
    return list(setting.default_array) if is_array else getattr(setting, "default", None)


def outdated_bake(scene: bpy.types.Scene) -> str:
    """Why to bake again, if there is a reason."""
    own, takes = settings_of(scene), baked_takes(scene)
    if own.take is None or not takes:
        return ""
    if takes - {own.take_id}:
        who = "Part of the bake" if own.take_id in takes else "The bake"
        return f"{who} is out of date: it is of another take. Bake again."
    then, fps = json.loads(bake_settings(scene).made_from or "{}"), timeline(scene).fps
    noted = ((obj, then.get(str(id_))) for obj, id_ in source_ids(scene).items())
    changed = (
        f"'{obj.name}'" for obj, digest in noted if digest not in (None, _digest(scene, obj))
    )
    what = _RATE if then.get(_RATE, fps) != fps else next(changed, "")
    return what and f"The bake is out of date: it is from before a change to {what}. Bake again."


def bake_notice(scene: bpy.types.Scene) -> str:
    """`outdated_bake` for panels, which reads hundreds of agents only after an edit."""
    own, edited = settings_of(scene), changes.watching() and changes.pending.edited
    moment = scene.session_uid, edited, own.take_id, bake_settings(scene).made_from
    if not edited or _shown.value[0] != moment:
        _shown.value = moment, outdated_bake(scene)
    return _shown.value[1]


def outdated_result(context: Any) -> str:
    """The first step that is to be done, or done again. The scene is left as it is."""
    scene = context.scene
    if is_newer(scene) or live_run():
        return ""
    if not has_bake(scene):
        step = "Bake" if settings_of(scene).take else "Simulate and bake"
        return f"{_NOBODY} {step} first." if agent_objects(scene) else ""
    return (readable_take(scene) and compare_take(context)) or outdated_bake(scene)
