"""Keep paths that start with // leading to their files, when a .blend is saved in another folder.

Blender remaps the paths of images and sounds, and not those in an add-on's settings. Those are
rewritten here. A screenplay or a take is not, so a scene also lists the folders that it came from.
"""

import filecmp
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..features.performers.settings import performer_settings
from ..features.story.settings import story_settings
from ..features.whiteboard.settings import board_settings
from .properties import settings_of
from .restoring import set_until_exit
from .versions import is_newer

_CAME_FROM = "ivihumans_came_from"  # on a scene: folders, from its file's own, one to a line

_way_back = ExitStack()  # from the save that is under way, in case it is only of a copy
_left: list[Path] = []  # the folders that the open file has been saved out of, since it was opened
_held: list[bool] = []


def file_at(stated: str, owner: Any = None) -> Path:
    """The full path of a file that is named in a datablock's settings, or in a text."""
    override = owner and owner.override_library
    library = override.reference.library if override else owner and owner.library
    if not stated.startswith("//"):
        return Path(stated).absolute()
    return _from(Path(bpy.path.abspath("//", library=library)).absolute(), stated)


def recording_at(stated: str) -> Path:
    """As `file_at`. If it is not there, it may be where it was before a Save As."""
    folders = reversed(_came_from(bpy.context.scene)) if stated.startswith("//") else ()
    paths = [file_at(stated), *(_from(folder, stated) for folder in folders)]
    return next(filter(os.path.isfile, paths), paths[0])


@contextmanager
def paths_as_they_read() -> Iterator[None]:
    """For saving a copy that is to be opened in the place of the file."""
    _held.append(True)
    try:
        yield
    finally:
        _held.pop()


def _from(folder: Path, stated: str) -> Path:
    """A file from Windows has its separators."""
    return Path(os.path.normpath(folder / stated[2:].replace("\\", "/")))


def _stated(path: Path, folder: Path) -> str:
    try:
        return "//" + Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return str(path)


def _came_from(scene: Any) -> list[Path]:
    return [file_at(line) for line in scene.get(_CAME_FROM, "").splitlines()]


def _scenes() -> list[Any]:
    own = (scene for scene in bpy.data.scenes if not scene.library)
    return [scene for scene in own if settings_of(scene).format_version and not is_newer(scene)]


def _relative_settings() -> list[tuple[Any, str]]:
    """The owner and the name of each setting that has a path to read from."""
    newer = {obj for scene in bpy.data.scenes if is_newer(scene) for obj in scene.objects}
    objects = [o for o in bpy.data.objects if not (o.library or o.override_library or o in newer)]
    found = [(stream, "file") for obj in objects for stream in performer_settings(obj).streams]
    for scene in _scenes():
        talks = (talk for unit in story_settings(scene).scenes for talk in unit.conversations)
        found += [(line, "sound") for talk in talks for line in talk.lines]
        found.append((board_settings(scene), "camera_file"))
    return [(owner, name) for owner, name in found if getattr(owner, name).startswith("//")]


def _came_along(old: Path, new: Path) -> bool:
    """As when a whole project is copied, and then saved into with Remap Relative off."""
    isfile = os.path.isfile
    return isfile(new) and (not isfile(old) or filecmp.cmp(old, new, shallow=False))


def _list_folders(scene: Any, folders: list[Path], home: Path) -> None:
    lines = [_stated(folder, home) for folder in dict.fromkeys(folders) if folder != home]
    scene[_CAME_FROM] = "\n".join(lines)


@bpy.app.handlers.persistent
def _before_save(target: str, _scene: Any = None) -> None:
    old, new = Path(bpy.data.filepath).parent, Path(target).parent
    if _held or not (bpy.data.filepath and target) or old == new:
        return
    for owner, name in _relative_settings():
        stated = getattr(owner, name)
        if not _came_along(_from(old, stated), _from(new, stated)):
            set_until_exit(_way_back, owner, name, _stated(_from(old, stated), new))
    for scene in _scenes():
        if _CAME_FROM in scene:
            _way_back.callback(scene.__setitem__, _CAME_FROM, scene[_CAME_FROM])
        else:
            _way_back.callback(scene.pop, _CAME_FROM)
        _list_folders(scene, [*_came_from(scene), old], new)
    _left.append(old)
    _way_back.callback(_left.pop)


@bpy.app.handlers.persistent
def _after_save(target: str, _scene: Any = None) -> None:
    if Path(bpy.data.filepath) == Path(target):
        _way_back.pop_all()
    _way_back.close()


@bpy.app.handlers.persistent
def _after_undo(*_arguments: Any) -> None:
    """A step from before a Save As has the paths as they were then."""
    home = Path(bpy.data.filepath).parent
    for owner, name in _relative_settings() if _left else ():
        paths = [_from(folder, getattr(owner, name)) for folder in (home, *reversed(_left))]
        if (path := next(filter(os.path.isfile, paths), paths[0])) != paths[0]:
            setattr(owner, name, _stated(path, home))
    for scene in _scenes() if _left else ():
        _list_folders(scene, [*_came_from(scene), *_left], home)


@bpy.app.handlers.persistent
def _after_load(*_arguments: Any) -> None:
    _left.clear()


_HANDLERS = (
    ("save_pre", _before_save),
    ("save_post", _after_save),
    ("save_post_fail", _after_save),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_post", _after_load),
)


def attach() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)


def detach() -> None:
    _left.clear()
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
