"""Disabling in mid-work; files that are live, damaged or newer; and the walk's controls."""

import os
import socket
from pathlib import Path

import bpy
import ivihumans
from auditing import audited, switch_on_all_that_is_live
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.net.hosting import current_hosting
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from random_walk import begin, file_moves

ops = bpy.ops.ivihumans


def story(window):
    walk = yield from begin(window)
    for part in (disabling, opening, messages):
        yield from part(walk, window)
        assert not walk.faults, walk.report()
        yield from file_moves.start_afresh(walk)
    yield from controls(walk)


def children():
    return Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()


def disabling(walk, window):
    yield from window.move(file_moves.middle(walk))
    yield from window.call(ops.use_brush)
    for name in ("add_agent", "paint_ground", "simulate", "bake", "render_movie", "host_world"):
        with window.context():
            getattr(ops, name)("INVOKE_DEFAULT", True)
        assert walk.running() == ["simulate" if name == "host_world" else name]
        assert bool(children()) == (name == "render_movie")
        port = current_hosting() and int(current_hosting().server.address.rsplit(":", 1)[1])
        yield from file_moves.disable(walk)
        assert not (children() or live_run())
        assert "IViHumans Wings" not in bpy.data.collections
        assert not bpy.data.collections["IViHumans Bake"].hide_viewport
    listening = Path("/proc/self/net/tcp").read_text()
    assert port and f"0100007F:{port:04X} 00000000:0000 0A" not in listening


def opening(walk, window):
    switch_on_all_that_is_live(walk.scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(walk.folder / "live.blend"))
    with audited() as events:
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath, load_ui=False, use_scripts=True)
        for frame, name in enumerate(("Ana", "Ben", "Guide", "Guest", "Fans", "Cup", "Yard")):
            file_moves.select(walk, bpy.data.objects[name])
            walk.scene.frame_set(1 + 12 * frame)
            yield from walk.watch.read_sidebar(window)
            assert len(walk.watch.buttons) > 20
        assert not events and "IVIHUMANS_BAIT" not in os.environ
        socket.socket().close()
    assert events, "the hooks hear in the window too"


def messages(walk, window):
    settings = walk.scene.ivihumans
    holder = settings.takes[0].holder
    settings.takes[0].holder = holder.copy()
    settings.takes[0].holder["data"] = settings.takes[0].holder.pop("data")[:5000]
    file_moves.select(walk, bpy.data.objects["Ana"])
    window.area.tag_redraw()
    yield from walk.watch.read_sidebar(window)
    assert "The take is damaged" in walk.watch.text and "simulate" in walk.watch.buttons
    settings.format_version = 2
    with walk.unchanged("Showing a newer scene"):
        file_moves.select(walk, bpy.data.objects["Chair"])
        window.area.tag_redraw()
        yield from walk.watch.read_sidebar(window)
        yield from window.screenshot("newer")
    assert "newer IViHumans" in walk.watch.text and not walk.watch.buttons


def controls(walk):
    """Each of these faults is put in, and the walk must notice."""

    @bpy.app.handlers.persistent
    def lose(*_arguments):
        bpy.data.objects["Ana"].ivihumans.agent.route.remove(0)

    for handlers, move in (("load_post", file_moves.reopen), ("undo_post", file_moves.undo)):
        for _ in range(3):
            walk.push_undo()
        getattr(bpy.app.handlers, handlers).append(lose)
        yield from move(walk)
        getattr(bpy.app.handlers, handlers).remove(lose)
        assert "route[1]" in walk.faults[0], handlers
        walk.faults.clear()
        yield from file_moves.start_afresh(walk)
    register = ivihumans.register
    ivihumans.register = lambda: (register(), lose())
    yield from file_moves.disable(walk)
    ivihumans.register = register
    assert "route[1]" in walk.faults.pop()
    yield from file_moves.start_afresh(walk)

    def change_unasked(_walk):
        api.tag(bpy.data.objects["Floor"])
        yield

    yield from walk.step(1, change_unasked)
    assert "no undo step" in walk.faults.pop() and not walk.faults
