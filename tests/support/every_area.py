"""A small scene with authoring of every area, a take in which each director has a part, and a bake.

Its pictures and its sound are packed. Only the BVH file stays beside it.
"""

import warnings
import wave
from pathlib import Path

import bpy
import numpy as np
from captures import bvh_text
from humanoids import humanoid
from ivihumans import api
from sets import add_camera, box, floor

SECONDS = 4
SCREENPLAY = """\
Question: Who are you? | name
    Guide: Me.

Scene: Welcome
Guide: {wave} See [this|Vase].
Stay: 0
"""


def write_inputs(folder):
    """A board, a panorama, a recording and a capture. Returns their paths by suffix or name."""
    board = np.ones((160, 240, 3))
    board[10:150, 10:230], board[14:146, 14:226], board[10:90, 118:122] = 0, 1, 0
    board[70:84, 50:64], board[70:84, 180:194] = (0.14, 0.25, 0.69), (0.12, 0.5, 0.27)
    _write_picture(folder / "board.png", board)
    _write_picture(folder / "yard.png", np.indices((32, 64, 3)).sum(axis=0) / 100)
    with wave.open(str(folder / "hello.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(2400) / 5)).astype("<i2").tobytes())
    (folder / "wave.bvh").write_text(bvh_text(0.5, rate=10, RightArm=(40, 0, 0)))


def _write_picture(path, colours):
    image = bpy.data.images.new(path.name, colours.shape[1], colours.shape[0])
    image.pixels = np.dstack([colours, np.ones(colours.shape[:2])]).ravel()
    image.save(filepath=str(path))
    bpy.data.images.remove(image)


def _packed(blocks, name):
    block = blocks.load(f"//{name}")
    block.pack()
    return block


def make(path):
    """Fill the current scene, and save it. The inputs are written beside it."""
    path, scene = Path(path), bpy.context.scene
    write_inputs(path.parent)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    scene.frame_end = 24 * SECONDS
    scene.render.filepath = "//frames/"
    scene.render.resolution_x, scene.render.resolution_y = 64, 36
    add_camera((0, -9, 5))
    for area in (_pictures, _ground, _objects, _agents, _crowds, _story, _take, _bake):
        area()
    scene.ivihumans_render.quality, scene.ivihumans_net.port = "DRAFT", 0
    bpy.ops.wm.save_mainfile(compress=True)
    return path


def add_tennis_scene():
    """A court is large, so it has a scene of its own. That becomes the current one."""
    scene = bpy.context.window.scene = bpy.data.scenes.new("Tennis")
    scene.render.filepath = "//frames/"
    api.add_tennis(seed=3)
    api.set_tennis(games=2, first_skill=0.5)
    api.simulate(SECONDS)


def _pictures():
    api.import_board(_packed(bpy.data.images, "board.png"), length=6, people=1, resolution=160)
    bpy.context.scene.ivihumans_sketch.floor.location = (0, 8, 0)
    api.set_board(live=True)
    camera = bpy.context.scene.camera
    yard = api.add_panorama("Yard", _packed(bpy.data.images, "yard.png"), location=(40, 0, 0))
    api.mark_panorama(yard, "Clock", (30, 12), foot=(30, 22))
    api.mark_panorama(yard, "Pillar", [(10, 8), (13, 8), (13, 22), (10, 22)])
    api.paint(api.panorama_floor(yard, [(30, 26), (34, 26)]), radius=0.8)
    bpy.context.scene.camera = camera


def _ground():
    api.set_walkable(floor(10, 8))
    api.paint([(-4, -3, 0), (-3, -3, 0)], 0.4, "AVOID", cost=3)
    api.paint([(3, -3.5, 0)], 0.3, "BLOCK")
    api.set_routing(wall_distance=0.1)
    api.add_key_location("Gate", (4.5, 0, 0), exit=True)
    api.add_key_location("Corner", (-4, 3, 0), facing=1, duration=2, candidates=[(-3.5, 3, 0)])
    api.add_link("Belt", (-2, 3.5, 0), (2, 3.5, 0))


def _objects():
    api.add_property_set("heat")
    api.tag(box("Vase", (1.8, 1.8, 0), (2.2, 2.2, 1.2)), smell="roses", heat=0.5)
    api.make_smart([box("Chair", (-2.2, -2.2, 0), (-1.8, -1.8, 0.45))], "CHAIR")
    cup = box("Cup", (-0.55, -2.05, 0.9), (-0.45, -1.95, 1))
    bpy.context.view_layer.update()
    api.set_action(cup, "Take", kind="PICK_UP", duration=0.5, slots=[(-1.1, -2, 0, 0)])
    api.set_state(cup, hot=1)
    api.set_footing(cup, "PASSABLE")
    api.set_footing(box("Crate", (-4.5, 0, 0), (-4, 0.5, 0.5)), "BARRIER")


def _agents():
    api.add_profile("Snake", senses=["SMELL"], capacity=2)
    api.add_need("Snake", "hunger", start=(10, 20))
    api.add_goal("Snake", ("hunger", "<=", 90))
    api.add_reaction("Snake", "WATCH", event="DROPPED", seconds=2)
    ana = api.add_agent("Ana", (-3, 1, 0), route=["Corner", "Gate"], height=1.6, rig=humanoid())
    api.set_look(ana, top="SUIT")
    api.add_cue(ana, "NOD", 1.0)
    api.add_line(ana, "Hello.", 2.0, sound=_packed(bpy.data.sounds, "hello.wav"))
    api.add_stream(ana, "//wave.bvh", frame=2, parts=["right_arm"])
    api.set_collider(ana, "NONE")
    ben = api.add_agent("Ben", (-1.2, -2, 0), rig=_character())
    api.set_profile(ben, "Snake")
    api.add_step(ben, "USE", bpy.data.objects["Cup"])
    api.set_rig(api.add_avatar("Guest", (0, -3, 0)), _character())


def _character():
    """It plays everybody, as each built-in human would add a megabyte to the file."""
    return bpy.data.objects["Character"]


def _crowds():
    fans = api.populate("Fans", (3, -1.5, 0), count=2, route=["Gate"], senses=False)
    api.add_to_mix(fans, name="Staff", look={"top": "SUIT"})
    api.add_entrance("Station", (2.5, 0, 0), rate=30, duration=2, route=["Gate"], senses=False)
    for obj in bpy.data.objects:
        if obj.ivihumans.kind == "CROWD":
            api.set_rig(obj, _character())


def _story():
    guide = api.add_agent("Guide", (1, 1, 0), rig=_character())
    api.set_voice(guide, "SILENT")
    api.set_aids(guide, kind="CANE")
    api.set_front(bpy.data.objects["Vase"], "-Y")
    api.set_screenplay(SCREENPLAY)
    api.story_to_panels()
    api.set_story(camera="CUT")
    api.ask("Who are you?", frame=80)


def _take():
    with api.start_run() as run:
        run.advance(1)
        bpy.data.objects["Crate"].location.y += 0.3
        api.show_expression(bpy.data.objects["Ana"], ":)", seconds=1)
        run.advance(SECONDS)
    api.keep_take("First")
    api.lock_agent(bpy.data.objects["Ben"])


def _bake():
    settings = bpy.context.scene.ivihumans_instances
    settings.variety, settings.most_rigs = 1, 0
    with warnings.catch_warnings(action="ignore"):
        api.bake()
    api.move_member("Fans.0001", (0.1, 0, 0))
