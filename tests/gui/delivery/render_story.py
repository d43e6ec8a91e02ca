"""Load a demo beside the author's work, then cancel one movie and finish another."""

import bpy
from ivihumans import api
from ivihumans.operators.background import job_in_progress


def movie_in_progress():
    return job_in_progress("render")


def story(window):
    mine = bpy.context.scene
    with window.context():
        bpy.ops.mesh.primitive_monkey_add()
        bpy.ops.object.camera_add(location=(0, -5, 0), rotation=(1.57, 0, 0))
    mine.camera = bpy.data.objects["Camera"]
    yield from window.open_tab()
    yield from window.call(bpy.ops.ivihumans.load_demo, name="diner")
    assert set(mine.objects.keys()) == {"Suzanne", "Camera"}
    assert "Jukebox" in window.window.scene.objects
    assert window.area.spaces.active.region_3d.view_perspective == "CAMERA"
    scene = window.window.scene = mine
    sidebar = window.region("UI")
    yield from window.move((sidebar.x + 8, sidebar.y + 300))
    for _ in range(3):
        yield from window.key("PAGE_DOWN")

    folder = window.output / "films à voir"
    movie = folder / "film.mp4"
    scene.ivihumans_render.filepath = str(movie)
    scene.frame_end = 2000
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 10
    assert (yield from window.call(bpy.ops.ivihumans.render_movie)) == {"RUNNING_MODAL"}
    yield from window.until(lambda: movie_in_progress().fraction >= 2 / 2000)
    assert not bpy.ops.ivihumans.render_movie.poll()
    yield from window.move((600, 500))
    yield from window.key("RIGHT_ARROW")
    assert scene.frame_current == 2, "the window should stay live"
    yield from window.screenshot("rendering")
    yield from window.key("ESC")
    assert movie_in_progress() is None and list(folder.iterdir()) == []

    scene.frame_end = 3
    assert bpy.data.is_dirty
    with window.context():
        unbaked = api.add_agent("Ana", (0, 0, 0))
    yield from window.call(bpy.ops.ivihumans.render_movie)
    assert movie_in_progress() is None, "it should ask first"
    yield from window.screenshot("asked")
    yield from window.key("RET")
    assert movie_in_progress()
    yield from window.until(lambda: movie_in_progress() is None)
    bpy.data.objects.remove(unbaked)
    assert list(folder.iterdir()) == [movie]
    assert scene.render.engine == "CYCLES"
    assert bpy.data.is_dirty and not bpy.data.filepath, "the author's work is still unsaved"
    yield from window.screenshot("rendered")

    scene.frame_end, scene.cycles.samples = 12, 8
    scene.ivihumans_render.filepath = str(resumed := folder / "resumed.mp4")
    yield from window.call(bpy.ops.ivihumans.render_movie)
    yield from window.until(lambda: movie_in_progress().fraction > 0)
    bpy.ops.wm.read_homefile(use_empty=True)
    yield from window.settle()
    assert movie_in_progress() is None and not resumed.exists()
    bpy.context.scene.ivihumans_render.filepath = str(resumed)
    yield from window.show_panels("bake", "render")
    yield from window.press("Resume")
    yield from window.until(lambda: movie_in_progress() is None, seconds=400)
    assert sorted(folder.iterdir()) == [movie, resumed]
