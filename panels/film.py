"""The first panel: the way from a set to a movie, with the next step lit."""

from typing import Any
from weakref import WeakKeyDictionary

import bpy

from ..ivihumans_addon.blender.base.markers import markers
from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.versions import NEWER_FORMAT, is_newer
from ..ivihumans_addon.blender.pipeline.agents.roster import FIRST_MEMBER, agent_objects
from ..ivihumans_addon.blender.pipeline.bake.outdated import bake_notice
from ..ivihumans_addon.blender.pipeline.compiling import compile_failure, compile_progress
from ..ivihumans_addon.blender.pipeline.feature import features
from ..ivihumans_addon.blender.pipeline.ground.building import has_ground
from ..ivihumans_addon.blender.pipeline.instances.records import baked_takes
from ..ivihumans_addon.blender.pipeline.packs import missing_packs
from ..ivihumans_addon.blender.pipeline.runs.run import live_run
from ..ivihumans_addon.blender.pipeline.runs.staleness_cache import stale_notice
from ..ivihumans_addon.blender.pipeline.runs.takes import readable_take
from ..ivihumans_addon.core.take import Take
from ..operators.background import job_in_progress
from ..operators.packs import KIND as INSTALLATION
from ..operators.sliced import work_in_progress
from .base import DRAW_PEOPLE_STEP, SidebarPanel, big_row, notices, paragraph
from .check import draw_check
from .jobs import draw_job
from .simulate.run import draw_run, take_warnings

# Each is one line, so that the panels below stay where they are.
_HINTS = {
    "SET": "Add a floor, or import a set",
    "GROUND": "Find where people can walk",
    "PEOPLE": "Add people, here or in Agents",
    "SIMULATE": "Record what they do",
    "BAKE": "Turn the take into keyframes",
    "CAMERA": "Add a camera to film with",
    "RENDER": "Ready to render",
}

_recorded: WeakKeyDictionary[Take, set[int]] = WeakKeyDictionary()  # ids of agents and crowds


def next_step(scene: bpy.types.Scene) -> str:

    settings = settings_of(scene)
    if _is_recorded(scene) and not stale_notice(scene):
        if baked_takes(scene) != {settings.take_id} or bake_notice(scene):
            return "BAKE"
        return "RENDER" if scene.camera else "CAMERA"
    if all(obj.type in ("CAMERA", "LIGHT") for obj in scene.objects):
        return "SET"
    if not has_ground(scene):
        return "GROUND"
    return "SIMULATE" if markers(scene, "AGENT", "CROWD") else "PEOPLE"


def _is_recorded(scene: bpy.types.Scene) -> bool:
    """Whether the take has everybody, and each feature's part. It takes no comparing to tell."""

    take = readable_take(scene)
    if take is None or not all(feature.is_recorded(scene, take) for feature in features()):
        return False
    if take not in _recorded:
        _recorded[take] = {each % FIRST_MEMBER for each in take.ids}
    expected = (obj for obj in agent_objects(scene) if _takes_part(obj))
    return all(settings_of(obj).agent.id in _recorded[take] for obj in expected)


def _takes_part(obj: Any) -> bool:
    if obj.type == "MESH":
        return bool(obj.data.vertices)
    return not any(feature.may_be_unrecorded(obj) for feature in features())


class IVIHUMANS_PT_film(SidebarPanel):
    bl_label = "Make a Film"
    bl_order = 0

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return True

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if is_newer(context.scene):
            paragraph(layout, context, NEWER_FORMAT, "ERROR")
            return
        run, step = live_run(), next_step(context.scene)
        row = layout.row(align=True)
        row.enabled = run is None
        row.operator("ivihumans.detect_ground", depress=step == "GROUND")
        DRAW_PEOPLE_STEP.send(row, context, step == "PEOPLE")
        if run:
            draw_run(layout, run)
        else:
            _draw_recording(layout, context.scene, step)
        row = layout.row(align=True)
        row.operator_menu_enum("ivihumans.load_demo", "name")
        if missing_packs():
            row.operator("ivihumans.get_people")
        row.popover("IVIHUMANS_PT_overlays", text="", icon="OVERLAY")
        draw_job(layout, context, INSTALLATION)
        if not run:
            draw_check(layout, context)
        if failure := compile_failure():
            paragraph(layout, context, failure, "ERROR")
        notices(layout, context, run.warnings if run else take_warnings(context.scene), most=1)


def _draw_recording(layout: Any, scene: bpy.types.Scene, step: str) -> None:

    special = (feature.simulate_operator(scene) for feature in features())
    simulate = next(filter(None, special), "ivihumans.simulate")
    big_row(layout).operator(simulate, icon="PLAY", depress=step == "SIMULATE")
    row = layout.row(align=True)
    row.operator("ivihumans.bake", depress=step == "BAKE")
    row.operator("ivihumans.render_movie", depress=step == "RENDER")
    if progress := _progress():
        layout.progress(text=progress[0], factor=progress[1])
    else:
        layout.label(text=_HINTS[step], icon="INFO")


def _progress() -> tuple[str, float] | None:
    movie = job_in_progress("render")
    rendering = (movie.stage, movie.fraction) if movie else None
    return compile_progress() or work_in_progress() or rendering
