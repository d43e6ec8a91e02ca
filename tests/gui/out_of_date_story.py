"""The panels say that a take is out of date, by themselves where the scene is quick to read."""

from time import monotonic

import bpy
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs import staleness_cache
from sets import box
from shoots import hall, walker


def story(window):
    scene = bpy.context.scene
    bpy.data.batch_remove(scene.objects)
    hall(8, 6)
    walker("Ana", (-3, 0), (3, 0))
    crate = box("Crate", (0, 1, 0), (1, 2, 1))
    crate.modifiers.new("Smooth", "SUBSURF")
    staleness_cache._QUICK = 60  # however busy the machine
    api.build_network()
    api.simulate(1)
    yield from window.maximise()
    yield from window.show_panels("film", "overlays", "simulate")
    yield from window.until(lambda: staleness_cache.is_compared(scene))
    assert not staleness_cache.stale_notice(scene)

    crate.location.y = 0
    # Only drawing the panel may set the comparison off.
    yield from window.until(lambda: "the set" in staleness_cache._verdict(scene).message)
    yield from window.screenshot("out-of-date")
    yield from window.find("The take is out")
    yield from window.settle(10)
    yield from window.until(lambda: staleness_cache.is_compared(scene))
    last, then = dict(staleness_cache._verdicts), monotonic()
    yield from window.until(lambda: monotonic() > then + 3)
    assert staleness_cache._verdicts == last, "neither it nor the ground overlay sets the other off"

    staleness_cache._QUICK = 0
    crate.location.y = 1.5
    yield from window.settle()
    yield from window.press("Up to Date")
    yield from window.until(lambda: not staleness_cache.stale_notice(scene))
