"""The buttons of an agent's lines, and those that install voices."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..ivihumans_addon.blender.base.relative_paths import file_at
from ..ivihumans_addon.blender.pipeline.agents.roster import active_agent, required_agent
from ..ivihumans_addon.blender.pipeline.speech.lines import line_of
from ..ivihumans_addon.blender.pipeline.speech.models import voices_in
from ..ivihumans_addon.blender.pipeline.speech.settings import active_line
from ..ivihumans_addon.blender.pipeline.speech.sounds import has_aud, load_sound, play
from .background import job_in_progress
from .base import AgentCommand, Command, FileCommand
from .packs import KIND, GetPacks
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


class IVIHUMANS_OT_get_voices(GetPacks):
    """Download natural voices from Piper's makers. It first shows their size and licence"""

    bl_idname = "ivihumans.get_voices"
    bl_label = "Get Voices"
    noun = "voices"


class IVIHUMANS_OT_install_voices(FileCommand):
    """Install every Piper voice in a folder. It first shows their licences"""

    bl_idname = "ivihumans.install_voices"
    bl_label = "Install from Folder"
    bl_options = set()
    stores = False

    directory: StringProperty(name="Folder", description="It holds voices", subtype="DIR_PATH")
    filter_glob: StringProperty(default="*.onnx", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set(f"The last {KIND} has not ended yet")
        return not job_in_progress(KIND)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        paths = voices_in(file_at(self.directory))
        how = "INVOKE_DEFAULT" if self.options.is_invoke else "EXEC_DEFAULT"
        operators: Any = bpy.ops
        operators.ivihumans.install_packs(how, paths="\n".join(map(str, paths)), noun="voices")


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
