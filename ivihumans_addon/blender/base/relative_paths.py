"""Find the file that a stored path means, also after a Save As or from a linked library."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from .lifetimes import OPEN_FILE, Slot

CAME_FROM = "ivihumans_came_from"  # on a scene: folders, from its file's own, one to a line

paths_held = OPEN_FILE.own(Slot(False))


def file_at(stated: str, owner: Any = None) -> Path:
    """The full path of a file that is named in a datablock's settings, or in a text."""
    override = owner and owner.override_library
    library = override.reference.library if override else owner and owner.library
    if not stated.startswith("//"):
        return Path(stated).absolute()
    return path_from(Path(bpy.path.abspath("//", library=library)).absolute(), stated)


def recording_at(stated: str) -> Path:
    """As `file_at`. If it is not there, it may be where it was before a Save As."""
    folders = reversed(earlier_folders(bpy.context.scene)) if stated.startswith("//") else ()
    paths = [file_at(stated), *(path_from(folder, stated) for folder in folders)]
    return next(filter(os.path.isfile, paths), paths[0])


@contextmanager
def paths_as_they_read() -> Iterator[None]:
    """For saving a copy that is to be opened in the place of the file."""
    with paths_held.holding(True):
        yield


def path_from(folder: Path, stated: str) -> Path:
    """A file from Windows has its separators."""
    return Path(os.path.normpath(folder / stated[2:].replace("\\", "/")))


def earlier_folders(scene: Any) -> list[Path]:
    return [file_at(line) for line in scene.get(CAME_FROM, "").splitlines()]
