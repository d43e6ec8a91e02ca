"""What crowds add to the panels Make a Film, Agents, Route and Options."""

from typing import Any

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent, head_of_mix
from ..base import (
    DRAW_ADD_PEOPLE,
    DRAW_PEOPLE_STEP,
    DRAW_ROUTE_REMARK,
    DRAW_RUN_OPTIONS,
    paragraph,
    settings_column,
)


@DRAW_PEOPLE_STEP.connect
def _draw_step(layout: Any, _context: Any, is_next: bool) -> None:
    layout.operator("ivihumans.add_crowd", depress=is_next).area = "GROUND"


@DRAW_ADD_PEOPLE.connect
def _draw_menu(layout: Any, _context: Any) -> None:
    layout.menu("IVIHUMANS_MT_add_crowd", icon="COMMUNITY")


@DRAW_ROUTE_REMARK.connect
def _draw_remark(layout: Any, context: Any) -> None:
    head = head_of_mix(active_agent(context))
    activity = crowd_settings(head).activity
    if activity == "WANDER":
        paragraph(layout, context, "A crowd that wanders heeds only its route's exits.")
    elif activity == "STROLL":
        which = "these" if settings_of(head).agent.route else "all key locations"
        paragraph(layout, context, f"They visit {which} in any order.")


@DRAW_RUN_OPTIONS.connect
def _draw_options(layout: Any, context: Any) -> None:
    settings = crowd_settings(context.scene)
    layout.label(text="Round the Camera")
    layout.prop(settings, "unseen")
    settings_column(layout).prop(settings, "clear_radius_shown")
    if context.scene.camera is None:
        paragraph(layout, context, "The scene has no camera, so nothing is in shot.")
