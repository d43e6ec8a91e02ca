"""Editing an agent's bone map, clips and cues."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.stamps import BAKED
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent, agent_objects
from ...ivihumans_addon.blender.pipeline.bake.authoring import copy_motion
from ...ivihumans_addon.blender.pipeline.gestures.authoring import give_usual_length
from ...ivihumans_addon.blender.pipeline.gestures.rows import Listed, all_rows, start_after
from ...ivihumans_addon.blender.pipeline.rigs.armatures import store_automatic_map
from ...ivihumans_addon.blender.pipeline.rigs.settings import ACTS, ROLES, bake_settings
from ...ivihumans_addon.core.motion.rigs.mapping import REQUIRED, label
from ..base import AgentCommand, Command
from ..rows import list_choice, rows_of


def armature_in_hand(context: bpy.types.Context) -> Any:
    """The active agent's character, or the active object if it is the author's own armature."""
    if agent := active_agent(context):
        return bake_settings(agent).rig
    obj = context.view_layer.objects.active
    return obj if obj and obj.type == "ARMATURE" and BAKED not in obj else None


class IVIHUMANS_OT_map_bones(Command):
    """Find the bone for each joint by name and structure, and list them for correcting"""

    bl_idname = "ivihumans.map_bones"
    bl_label = "Map Bones"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Choose a character first")
        return armature_in_hand(context) is not None

    def run(self, context: bpy.types.Context) -> str | None:
        joints = store_automatic_map(context.scene, armature_in_hand(context)).joints
        if missing := [label(joint) for joint in REQUIRED if not joints[joint].bone]:
            self.report({"WARNING"}, f"Choose the bones for {', '.join(missing)}")
            return None
        return f"Mapped {sum(bool(entry.bone) for entry in joints)} bones"


class IVIHUMANS_OT_copy_motion(AgentCommand):
    """Give the other selected agents this one's character, style and clips"""

    bl_idname = "ivihumans.copy_motion"
    bl_label = "Copy to Selected"

    def run(self, context: bpy.types.Context) -> str:
        source: Any = active_agent(context)
        others = [o for o in agent_objects(context.scene) if o.select_get() and o != source]
        for other in others:
            copy_motion(source, other)
        return f"Copied to {len(others)} other agent{'s' * (len(others) != 1)}"


class IVIHUMANS_OT_add_clip(AgentCommand):
    """Use an action instead of the built-in motion"""

    bl_idname = "ivihumans.add_clip"
    bl_label = "Add Clip"

    role: EnumProperty(name="Role", description="What the clip is for", items=ROLES)

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, "CLIPS").add(role=self.role)


class IVIHUMANS_OT_add_cue(AgentCommand):
    """Have the agent do something at the current frame. Another selected object is its target"""

    bl_idname = "ivihumans.add_cue"
    bl_label = "Add Gesture"

    act: EnumProperty(name="Act", description="What to do", items=ACTS, default="WAVE")

    def run(self, context: bpy.types.Context) -> None:
        agent = active_agent(context)
        cue = rows_of(context, "CUES").add(act=self.act, frame=context.scene.frame_current)
        give_usual_length(cue)
        others = (obj for obj in context.selected_objects if obj != agent and BAKED not in obj)
        cue.target = next(others, None)


class IVIHUMANS_OT_start_after(AgentCommand):
    """Start at a frame, or when this gesture or line ends"""

    bl_idname = "ivihumans.start_after"
    bl_label = "Start After"
    bl_options = {"UNDO", "INTERNAL"}

    rows: list_choice(("CUES", "LINES"))
    before: IntProperty(
        name="After",
        description="Its place among all gestures and lines, or -1 for none",
        default=-1,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def run(self, context: bpy.types.Context) -> None:
        scene, rows, clock = context.scene, rows_of(context, self.rows), timeline(context.scene)
        if stored := active_item(rows.items, rows.index):
            row = Listed(stored.id_data, stored)
            stored.frame = clock.frame(row.start(clock))  # It stays put when it stops following.
            start_after(scene, row, active_item(all_rows(scene), self.before))
