"""Add a cast from the panel, and drag one of it from the Asset Browser onto the floor."""

import bpy
import numpy as np
import sets
from cast_folder import atlas, dressed, write
from footfalls import take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.operators.background import job_in_progress
from ivihumans.operators.casts.reading import READING
from paces import walk

COMPILED = False  # It needs few kernels.


def story(window):
    folder, windows = window.output / "Staff", bpy.context.window_manager.windows
    rig = dressed(atlas(folder / "atlas.png"))
    write(folder / "Ana.blend")
    bpy.data.batch_remove([rig, *rig.children])
    (folder / "damaged.fbx").write_text("damaged")
    sets.floor()
    bpy.ops.ed.undo_push()
    yield from window.look((0, -9, 6), (0, 0, 0))
    yield from window.show_panels("agents", "casts")

    yield from window.press("Add Cast")
    yield from window.until(lambda: len(windows) > 1)
    yield from window.settle(10)
    browser = windows[1].screen.areas[0]
    browser.spaces.active.params.directory = bytes(folder) + b"/"
    yield from window.settle(5)
    with bpy.context.temp_override(window=windows[1], area=browser):
        bpy.ops.file.execute()
    yield from window.until(lambda: job_in_progress(READING))
    yield from window.until(lambda: job_in_progress(READING).stage != "Starting")
    yield from window.screenshot("progress")
    yield from window.until(lambda: not job_in_progress(READING))
    yield from window.screenshot("read")
    yield from window.press("damaged")
    yield from window.find("Left out.")
    yield from window.screenshot("left_out")

    yield from window.press("Show in Asset Browser")
    assets = next(area for area in window.window.screen.areas if area.ui_type == "ASSETS")
    yield from window.until(lambda: getattr(assets.spaces.active.params, "filter_search", ""))
    yield from window.settle(10)
    pixels = yield from window.pixels("browser")
    shelf = pixels[assets.y : assets.y + assets.height, assets.x : assets.x + assets.width]
    rows, columns = np.nonzero(shelf[..., 1] > shelf[..., ::2].max(axis=2) + 0.1)  # her green shirt
    start = np.array([assets.x + np.median(columns), assets.y + np.median(rows)])
    for x in (-2, 1):
        # A drag begins only with a move inside the picture.
        shares = np.array([0, 0.01, 0.03, 0.06, 0.5, 0.9, 0.99, 1])[:, None]
        way = start + shares * (window.pixel((x, 0, 0)) - start)
        yield from window.drag(way.round().astype(int).tolist())
    yield from window.screenshot("dropped")
    first, second = members(bpy.context.scene)
    assert np.allclose(
        [first.agent.position, second.agent.position], [(-2, 0, 0), (1, 0, 0)], atol=0.1
    )
    assert first.character == second.character == api.characters("Staff")[0].rig
    assert first.agent.id != second.agent.id and (first.varied, second.varied) == (False, True)

    api.bake(take_for(api.agents(), [walk(1, 1, at=(x, 0)) for x in (-2, 1)]))
    yield from window.show_panels("agents", "body")
    yield from window.screenshot("baked")
    yield from window.move((0, 3, 0))
    yield from window.key("Z", ctrl=True)
    assert len(api.agents()) == 1
    for _ in range(3):  # the first drop, choosing a row, and the cast
        yield from window.key("Z", ctrl=True)
    assert not api.casts() and "Ana" not in bpy.data.objects
