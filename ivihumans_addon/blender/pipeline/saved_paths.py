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

from ..base.lifetimes import OPEN_FILE, Slot
from ..base.properties import settings_of
from ..base.relative_paths import CAME_FROM, earlier_folders, path_from, paths_held
from ..base.restoring import set_until_exit
from ..base.versions import is_newer
from .feature import features

_way_back = ExitStack()  # from the save that is under way, in case it is only of a copy


OPEN_FILE.at_end(_way_back.close)
# The folders that the open file has been saved out of, since it was opened.
_left: list[Path] = OPEN_FILE.own([])
# For Blender 4.2: the newest library that has been looked at, and the datablocks counted then.
_newest, _counted = OPEN_FILE.own(Slot(0)), OPEN_FILE.own(Slot[Any](None))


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
    home, _counted.value = Path(bpy.data.filepath).parent, None
    for owner, name in _relative_settings() if _left else ():
        paths = [path_from(folder, getattr(owner, name)) for folder in (home, *reversed(_left))]
        if (path := next(filter(os.path.isfile, paths), paths[0])) != paths[0]:
            setattr(owner, name, _stated(path, home))
    for scene in _scenes() if _left else ():
        _list_folders(scene, [*earlier_folders(scene), *_left], home)


def _after_import(imported: Any, *_arguments: Any) -> None:
    """What is appended has paths from the folder of its own file."""
    for item in imported.import_items:
        if item.id and item.source_library and item.append_action != "REUSE_LOCAL":
            _bring_over(item.id, item.source_library)


def _find_appended(*_arguments: Any) -> None:
    """Blender 4.2 does not tell of an append, but lists its file as a library from then on.

    Datablocks are numbered as they come into being, so those of a new library follow it.
    """
    data = bpy.data
    kinds = (data.objects, data.scenes, data.texts)
    if not data.libraries or _counted.value == (counts := [*map(len, (data.libraries, *kinds))]):
        return
    blocks, _counted.value = [block for kind in kinds for block in kind], counts
    libraries = sorted(data.libraries, key=lambda each: -each.session_uid)
    for library in libraries:
        is_new = library.session_uid > _newest.value and not library.users_id
        for block in blocks:
            if block.session_uid > library.session_uid:
                _bring_over(block, library, surely=is_new)
        blocks = [each for each in blocks if not is_new or each.session_uid < library.session_uid]
    _newest.value = libraries[0].session_uid


def _bring_over(block: Any, library: Any, surely: bool = True) -> None:
    """Unless it `surely` came from there, only a path that leads to nothing is tried there."""
    home, path = Path(bpy.data.filepath).parent, library.filepath
    source = (path_from(home, path) if path[:2] == "//" else Path(path)).parent
    if block.library or block.override_library or source == home:
        return
    if isinstance(block, bpy.types.Text):  # A screenplay may name recordings.
        scene = bpy.context.scene
        if "{sound:" in block.as_string() and not scene.library:
            _list_folders(scene, [*earlier_folders(scene), source], home)
    elif isinstance(block, bpy.types.Scene):
        if not settings_of(block).format_version or is_newer(block):
            return
        lines, base = block.get(CAME_FROM, "").splitlines(), source if surely else home
        earlier = [path_from(base, line) if line[:2] == "//" else Path(line) for line in lines]
        _list_folders(block, [*earlier, source], home)
    if isinstance(block, bpy.types.Object | bpy.types.Scene):
        for owner, name in (pair for each in features() for pair in each.path_settings(block)):
            if (stated := getattr(owner, name)).startswith("//"):
                old, new = path_from(source, stated), path_from(home, stated)
                is_there = surely or [*map(os.path.isfile, (old, new))] == [True, False]
                if is_there and not (home.is_absolute() and _came_along(old, new)):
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
else:
    HANDLERS["depsgraph_update_post"] = _find_appended
