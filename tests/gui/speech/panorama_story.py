from pathlib import Path

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import write_wav
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio

HEIGHT = 1.25


def type_name(window, name):
    yield from window.settle()
    for letter in name:
        window.event(letter.upper(), "PRESS", unicode=letter)
        window.event(letter.upper(), "RELEASE")
    yield from window.key("RET")
    yield from window.settle()


def story(window):
    operators = bpy.ops.ivihumans
    pictures = Path(bpy.utils.system_resource("DATAFILES", path="studiolights/world"))
    yield from window.maximise()
    with window.context():
        path = str(pictures / "courtyard.exr")
        operators.add_panorama("EXEC_DEFAULT", True, filepath=path, camera_height=HEIGHT)
    yield from window.settle()
    view = window.area.spaces.active.region_3d
    assert np.allclose(view.view_matrix.inverted().translation, (0, 0, HEIGHT), atol=0.02)
    # The garage is orange.
    red, _, blue = (yield from window.pixels())[window.pixel((10, -0.3, 2.45))[::-1]]
    assert red > 1.3 * blue

    with window.context():
        operators.use_brush(kind="WALK")
    bpy.context.scene.ivihumans.brush.radius = 0.7
    yield from window.drag([(2.5, 1.2, 0), (4, 1, 0), (4.5, -0.5, 0), (2.5, -0.7, 0)])
    yield from window.call(operators.build_network)
    assert api.find_path((2.5, 1.2, 0), (2.5, -0.7, 0)) is not None
    assert api.find_path((2.5, 1.2, 0), (8, 0, 0)) is None

    yield from window.call(operators.name_panorama_object)
    yield from window.click((6, -3, 1.5))
    yield from window.key("ESC")
    assert "Object" not in bpy.data.objects
    yield from window.call(operators.name_panorama_object)
    yield from window.click((5, -2, 1.5))
    yield from window.click((5, -2, 0))
    yield from type_name(window, "lamp")
    assert np.allclose(bpy.data.objects["lamp"].location, (5, -2, 1.5), atol=0.1)

    # Looking round leaves the eye where it is.
    yield from window.call(operators.outline_panorama_object)
    yield from window.drag([(700, 500), (720, 500), (760, 500)], "MIDDLEMOUSE")
    lens = window.area.spaces.active.lens
    for pixels, zoom in ((-40, 1.2), (40, 1.0)):
        yield from window.swipe("TRACKPADZOOM", pixels, 0)
        assert abs(window.area.spaces.active.lens / lens - zoom) < 0.02
    assert np.allclose(view.view_matrix.inverted().translation, (0, 0, HEIGHT), atol=0.02)
    corners = [(3, -1.2, 0), (3, -1.2, 1), (3, -1.6, 1), (3, -1.6, 0)]
    for corner in [*corners, (3, -2, 2)]:
        yield from window.click(corner)
    yield from window.key("BACK_SPACE")
    yield from window.click(corners[0])
    yield from type_name(window, "box")
    assert np.allclose(bpy.data.objects["box"].location, (3, -1.4, 0.5), atol=0.1)
    yield from window.call(operators.remove_panorama_object)
    assert "box" not in bpy.data.objects
    with window.context():
        bpy.ops.ed.undo()
    yield from window.settle()
    assert "box" in bpy.data.objects

    yield from window.call(operators.pick_panorama_sun)
    yield from window.click((4, -2, HEIGHT + 2))
    settings = bpy.data.objects["Courtyard"].ivihumans_panorama
    angles = settings.sun_azimuth, settings.sun_elevation
    assert settings.sun > 0 and np.allclose(angles, np.arctan([-0.5, 0.447]), atol=0.02)
    yield from window.call(operators.aim_panorama_camera)
    turn = bpy.context.scene.camera.matrix_world.to_quaternion()
    assert abs(turn.dot(view.view_rotation)) > 0.999

    yield from window.call(operators.add_to_tour)
    yield from window.click((3, 1, 0))
    (stop,) = bpy.context.scene.ivihumans_story.scenes
    assert stop.cut and stop.camera == bpy.context.scene.camera
    assert np.allclose(stop.location.location, (3, 1, 0), atol=0.1)

    agent = api.add_agent("Ada", (3, 1, 0))
    bpy.context.view_layer.objects.active = agent
    for _ in range(2):
        yield from window.call(operators.add_line)
    yield from window.call(operators.remove_row, rows="LINES")
    (line,) = agent.ivihumans_speech.lines
    line.text = "Welcome! :)"
    write_wav(recording := window.output / "line.wav", Audio(np.zeros((8000, 1)), 8000))
    with window.context():
        operators.open_recording(filepath=str(recording))
        assert line.sound.name == "line.wav" and operators.hear_voice() == {"FINISHED"}
    panorama = ("ground", "panoramas", "panorama_picture", "panorama_light")
    yield from window.show_panels(*panorama, "agents", "acting", "speech")
    bpy.context.preferences.view.ui_scale = 0.8
    yield from window.screenshot("panels")
