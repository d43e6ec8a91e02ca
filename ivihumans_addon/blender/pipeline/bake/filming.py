"""The call that makes a movie."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path

import bpy

from ..render.movie import Movie
from ..render.renderer import Progress
from ..render.settings import movie_path, render_settings
from .outdated import outdated_result


def render(
    path: str | os.PathLike[str] | None = None,
    *,
    quality: str = "SCENE",
    size: tuple[int, int] | None = None,
    frames: tuple[int, int] | None = None,
    resume: bool = False,
    progress: Callable[[Progress], object] | None = None,
) -> Path:
    """Render the current scene to an MP4, and return its path. The scene is left as it was.

    `path` defaults to the panel's. `quality` is "DRAFT" (Workbench), "SCENE" (its own settings)
    or "FINISHED" (Cycles). `size` is (width, height) in pixels and `frames` is (first, last).
    An earlier movie is replaced only once the new one is whole. With `resume`, a render to this
    path that was cut off goes on, with the scene and the options that it began with.
    A take or a bake that is out of date is given as a warning, before the first frame.
    """
    scene = bpy.context.scene
    assert scene is not None
    text = render_settings(scene).filepath if path is None else os.fspath(path)
    output = movie_path(scene, text)
    if not resume and (notice := outdated_result(bpy.context)):
        warnings.warn(notice, stacklevel=2)
    movie = (
        Movie.resumed(output) if resume else Movie.of_scene(scene, output, quality, size, frames)
    )
    movie.wait(progress)
    for note in () if progress else movie.progress.notes:
        print(note)
    return movie.output
