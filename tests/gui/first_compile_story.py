"""Buttons pressed while the kernels compile for the first time."""

import sys

import bpy
import ivihumans
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline import compiling
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.ivihumans_addon.core.compiling.specimens import specimen_calls
from ivihumans.ivihumans_addon.core.kernels import cache_in
from sets import floor

COMPILED = False
ops = bpy.ops.ivihumans


def story(window):
    cache_in(window.output / "kernels of Zoë")
    floor(8, 8)
    api.add_key_location("Door", (3, 0, 0))
    api.add_agent("Ana", (-3, 0, 0), route=["Door"])

    yield from window.call(ops.detect_ground)
    workers = compiling._state.running._workers
    yield from window.move((0, 0, 0))
    yield from window.key("ESC")
    yield from window.settle()
    assert not bpy.context.window_manager.windows[0].modal_operators
    ivihumans.unregister()
    assert all(worker.returncode is not None for worker in workers)
    ivihumans.register()

    yield from window.open_tab()
    yield from window.call(ops.detect_ground)
    yield from window.call(ops.simulate, seconds=1)
    ground, shares = bpy.context.scene.ivihumans.ground, set()
    while progress := compiling.compile_progress():
        assert not ground.detect and "numba" not in sys.modules
        if progress[1] > 0.3 > max(shares, default=0):
            yield from window.screenshot("compiling")
        shares.add(progress[1])
        yield
    assert len(shares) > 10 and not compiling.compile_failure()
    yield from window.until(lambda: api.stored_take() and not live_run())
    assert ground.detect and api.stored_take().seconds < 1.1
    used = [call.func.dispatcher.stats for call in specimen_calls()]
    assert sum(bool(each.cache_hits) for each in used) > 30
    assert not any(each.cache_misses for each in used)
