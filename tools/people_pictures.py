"""Render the manual's pictures of realistic people, in Cycles. It needs MakeHuman's packs.

python tools/people_pictures.py [cast] [face] [lobby] [--scale 0.5] [--samples 8] [--folder DIR]
"""

# The checker knows the package only by its relative imports.
# pyright: reportMissingImports=false

import argparse
import math
from pathlib import Path
from typing import Any

import bpy
import ivihumans
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.used_files import BLENDERS_DATA
from ivihumans.ivihumans_addon.demos.modelling import Finish, Model
from mathutils import Vector

IMAGES = Path(__file__).parent.parent / "docs" / "images"
PANORAMAS = BLENDERS_DATA / "studiolights" / "world"
TOWARDS_CAMERA = -math.pi / 2

PLASTER, STEEL = Finish("Plaster", 0xCFCBC3, 0.8), Finish("Steel", 0x2A2B2D, 0.4)
STONES = [Finish(f"Stone {n}", c, 0.22) for n, c in enumerate((0x96928A, 0x8F8B83, 0x9B978F))]
OAKS = [Finish(f"Oak {n}", c, 0.5) for n, c in enumerate((0xA37C52, 0x97704A, 0xAD875C))]


def light(scene: Any, panorama: str, turn: float, strength: float) -> None:
    world: Any = bpy.data.worlds.new("Sky")
    scene.world, world.use_nodes = world, True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    place, mapping, sky = (
        nodes.new(f"ShaderNode{n}") for n in ("TexCoord", "Mapping", "TexEnvironment")
    )
    sky.image = bpy.data.images.load(str(PANORAMAS / f"{panorama}.exr"))
    mapping.inputs["Rotation"].default_value[2] = math.radians(turn)
    links.new(place.outputs[0], mapping.inputs[0])
    links.new(mapping.outputs[0], sky.inputs[0])
    links.new(sky.outputs[0], nodes["Background"].inputs["Color"])
    nodes["Background"].inputs["Strength"].default_value = strength


def aim(scene: Any, place: Any, target: Any, lens: float) -> Any:
    camera: Any = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera = camera
    scene.collection.objects.link(camera)
    camera.location, camera.data.lens = place, lens
    camera.rotation_euler = (Vector(target) - Vector(place)).to_track_quat("-Z", "Y").to_euler()
    return camera.data


def floor(x: tuple[float, float], y: tuple[float, float]) -> None:
    slab = Model()
    slab.box(Finish("Paper", 0xB4B2AE, 0.9), x, y, (-0.1, 0))
    api.set_walkable(slab.place("Floor"))


def person(name: str, place: Any, degrees: float = 0, **look: Any) -> Any:
    """`degrees` turn them to their left from facing the camera."""
    agent = api.add_agent(name, (*place, 0), TOWARDS_CAMERA + math.radians(degrees), senses=False)
    api.set_look(agent, kind="REALISTIC", **look)
    return agent


def play(scene: Any, seconds: float) -> None:
    api.bake(api.simulate(seconds + 0.5), method="RIGS")
    scene.frame_set(round(seconds * scene.render.fps))


def cast(scene: Any) -> tuple[int, int]:
    """Forty people as they are drawn, with no choosing."""
    floor((-6, 6), (-4, 86))
    for number in range(40):
        row, column = divmod(number, 10)
        place = (0.86 * (column - 4.5), 20 * row)
        each = person(f"Person {number}", place, (number * 37) % 70 - 35, children=0.1)
        api.add_cue(each, "EXPRESSION", 0, 9, expression="SMILE", weight=0.2 + number % 3 * 0.2)
    play(scene, 4)
    camera = aim(scene, (0, -10, 4.95), (0, 30, 1.0), 50)
    camera.clip_end = 200
    camera.type, camera.ortho_scale = "ORTHO", 8.9
    light(scene, "city", 0, 0.7)
    return 1300, 1190


def face(scene: Any) -> tuple[int, int]:
    """Three faces, a metre from the lens."""
    floor((-3, 3), (-3, 3))
    looks: list[dict[str, Any]] = [
        {"body": "MASCULINE", "age": 34, "region": "AFRICA", "top": "SHIRT", "beard": "FULL"},
        {"body": "FEMININE", "age": 36, "region": "EUROPE", "occasion": "OFFICE", "seed": 6},
        {
            "body": "MASCULINE",
            "age": 66,
            "region": "EUROPE",
            "top": "SUIT",
            "hair": "SHORT",
            "beard": "NONE",
        },
    ]
    people = [
        person(f"Face {n}", (n - 1, 0), degrees, glasses="NONE", carries="NONE", **looks[n])
        for n, degrees in enumerate((30, -18, -34))
    ]
    for each in people:
        api.add_cue(each, "EXPRESSION", 0, 3, expression="SMILE", weight=0.5)
    play(scene, 1)
    for number, each in enumerate(people):  # Their heads are brought side by side.
        rig = api.baked_rig(each)
        head = rig.matrix_world @ api.bone(each, "head").head
        rig.delta_location = Vector((0.29 * (number - 1), 0.1 * (number != 1), 1.6)) - head
    camera = aim(scene, (0, -1.1, 1.64), (0, 0, 1.62), 46)
    camera.dof.use_dof, camera.dof.focus_distance, camera.dof.aperture_fstop = True, 1.05, 10
    light(scene, "city", -25, 0.75)
    return 1400, 600


def _hall() -> None:
    tiles, hall = Model(), Model()
    tiles.box(STEEL, (-9, 9), (-12, 4.8), (-0.1, -0.002))
    for x in range(15):
        for y in range(14):
            left, near = 1.2 * x - 9, 1.2 * y - 12
            stone = STONES[(x * x + 5 * y + x * y) % 3]
            tiles.box(stone, (left, left + 1.194), (near, near + 1.194), (-0.05, 0))
    api.set_walkable(tiles.place("Floor"))
    hall.box(PLASTER, (-9, 9), (4.6, 4.8), (0, 6))
    hall.box(STEEL, (-1.6, 9), (4.55, 4.6), (0, 6))
    for slat in range(88):
        left = 0.12 * slat - 1.6
        hall.box(OAKS[slat * slat % 7 % 3], (left, left + 0.085), (4.47, 4.55), (0, 6))
    for left in (-6.4, -4.2):  # lifts
        hall.box(STEEL, (left - 0.06, left + 1.26), (4.57, 4.6), (0, 2.46))
        for door in (left, left + 0.605):
            hall.box(Finish("Lift", 0xA8A6A0, 0.3, 1), (door, door + 0.595), (4.55, 4.6), (0, 2.4))
    for x in (-2.3, 6.4):
        with hall.at((x, 3.0, 0)):
            hall.cylinder(PLASTER, 0.28, (0, 6), 32)
    for y in range(-12, 5, 2):  # a glazed roof and its posts
        hall.box(PLASTER, (-9, 9), (y, y + 0.15), (5.6, 6))
        for x in (-9, 8.9):
            hall.box(STEEL, (x, x + 0.1), (y, y + 0.15), (0, 6))
    hall.box(PLASTER, (1.2, 4.6), (2.6, 3.2), (0.08, 1.05), 0.01)
    hall.box(STEEL, (1.3, 4.5), (2.7, 3.1), (0, 0.08))
    hall.place("Hall")


def lobby(scene: Any) -> tuple[int, int]:
    """People walk, stand and sit, about ten metres from the lens."""
    _hall()
    bench = Model()
    bench.box(Finish("Felt", 0x55605A, 0.9), (-1.1, 1.1), (-0.26, 0.26), (0.3, 0.45), 0.03)
    for x in (-0.95, 0.9):
        bench.box(STEEL, (x, x + 0.05), (-0.22, 0.22), (0, 0.3))
    api.make_smart(seat := bench.place("Bench", (-2.9, -0.2, 0)), "BENCH")
    office: dict[str, Any] = {"occasion": "OFFICE", "season": "MILD"}
    skirt = {"body": "FEMININE", "bottom": "SKIRT"}
    for name, x, look in (("Ana", -3.5, office | skirt), ("Ben", -2.3, {"occasion": "CASUAL"})):
        api.add_step(person(name, (x, -1.1), 0, **look), "SIT", seat, seconds=30)
    for first, second, x, y in (("Cleo", "Dev", 2.2, -1.2), ("Eli", "Fay", -4.3, 3.4)):
        pair = (
            person(first, (x, y), 65, **office),
            person(second, (x + 0.95, y + 0.1), -70, **office),
        )
        api.add_line(pair[0], "We could take the stairs.", 3.7)
        api.add_cue(pair[1], "EXPRESSION", 2, 9, expression="SMILE", weight=0.6)
    person("Gus", (2.5, 3.7), 0, **office)
    person("Hana", (1.9, 2.1), 170, occasion="CASUAL")
    person("Ivo", (4.7, 1.6), -40, carries="PHONE", **office)
    # Where each walker is when the picture is taken, and the way that they go.
    walkers = [((-1.1, -2.0), 20), ((0.0, -0.9), -15), ((1.0, -2.2), -40), ((-0.7, 2.2), 80)]
    walkers += [((0.65, 1.2), -25), ((-1.95, 1.2), 100)]
    seconds = 5.0
    for number, ((x, y), degrees) in enumerate(walkers):
        way = Vector((math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))))
        look = {"occasion": "CASUAL"} if number % 3 == 1 else dict(office)
        look |= {"body": "MASCULINE" if number % 2 == 0 else "FEMININE"}
        look |= {"top": "SUIT", "beard": "NONE"} if number in (0, 2) else {}
        walker = person(f"Walker {number}", Vector((x, y)) - 2.0 * way, degrees, **look)
        goal = api.add_key_location(f"Goal {number}", (*(Vector((x, y)) + 2.2 * way), 0))
        api.add_cue(walker, "EXPRESSION", 0, 9, expression="SMILE", weight=0.35)
        api.change(walker, route=[goal], delay=seconds - 1.9)
    play(scene, seconds)
    aim(scene, (0, -10, 1.5), (0, 0, 1.5), 40).shift_y = -0.04
    light(scene, "city", 0, 1.05)
    return 1500, 640


def main() -> None:
    scenes = {each.__name__: each for each in (cast, face, lobby)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", default=list(scenes))
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--folder", type=Path, default=IMAGES)
    options = parser.parse_args()
    ivihumans.register()
    for name in options.pictures:
        bpy.ops.wm.read_homefile(use_empty=True)
        scene: Any = bpy.context.scene
        render = scene.render
        render.resolution_x, render.resolution_y = scenes[name](scene)
        render.resolution_percentage = round(100 * options.scale)
        render.engine, scene.cycles.samples = "CYCLES", options.samples
        scene.cycles.filter_width, scene.cycles.denoising_prefilter = 1.2, "FAST"
        scene.cycles.adaptive_threshold, scene.cycles.max_bounces = 0.04, 5
        scene.view_settings.look = "AgX - Medium High Contrast"
        render.image_settings.file_format, render.image_settings.quality = "JPEG", 88
        render.filepath = str(options.folder.absolute() / f"people-{name}.jpg")
        bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
