"""List the files in a cast's folder, and tell whether those of a character have changed."""

import json
import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ....core.problems import AuthoringError

MODELS = (".fbx", ".glb", ".gltf", ".vrm", ".blend")
UNREAD = (".obj", ".dae", ".max", ".ma", ".mb", ".c4d", ".uasset", ".zip", ".rar", ".7z")
_IMAGES = (".png", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".bmp", ".exr", ".webp", ".dds")
MOST_MODELS, MOST_FILES = 1000, 50_000


class Contents(NamedTuple):
    """Paths within the folder, with forward slashes."""

    models: list[str]
    images: list[str]
    unread: list[str]  # in formats that hold characters, but that Blender cannot rig from


def contents_of(folder: Path) -> Contents:
    if not folder.is_dir():
        raise AuthoringError(f"There is no folder '{folder}'. Choose the one with the characters.")
    files: list[str] = []
    for seen, (parent, folders, names) in enumerate(os.walk(folder)):
        folders[:] = [each for each in folders if not each.startswith((".", "__MACOSX"))]
        inside = Path(parent).relative_to(folder)
        files += [(inside / name).as_posix() for name in names if not name.startswith(".")]
        if seen + len(files) > MOST_FILES:
            raise AuthoringError(
                f"'{folder}' holds more than {MOST_FILES:,} files. Choose a folder inside it."
            )
    found = (sorted(f for f in files if f.lower().endswith(e)) for e in (MODELS, _IMAGES, UNREAD))
    contents = Contents(*found)
    if len(contents.models) > MOST_MODELS:
        raise AuthoringError(
            f"'{folder}' holds {len(contents.models):,} models, and a cast is read from at most "
            f"{MOST_MODELS:,}. Choose a folder inside it."
        )
    return contents


def nearest_image(wanted: str, model: str, images: Iterable[str]) -> str | None:
    """The image of that name, in any case or format, whose folder is nearest to the model's."""
    name, home = PureWindowsPath(wanted.lower().rpartition("/")[2]), Path(model).parent.parts

    def nearness(image: str) -> tuple[int, bool, int]:
        parts = Path(image).parts
        shared = sum(parts[:depth] == home[:depth] for depth in range(len(home) + 1))
        return shared, parts[-1].lower() == name.name, -len(parts)

    named = (image for image in images if Path(image).stem.lower() == name.stem)
    return max(named, key=nearness, default=None)


def stamp_of(folder: Path, files: Iterable[str | Path], largest_texture: int) -> str:
    """It lists the files, so that `is_current` can look at them again."""
    states = {}
    for path in (folder / each for each in files):
        name = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
        states[name] = [path.stat().st_size, path.stat().st_mtime_ns] if path.is_file() else None
    return json.dumps([largest_texture, states], sort_keys=True)


def is_current(stamp: str, folder: Path, largest_texture: int) -> bool:
    return bool(stamp) and stamp == stamp_of(folder, json.loads(stamp)[1], largest_texture)
