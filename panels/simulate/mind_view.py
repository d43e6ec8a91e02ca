"""Simulate > Mind View."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.behaviour.reports import current_thought
from ...ivihumans_addon.blender.pipeline.minds.mind_drawing import SENSE_COLOURS
from ...ivihumans_addon.blender.pipeline.minds.moment import Moment, current_moment
from ...ivihumans_addon.blender.pipeline.minds.overlay import looked_through
from ...ivihumans_addon.core.actions.actor import Thought
from ...ivihumans_addon.core.perception.heuristics import label_of
from ...ivihumans_addon.core.perception.read_records import Item
from ...ivihumans_addon.core.world.senses import Combination
from ..base import figure_row, paragraph
from .run import SimulatePanel

_LISTED = 6


class IVIHUMANS_PT_mind_view(SimulatePanel):
    bl_label = "Mind View"
    bl_order = 20

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(sense_settings(context.scene), "show_mind", text="")

    def draw(self, context: Any) -> None:
        layout, settings, obj = self.layout, sense_settings(context.scene), active_agent(context)
        row = layout.row(align=True)
        row.active = settings.show_mind
        for name in ("show_rays", "show_areas", "show_memory"):
            row.prop(settings, name, toggle=True)
        if obj is None:
            paragraph(layout, context, "Select an agent to see into its mind.", "INFO")
            return
        if settings_of(obj).kind == "CROWD":
            layout.prop(sense_settings(obj), "member")
        moment = current_moment(context.scene)
        if moment is None or (agent := moment.agent_of(obj)) is None:
            paragraph(layout, context, "Simulate, to see what this agent perceives.", "INFO")
            return
        inside = context.space_data.as_pointer() in looked_through
        layout.operator("ivihumans.look_through_eyes", icon="HIDE_OFF", depress=inside)
        _draw_mind(layout, context, moment, agent)


def _draw_mind(layout: Any, context: Any, moment: "Moment", agent: int) -> None:
    name, profile = moment.subjects[moment.first_agent + agent], moment.profile_of(agent)
    if moment.bodies.present[agent]:
        _draw_thought(layout, context, current_thought(context.scene, moment, agent))
    if profile is None or not moment.bodies.present[agent]:
        why = "has its senses off" if profile is None else "is not in the scene at this frame"
        paragraph(layout, context, f"{name} {why}.", "INFO")
        return
    state = moment.mind_of(agent)
    if (late := moment.time - state.time) > 0.6:
        paragraph(layout, context, f"As of {late:.1f} s ago: a large crowd is sampled.", "TIME")
    layout.label(text=f"In mind: {len(state.working)} of {len(state.perceived)} perceived")
    if profile.combination == Combination.SELECTION:
        paragraph(layout, context, "By selection: in the order of the senses, not of score.")
    icons = {s.name: icon for s, (icon, _) in zip(profile.senses, SENSE_COLOURS, strict=False)}
    for each in moment.recall().observed_at(agent, moment.time)[-_LISTED:]:
        paragraph(layout, context, each.what, icons.get(each.sense, "BLANK1"))
    column = layout.column(align=True)
    for rank, item in enumerate(state.working, 1):
        looked_at = item.subject == moment.target[agent]
        title = f"{rank}. {moment.subjects[item.subject]}"
        _draw_item(column.box().column(align=True), title, item, looked_at, icons)
    if state.remembered:
        column = layout.column(align=True)
        column.scale_y = 0.8
        column.label(text=f"Remembered: {len(state.remembered)}")
        for belief in state.remembered[:_LISTED]:
            figure_row(
                column, moment.subjects[belief.subject], f"{belief.age:.0f} s", "GHOST_ENABLED"
            )


def _draw_thought(layout: Any, context: Any, thought: "Thought") -> None:
    if not str(thought):
        return
    box = layout.box()
    paragraph(box, context, str(thought), "LIGHT")
    column = box.column(align=True)
    column.scale_y = 0.8
    for number, title in enumerate(thought.plan):
        column.label(text=title, icon="BLANK1" if number else "PLAY", translate=False)


def _draw_item(
    column: Any, title: str, item: "Item", looked_at: bool, icons: dict[str, str]
) -> None:

    column.scale_y = 0.8
    figure_row(
        column,
        title,
        f"{100 * item.score * item.interest:.1f}",
        "HIDE_OFF" if looked_at else "BLANK1",
    )
    details = column.column(align=True)
    details.active = False
    for part in item.parts:
        heuristic = label_of(part.heuristic).removesuffix(" Saliency").lower()
        figure_row(
            details, f"{part.sense}: {heuristic}", f"{100 * part.score:.1f}", icons[part.sense]
        )
    if item.interest < 0.995:
        figure_row(details, "Interest", f"\N{MULTIPLICATION SIGN}{item.interest:.2f}", "TIME")
