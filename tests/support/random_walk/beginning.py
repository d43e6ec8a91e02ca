"""The window and the file with which a walk begins."""

import shutil

import bpy
import every_area

from . import file_moves
from .walk import Walk


def _simplify(window):
    """The window is drawn by the processor."""
    space = window.area.spaces.active
    space.show_region_toolbar = space.show_region_header = space.show_gizmo_navigate = False
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    for area in window.window.screen.areas:
        area.type = "VIEW_3D" if area.type == "VIEW_3D" else "TEXT_EDITOR"
    yield from window.settle()


def begin(window):
    folder = window.output / "files"
    for earlier in (folder, window.output / "profile" / "datafiles"):  # its unfinished takes
        shutil.rmtree(earlier, ignore_errors=True)
    folder.mkdir()
    bpy.context.preferences.filepaths.file_preview_type = "NONE"
    yield from _simplify(window)
    with window.context():
        start = every_area.make(folder / "start.blend")
    for obj in bpy.data.objects:
        if obj.type == "MESH" and len(obj.data.vertices) > 5000:
            obj.display_type = "BOUNDS"
    walk = Walk(window, start)
    file_moves.note_library(walk)
    walk.push_undo()
    bpy.ops.wm.save_mainfile(compress=False)
    shutil.copy(start, folder / "library.blend")
    yield from window.open_tab()
    yield from file_moves.start_afresh(walk)
    return walk
