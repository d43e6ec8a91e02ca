"""Find the folders of an agent's motion library, and have their captures analysed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from .....core.motion.matching.analysis import Analysis
from .....core.motion.matching.folders import (
    IMPORTED,
    Cache,
    Report,
    analyse_file,
    capture_files,
)
from .....core.motion.matching.library import Library
from .....core.packs.motions import MOTIONS
from .....core.problems import AuthoringError
from ....base.background import BackgroundJob
from ....base.packs import installed_folders
from ....base.relative_paths import file_at
from ....base.user_folder import user_folder
from ...rigs.settings import bake_settings
from . import worker


def motion_cache() -> Cache:
    return Cache(user_folder("motion analyses"))


def deciding(scene: bpy.types.Scene, agent: Any) -> Any:
    """The settings that choose the agent's library: its own, or else the scene's."""
    own = agent and bake_settings(agent)
    return own if own and own.library != "EVERYONE" else bake_settings(scene)


def folders_of(settings: Any) -> tuple[Path, ...]:
    """None for the generated motion."""
    if settings.library == "PACKS":
        if not (folders := tuple(installed_folders(MOTIONS.name))):
            raise AuthoringError(
                "The Motion Library is set to Packs, and none is installed. Press Get Motions, "
                "under Agents > Body > Motion Library."
            )
        return folders
    if settings.library != "FOLDER":
        return ()
    if not settings.library_folder:
        raise AuthoringError("The Motion Library has no folder. Choose one, or Generated.")
    return (Path(os.path.normpath(file_at(settings.library_folder, settings.id_data))),)


def analyses_in(folders: Sequence[Path]) -> list[Analysis]:
    """Files that are new or changed are analysed first."""
    files, cache = capture_files(folders), motion_cache()
    known = {file.path: cache.get(file.path) for file in files}
    if new := [p for p, found in known.items() if found is None and p.suffix.lower() in IMPORTED]:
        _Analysing(new).wait()
    analyses = []
    for path, name in files:
        if (found := known[path] or cache.get(path)) is None:
            found = analyse_file(path)
            with suppress(AuthoringError):  # A cache that cannot be written only costs time.
                cache.put(path, found)
        analyses += [replace(each, name=name + each.name) for each in found]
    return analyses


def checked(folders: Sequence[Path], library: Library) -> Report:
    """The report on the folders' own library, which the panel then shows."""
    report = Report.of(library)
    with suppress(AuthoringError):
        motion_cache().put_report(folders, report)
    if not report.used:
        why = "".join(f" '{name}': {fault}" for name, fault in list(report.left_out.items())[:1])
        raise AuthoringError(
            f"'{folders[0]}' has no motion that can be used."
            + (why or " Put BVH, FBX, glTF or .blend files in it.")
        )
    return report


class _Analysing(BackgroundJob):
    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self._paths = paths
        places = {"cache": str(motion_cache().folder), "home": str(self.folder)}
        self._order = places | {"files": list(map(str, paths))}
        self.start(worker.__name__, self._order)

    def resume(self) -> bool:
        if not (note := self.folder / worker.READING).exists():
            return False
        fault = Analysis.refused("", "Blender crashed on reading it.")
        motion_cache().put(self._paths[int(note.read_bytes())], [fault])
        note.unlink()
        self.start(worker.__name__, self._order)
        return True

    def finish(self) -> str:
        return ""


class Analysing(_Analysing):
    """Of all the files in these folders, for a button."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        super().__init__([file.path for file in capture_files(folders)])

    def finish(self) -> str:
        report = checked(self._folders, Library([], analyses_in(self._folders)))
        return f"Captures used: {report.used}. Left out: {len(report.left_out)}"
