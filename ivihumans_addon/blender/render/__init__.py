"""From a scene to an MP4."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from .movie import Movie, Progress, make_writable
from .settings import RenderSettings, movie_path, render_settings

__all__ = ["Movie", "Progress", "make_writable", "movie_path", "render_movie", "render_settings"]

CLASSES = (RenderSettings,)

_Scene: Any = bpy.types.Scene


def attach() -> None:
    _Scene.ivihumans_render = bpy.props.PointerProperty(type=RenderSettings)


def detach() -> None:
    del _Scene.ivihumans_render


def render_movie(
    path: str | os.PathLike[str] | None = None,
    *,
    quality: str = "SCENE",
    size: tuple[int, int] | None = None,
    frames: tuple[int, int] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Path:
    """Render the current scene to an MP4, and return its path. The scene is left as it was.

    `path` defaults to the panel's. `quality` is "DRAFT" (Workbench), "SCENE" (its own settings)
    or "FINISHED" (Cycles). `size` is (width, height) in pixels and `frames` is (first, last).
    An earlier movie is replaced only once the new one is whole.
    """
    scene = bpy.context.scene
    assert scene is not None
    text = render_settings(scene).filepath if path is None else os.fspath(path)
    return Movie.of_scene(scene, movie_path(scene, text), quality, size, frames).wait(progress)
