"""Keep paths that start with // leading to their files, through Save As and Append.

Blender remaps the paths of images and sounds, and not those in an add-on's settings. Those are
rewritten here. A screenplay or a take is not, so a scene also lists the folders that it came from.
"""

import filecmp
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ..base.lifetimes import OPEN_FILE
from ..base.properties import settings_of
from ..base.relative_paths import CAME_FROM, earlier_folders, path_from, paths_held
from ..base.restoring import set_until_exit
from ..base.versions import is_newer
from .feature import features

_way_back = ExitStack()  # from the save that is under way, in case it is only of a copy


OPEN_FILE.at_end(_way_back.close)
# The folders that the open file has been saved out of, since it was opened.
_left: list[Path] = OPEN_FILE.own([])


def _stated(path: Path, folder: Path) -> str:
    if not folder.is_absolute():  # the file has not been saved
        return str(path)
    try:
        return "//" + Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return str(path)


def _scenes() -> list[Any]:
    own = (scene for scene in bpy.data.scenes if not scene.library)
    return [scene for scene in own if settings_of(scene).format_version and not is_newer(scene)]


def _relative_settings() -> list[tuple[Any, str]]:
    """The owner and the name of each setting that has a path to read from."""
    newer = {obj for scene in bpy.data.scenes if is_newer(scene) for obj in scene.objects}
    objects = [o for o in bpy.data.objects if not (o.library or o.override_library or o in newer)]
    owners = (*objects, *_scenes())
    found = (pair for each in features() for owner in owners for pair in each.path_settings(owner))
    return [(owner, name) for owner, name in found if getattr(owner, name).startswith("//")]


def _came_along(old: Path, new: Path) -> bool:
    """As when a whole project is copied, and then saved into with Remap Relative off."""
    isfile = os.path.isfile
    return isfile(new) and (not isfile(old) or filecmp.cmp(old, new, shallow=False))


def _list_folders(scene: Any, folders: list[Path], home: Path) -> None:
    lines = [_stated(folder, home) for folder in dict.fromkeys(folders) if folder != home]
    scene[CAME_FROM] = "\n".join(lines)


def _before_save(target: str, _scene: Any = None) -> None:
    old, new = Path(bpy.data.filepath).parent, Path(target).parent
    if paths_held.value or not (bpy.data.filepath and target) or old == new:
        return
    for owner, name in _relative_settings():
        stated = getattr(owner, name)
        if not _came_along(path_from(old, stated), path_from(new, stated)):
            set_until_exit(_way_back, owner, name, _stated(path_from(old, stated), new))
    for scene in _scenes():
        if CAME_FROM in scene:
            _way_back.callback(scene.__setitem__, CAME_FROM, scene[CAME_FROM])
        else:
            _way_back.callback(scene.pop, CAME_FROM)
        _list_folders(scene, [*earlier_folders(scene), old], new)
    _left.append(old)
    _way_back.callback(_left.pop)


def _after_save(target: str, _scene: Any = None) -> None:
    if Path(bpy.data.filepath) == Path(target):
        _way_back.pop_all()
    _way_back.close()


def _after_undo(*_arguments: Any) -> None:
    """A step from before a Save As has the paths as they were then."""
    home = Path(bpy.data.filepath).parent
    for owner, name in _relative_settings() if _left else ():
        paths = [path_from(folder, getattr(owner, name)) for folder in (home, *reversed(_left))]
        if (path := next(filter(os.path.isfile, paths), paths[0])) != paths[0]:
            setattr(owner, name, _stated(path, home))
    for scene in _scenes() if _left else ():
        _list_folders(scene, [*earlier_folders(scene), *_left], home)


def _after_import(imported: Any, *_arguments: Any) -> None:
    """What is appended has paths from the folder of its own file."""
    home, kinds = Path(bpy.data.filepath).parent, (bpy.types.Object, bpy.types.Scene)
    for item in imported.import_items:
        block, library = item.id, item.source_library
        if not (block and library) or block.library or item.append_action == "REUSE_LOCAL":
            continue
        source = path_from(home, path) if (path := library.filepath)[:2] == "//" else Path(path)
        if isinstance(block, bpy.types.Text):  # A screenplay may name recordings.
            scene = bpy.context.scene
            if "{sound:" in block.as_string() and not scene.library:
                _list_folders(scene, [*earlier_folders(scene), source.parent], home)
        elif isinstance(block, kinds) and source.parent != home:
            _bring_over(block, source.parent, home)


def _bring_over(block: Any, source: Path, home: Path) -> None:
    if isinstance(block, bpy.types.Scene):
        if not settings_of(block).format_version or is_newer(block):
            return
        lines = block.get(CAME_FROM, "").splitlines()
        earlier = [path_from(source, line) if line[:2] == "//" else Path(line) for line in lines]
        _list_folders(block, [*earlier, source], home)
    for owner, name in (pair for each in features() for pair in each.path_settings(block)):
        if (stated := getattr(owner, name)).startswith("//"):
            old = path_from(source, stated)
            if not (home.is_absolute() and _came_along(old, path_from(home, stated))):
                setattr(owner, name, _stated(old, home))


HANDLERS = {
    "save_pre": _before_save,
    "save_post": _after_save,
    "save_post_fail": _after_save,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
}
if bpy.app.version >= (4, 3):
    HANDLERS["blend_import_post"] = _after_import
