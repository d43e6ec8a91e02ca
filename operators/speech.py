"""The buttons of an agent's lines."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..ivihumans_addon.blender.pipeline.agents.roster import active_agent, required_agent
from ..ivihumans_addon.blender.pipeline.speech.lines import line_of
from ..ivihumans_addon.blender.pipeline.speech.settings import active_line
from ..ivihumans_addon.blender.pipeline.speech.sounds import has_aud, load_sound, play
from .base import AgentCommand, Command, FileCommand
from .rows import rows_of

_SAMPLE = "This is how I sound."


class _OnLine(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent, and one of its lines")
        agent = active_agent(context)
        return agent is not None and active_line(agent) is not None


class IVIHUMANS_OT_add_line(AgentCommand):
    """Have the agent say something at the current frame"""

    bl_idname = "ivihumans.add_line"
    bl_label = "Add Line"

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, "LINES").add(frame=context.scene.frame_current)


class IVIHUMANS_OT_open_recording(_OnLine, FileCommand):
    """Choose a sound file in which the selected line is spoken"""

    bl_idname = "ivihumans.open_recording"
    bl_label = "Open Recording"

    filepath: StringProperty(name="File", description="The recording", subtype="FILE_PATH")
    filter_sound: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        active_line(required_agent(context)).sound = load_sound(self.filepath)


class IVIHUMANS_OT_hear_voice(AgentCommand):
    """Play the selected line, or a sample of the voice, and say how long it takes"""

    bl_idname = "ivihumans.hear_voice"
    bl_label = "Listen"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> str:
        agent = required_agent(context)
        stored = active_line(agent)
        written = stored and (stored.text or stored.sound)
        line = line_of(agent, stored.text, stored.sound) if written else line_of(agent, _SAMPLE)
        if line.audio is None:
            return f"It is silent, and takes {line.seconds:.1f} s"
        if not has_aud():
            return f"It takes {line.seconds:.1f} s. In this Blender, bake and play to hear it"
        play(line.audio)
        return f"It takes {line.seconds:.1f} s"
