"""Get Motions, and analysing a motion library."""

import bpy

from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.cast.motions.folders import (
    Analysing,
    deciding,
    folders_of,
)
from ...ivihumans_addon.core.problems import AuthoringError
from ..background import LastingCommand
from ..packs import GetPacks

KIND = "analysis"


class IVIHUMANS_OT_get_motions(GetPacks):
    """Download captured motion from its makers. It first shows its size and licence"""

    bl_idname = "ivihumans.get_motions"
    bl_label = "Get Motions"
    noun = "motions"


class IVIHUMANS_OT_analyse_motions(LastingCommand):
    """Find the steps, loops and kinds of motion in the library's new and changed files"""

    bl_idname = "ivihumans.analyse_motions"
    bl_label = "Analyse Motions"
    kind = KIND

    def start(self, context: bpy.types.Context) -> Analysing:
        if not (folders := folders_of(deciding(context.scene, active_agent(context)))):
            raise AuthoringError("The motion is generated. Choose a Motion Library first.")
        return Analysing(folders)
