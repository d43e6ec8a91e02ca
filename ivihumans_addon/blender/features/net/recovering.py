"""Recover the take of a served run that did not finish."""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from time import time_ns

import bpy

from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.take.spool import recovered
from ...base.user_folder import user_folder
from ...pipeline.agents.roster import settle_ids
from ...pipeline.runs.directing_settings import directing_settings
from ...pipeline.runs.drags import dragged_objects
from ...pipeline.runs.staleness import note_sources, present_sources
from ...pipeline.runs.takes import store_take


def _folder() -> Path:
    return user_folder("takes")


def _key(scene: bpy.types.Scene) -> str:
    return f"{zlib.crc32(ascii((bpy.data.filepath, scene.name)).encode()):08x}"


def new_spool_path(scene: bpy.types.Scene) -> Path:
    return _folder() / f"{_key(scene)}-{time_ns()}.take"


def unfinished(scene: bpy.types.Scene) -> Path | None:
    """The latest that was recorded in this file's scene."""
    return max(_folder().glob(f"{_key(scene)}-*.take"), default=None)


def recover_take(spool: str | os.PathLike[str] | None = None) -> Take:
    """Store what a served run had recorded when it was cancelled or died, as the scene's take.

    `spool` is the file that was given to `serve`, if one was.
    """

    scene = bpy.context.scene
    if (path := Path(spool) if spool else unfinished(scene)) is None:
        raise AuthoringError("No served run of this scene was left unfinished.")
    take, known = recovered(path), directing_settings(scene).dragged
    for name in dragged_objects(scene, take):
        if name not in known:
            entry = known.add()
            entry.name, entry.object = name, scene.objects.get(name)
    settle_ids(scene)
    store_take(scene, take)
    with suppress(AuthoringError):  # Changes are told from now on.
        note_sources(scene, present_sources(bpy.context, take.seconds))
    return take
