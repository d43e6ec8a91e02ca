"""The calls that choose a motion library and tell what is in it."""

import os
from typing import Literal

import bpy

from .....core.motion.matching.folders import Report
from .....core.motion.matching.library import Library
from .....core.problems import AuthoringError
from ....base.arguments import one_of
from ....base.keywords import stores
from ....base.versions import claim
from ...agents.finding import require_agent
from ...rigs.settings import LIBRARIES, OWN_LIBRARIES, BakeSettings, MotionSettings, bake_settings
from .folders import analyses_in, checked, deciding, folders_of


@stores(MotionSettings, BakeSettings, folder="library_folder")
def set_motion_library(
    library: Literal["GENERATED", "PACKS", "FOLDER", "EVERYONE"],
    folder: str | os.PathLike[str] | None = None,
    agent: bpy.types.Object | None = None,
) -> None:
    """Have everyone, or one `agent` or crowd, move by motion matching from captures.

    "PACKS" are those of `get_packs("motions")`. A "FOLDER" is searched, with its subfolders, for
    BVH, FBX, glTF and .blend files. "EVERYONE" gives an agent everyone's library again.
    """
    scene = bpy.context.scene
    chosen = one_of(library, OWN_LIBRARIES if agent else LIBRARIES, "A motion library")
    if (folder is None) == (chosen == "FOLDER"):
        raise AuthoringError("Give a folder with the library 'FOLDER', and with no other.")
    settings = bake_settings(require_agent(agent) if agent else scene)
    claim(scene)
    settings.library = chosen
    if folder is not None:
        settings.library_folder = os.fspath(folder)


def analyse_motions(agent: bpy.types.Object | None = None) -> Report:
    """Analyse what is new in the scene's motion library, or an `agent`'s, as a bake would.

    Returns how many captures are `used`, the seconds of their `kinds`, and why any are `left_out`.
    """
    if not (folders := folders_of(deciding(bpy.context.scene, agent and require_agent(agent)))):
        raise AuthoringError("The motion is generated. Choose a Motion Library first.")
    return checked(folders, Library([], analyses_in(folders)))
