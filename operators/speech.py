"""The buttons of an agent's lines."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..ivihumans_addon.blender.agents.roster import active_agent
from ..ivihumans_addon.blender.speech.lines import line_of
from ..ivihumans_addon.blender.speech.settings import active_line, speech_settings
from ..ivihumans_addon.blender.speech.sounds import has_aud, load_sound, play
from .base import Action

_SAMPLE = "This is how I sound."


class _OnSpeaker(Action):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent")
        return active_agent(context) is not None


class _OnLine(Action):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent, and one of its lines")
        agent = active_agent(context)
        return agent is not None and active_line(agent) is not None


class IVIHUMANS_OT_add_line(_OnSpeaker):
    """Have the agent say something at the current frame"""

    bl_idname = "ivihumans.add_line"
    bl_label = "Add Line"

    def run(self, context: bpy.types.Context) -> None:
        settings = speech_settings(active_agent(context))
        settings.lines.add().frame = context.scene.frame_current
        settings.active_line = len(settings.lines) - 1


class IVIHUMANS_OT_open_recording(_OnLine):
    """Choose a sound file in which the selected line is spoken"""

    bl_idname = "ivihumans.open_recording"
    bl_label = "Open Recording"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", description="The recording", subtype="FILE_PATH")
    filter_sound: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        active_line(active_agent(context)).sound = load_sound(self.filepath)


class IVIHUMANS_OT_hear_voice(_OnSpeaker):
    """Play the selected line, or a sample of the voice, and say how long it takes"""

    bl_idname = "ivihumans.hear_voice"
    bl_label = "Listen"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> str:
        agent = active_agent(context)
        stored = active_line(agent)
        written = stored and (stored.text or stored.sound)
        line = line_of(agent, stored.text, stored.sound) if written else line_of(agent, _SAMPLE)
        if line.audio is None:
            return f"It is silent, and takes {line.seconds:.1f} s"
        if not has_aud():
            return f"It takes {line.seconds:.1f} s. In this Blender, bake and play to hear it"
        play(line.audio)
        return f"It takes {line.seconds:.1f} s"


CLASSES = (IVIHUMANS_OT_add_line, IVIHUMANS_OT_open_recording, IVIHUMANS_OT_hear_voice)
