"""Export through the file browser: cancelled once, and then to the end."""

import signal

import bpy
import sets
from footfalls import add_agents, take_for
from ivihumans import api
from ivihumans.operators.background import job_in_progress
from paces import walk

COMPILED = False  # It needs few kernels.


def export(window, label):
    windows = bpy.context.window_manager.windows
    yield from window.press(label, below="Export")
    yield from window.until(lambda: len(windows) > 1)
    yield from window.settle(10)
    yield from window.screenshot(f"browser_{label}")
    browser = windows[1]
    with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
        bpy.ops.file.execute()
    yield from window.until(lambda: job_in_progress("export"))


def story(window):
    sets.floor()
    agents = add_agents(2)
    bpy.context.scene.frame_end = 48
    api.bake(take_for(agents, [walk(2, 1.2, at=(0, n)) for n in range(2)]))
    bpy.ops.wm.save_as_mainfile(filepath=str(window.output / "la cour.blend"))
    yield from window.show_panels("bake", "export")
    yield from window.screenshot("panel")

    yield from export(window, "FBX")
    folder = (job := job_in_progress("export")).folder
    job._blender.process.send_signal(signal.SIGSTOP)  # Or it may end before the button is found.
    yield from window.press("Cancel")
    yield from window.until(lambda: not window.window.modal_operators)
    assert not folder.exists() and not list(window.output.glob("*.fbx"))

    yield from export(window, "glTF")
    job = job_in_progress("export")
    yield from window.until(lambda: job.fraction > 0.1)
    yield from window.screenshot("progress")
    yield from window.until(lambda: not window.window.modal_operators)
    yield from window.screenshot("done")
    assert (window.output / "la cour.glb").read_bytes().startswith(b"glTF")
    assert not bpy.data.is_dirty
