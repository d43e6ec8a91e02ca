"""Checking a render, and the files that it draws on."""

import os
from collections.abc import Iterator
from typing import Any

import bpy

from ....core.problems import doubt, skipping
from ...base.objects import in_scene
from ..render.movie import require_movie_name, require_saved_images
from ..render.settings import movie_path, render_settings
from ..render.worker import camera_problem


def check_render(context: Any) -> None:
    scene = context.scene
    if problem := camera_problem(scene):
        doubt(problem)
    with skipping():
        require_movie_name(movie_path(scene, render_settings(scene).filepath))
    require_saved_images()


def check_files(context: Any) -> None:
    missing = [block for block in _from_files() if not os.path.exists(_path_of(block))]  # noqa: PTH110, since Path's raises for too long a name
    users = bpy.data.user_map() if missing else {}
    for block in missing:
        above = [block]
        for each in above:
            above += [user for user in users.get(each, ()) if user not in above]
        if context.scene in above or isinstance(block, bpy.types.Library):
            objects = (each for each in above if isinstance(each, bpy.types.Object))
            doubt(
                f"The file of {type(block).__name__.lower()} '{block.name}' is missing: "
                f"{block.filepath}. Use File > External Data > Find Missing Files.",
                next((obj for obj in objects if in_scene(context.scene, obj)), None),
            )


def _from_files() -> Iterator[Any]:
    data = bpy.data
    images = (each for each in data.images if each.source in ("FILE", "MOVIE", "SEQUENCE"))
    for block in (*data.libraries, *images, *data.sounds, *data.movieclips, *data.cache_files):
        if block.filepath and not getattr(block, "packed_file", None):
            yield block


def _path_of(block: Any) -> str:
    # A library's own path is kept from the open file, whichever library it was linked through.
    library = None if isinstance(block, bpy.types.Library) else block.library
    return bpy.path.abspath(block.filepath, library=library)
