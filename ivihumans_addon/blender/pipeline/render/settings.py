"""A scene's movie settings, and the output path."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ....core.files import numbered
from ....core.problems import AuthoringError
from ...base.properties.declaring import BLEND_RELATIVE
from .delivery import is_foreign
from .worker import SHOW_SUBTITLES


def _shows_subtitles(settings: Any) -> bool:
    return bool(settings.id_data.get(SHOW_SUBTITLES))


def _show_subtitles(settings: Any, shown: bool) -> None:
    settings.id_data[SHOW_SUBTITLES] = shown


class RenderSettings(bpy.types.PropertyGroup):
    quality: EnumProperty(
        name="Quality",
        description="How the frames are rendered",
        items=(
            ("DRAFT", "Draft", "Workbench, at most 640 pixels across: quick", 0),
            ("SCENE", "Scene", "The scene's own engine and resolution", 1),
            ("FINISHED", "Finished", "Cycles, denoised, at the scene's full resolution: slow", 2),
        ),
        default="DRAFT",
        options=set(),
    )
    filepath: StringProperty(
        name="Output",
        description="The MP4 file or its folder. If empty, the movie goes beside the .blend file",
        subtype="FILE_PATH",
        options=BLEND_RELATIVE,
    )
    # Kept in a custom property, which the Blender that renders can read without the add-on.
    subtitles: BoolProperty(
        name="Subtitles",
        description="Show what is said in the picture. An SRT file is written either way",
        get=_shows_subtitles,
        set=_show_subtitles,
        options=set(),
    )


POINTERS = ((bpy.types.Scene, "ivihumans_render", RenderSettings),)


def render_settings(scene: bpy.types.Scene) -> RenderSettings:
    return scene.ivihumans_render  # pyright: ignore[reportAttributeAccessIssue]


def movie_path(scene: bpy.types.Scene, text: str) -> Path:
    """The file meant by a path as Blender writes them, which may be a folder or empty."""
    blend = Path(bpy.data.filepath) if bpy.data.filepath else None
    scene_name = bpy.path.clean_name(scene.name)
    if blend is None:
        name = f"{scene_name}.mp4"
    else:
        name = (
            f"{blend.stem}.mp4" if len(bpy.data.scenes) == 1 else f"{blend.stem}-{scene_name}.mp4"
        )
    if not text:
        return _ours((blend.parent if blend else Path(tempfile.gettempdir())) / name)
    if text.startswith("//") and blend is None:
        raise AuthoringError(
            f"The movie's path '{text}' starts from the .blend file: save it, or give a full path."
        )
    path = Path(bpy.path.abspath(text)).expanduser()
    if text.endswith(("/", "\\")) or path.is_dir():
        return _ours(path / name)
    return path if path.suffix else path.with_suffix(".mp4")


def _ours(path: Path) -> Path:
    """A name that we chose gives way to a file that something else wrote."""
    return next(each for each in numbered(path) if not is_foreign(each))
