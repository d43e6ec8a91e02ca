"""The job that reads a cast's folder. Nothing in the file changes until all of it is read."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.background import BackgroundJob
from ...base.changes import note_layout_change
from ...base.properties.rows import unused_name
from ...base.versions import claim
from . import worker
from .folders import contents_of, is_current
from .keeping import drop_entry, take_in
from .settings import cast_settings


def full_path(folder: str) -> Path:
    if not folder.strip():
        raise AuthoringError("Choose the folder that has the characters.")
    if folder.startswith("//") and not bpy.data.filepath:
        raise AuthoringError(
            f"The path '{folder}' starts from the .blend file: save it, or give a full path."
        )
    return Path(bpy.path.abspath(folder)).expanduser().resolve()


class Reading(BackgroundJob):
    """Into the scene's cast of this name, or a new one. Unchanged files are not read again."""

    def __init__(self, scene: Any, name: str, folder: str, largest_texture: int) -> None:
        claim(scene)
        root = full_path(folder)
        self._contents = contents_of(root)
        itself = Path(bpy.data.filepath).resolve()
        self._models = [file for file in self._contents.models if root / file != itself]
        if not self._models:
            raise AuthoringError(f"'{root}' has no FBX, glTF, VRM or .blend file. Choose another.")
        super().__init__()
        self._scene, self._name = scene.session_uid, name
        self._settings = {"folder": folder, "largest_texture": largest_texture}
        by_file, cast = defaultdict(list), cast_settings(scene).casts.get(name)
        for entry in cast.entries if cast else ():
            by_file[entry.file].append(entry)
        self._unchanged = {
            file
            for file in by_file.keys() & set(self._models)
            if all(_holds(entry, root, largest_texture) for entry in by_file[file])
        }
        # Of two files of one person the larger is kept, as it may have the face's shapes.
        files = [file for file in self._models if file not in self._unchanged]
        files.sort(key=lambda file: -(root / file).stat().st_size if (root / file).exists() else 0)
        self._order = {
            "folder": str(root),
            "files": files,
            "images": self._contents.images,
            "largest_texture": largest_texture,
            "known": {e.likeness: file for file in self._unchanged for e in by_file[file]},
        }
        self._begun = 0
        self.start(worker.__name__, self._order)

    def resume(self) -> bool:
        before, self._begun = self._begun, len(list(self.folder.glob("[0-9]*.json")))
        if self._begun > before:
            self.start(worker.__name__, self._order)
        return self._begun > before

    def finish(self) -> str:
        scene = next((each for each in bpy.data.scenes if each.session_uid == self._scene), None)
        if scene is None:
            raise AuthoringError("The scene was deleted while its cast was being read.")
        cast = self._cast(scene)
        stale = {e.name: e.file for e in cast.entries if e.file not in self._unchanged}
        for number, file in enumerate(self._order["files"]):
            for index, found in enumerate(worker.findings_in(self.folder / f"{number}.json")):
                entry = self._entry(cast, stale, file, found.name)
                if entry.armature and not (found.likeness or found.stamp):
                    # A file that is half copied, or locked, costs nobody their place.
                    entry.note, entry.stamp = f"{found.note} It stays as it was last read.", ""
                    continue
                entry.note, entry.stamp, entry.likeness = found.note, found.stamp, found.likeness
                if found.likeness:
                    take_in(scene, cast, entry, self.folder / f"{number}-{index}", found.bones)
                else:
                    drop_entry(cast, entry)
        read = {Path(file).with_suffix("") for file in self._models}
        for file in (f for f in self._contents.unread if Path(f).with_suffix("") not in read):
            entry = self._entry(cast, stale, file, Path(file).stem)
            packed = Path(file).suffix.lower() in (".zip", ".rar", ".7z")
            entry.note = "Unpack it first." if packed else "Export it as FBX or glTF, with its rig."
        for name in stale:
            drop_entry(cast, cast.entries[name])
            cast.entries.remove(cast.entries.find(name))
        for place, name in enumerate([e.name for e in sorted(cast.entries, key=_place)]):
            cast.entries.move(cast.entries.find(name), place)
        cast.active_entry = min(cast.active_entry, len(cast.entries) - 1)
        note_layout_change()
        count = sum(bool(entry.armature) for entry in cast.entries)
        outcome = f"Cast '{cast.name}' has {count} character{'s' * (count != 1)}"
        return outcome + (f"; {out} left out" if (out := len(cast.entries) - count) else "")

    def _cast(self, scene: Any) -> Any:
        settings = cast_settings(scene)
        if not (cast := settings.casts.get(self._name)):
            cast, self._unchanged = settings.casts.add(), set()
        if not cast.collection:
            cast.collection = bpy.data.collections.new(self._name)
        cast.name, settings.active_cast = self._name, settings.casts[:].index(cast)
        for name, value in self._settings.items():
            setattr(cast, name, value)
        return cast

    def _entry(self, cast: Any, stale: dict[str, str], file: str, name: str) -> Any:
        """The one that this was at the last reading, even in another subfolder, or a new one."""
        named = [each for each in stale if each == name or each.startswith(f"{name} ")]
        moved = [each for each in named if each == name and stale[each] not in self._models]
        if last := [each for each in named if stale[each] == file] or moved:
            entry = cast.entries[min(last, key=len)]
            del stale[entry.name]
        else:
            name = unused_name(name, cast.entries.keys())
            entry = cast.entries.add()
            entry.name = name
        entry.file = file
        return entry


def _holds(entry: Any, root: Path, largest_texture: int) -> bool:
    deleted = entry.likeness and not (entry.armature and entry.asset)
    return not deleted and is_current(entry.stamp, root, largest_texture)


def _place(entry: Any) -> tuple[bool, str]:
    return not entry.armature, entry.name.casefold()
