"""Panoramas that Cycles itself photographs, so that where everything stood is known."""

import math
import shutil
import subprocess

import bpy
import numpy as np
import pytest
import sets
from bpy_extras.object_utils import world_to_camera_view
from ivihumans import api
from mathutils import Vector

WIDTH, HEIGHT = 512, 1.5
PILLAR = (3, 0.8, 0), (3.3, 1.3, 2)


def rendered(scene, folder, width, height, samples=4):
    """(height, width, 3) linear colours from the top down."""
    render = scene.render
    render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", samples, False
    render.resolution_x, render.resolution_y = width, height
    render.image_settings.file_format, render.filepath = "OPEN_EXR", str(folder / "shot.exr")
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(render.filepath)
    pixels = np.array(image.pixels[:]).reshape(height, width, 4)[::-1, :, :3]
    bpy.data.images.remove(image)
    return pixels


def coloured(obj, colour, glowing=True):
    material = bpy.data.materials.new(obj.name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0, 0, 0, 1) if glowing else (*colour, 1)
    inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = glowing
    inputs["Specular IOR Level"].default_value = 0
    obj.data.materials.append(material)
    return obj


@pytest.fixture(scope="module")
def photograph(tmp_path_factory):
    """A grey floor with a green tile, a red pillar, and a blue-white sky."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene, folder = bpy.context.scene, tmp_path_factory.mktemp("photograph")
    coloured(sets.floor(500, 500), (0.2, 0.2, 0.2))
    coloured(sets.box("Tile", (1.8, -2.2, 0), (2.2, -1.8, 0.001)), (0, 0.5, 0))
    coloured(sets.box("Pillar", *PILLAR), (0.5, 0, 0))
    coloured(sets.box("Sky", (-300, -300, -1), (300, 300, 300)), (1, 1.2, 2))
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type, scene.camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
    scene.camera.location.z, scene.camera.rotation_euler = HEIGHT, (math.pi / 2, 0, -math.pi / 2)
    pixels = rendered(scene, folder, WIDTH, WIDTH // 2)
    return folder / "shot.exr", pixels


def pixels_of(picture, channel):
    """(n, 2) of those that have this colour alone."""
    return np.argwhere(picture[..., channel] > 0.7 * picture.sum(axis=2))[:, ::-1] + 0.5


@pytest.fixture
def yard(photograph, scene):
    return api.add_panorama("Yard", photograph[0], HEIGHT)


def mark_pillar(yard, photograph):
    (left, top), (right, bottom) = (
        f(pixels_of(photograph[1], 0), axis=0) for f in (np.min, np.max)
    )
    outline = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return api.mark_panorama(yard, "Pillar", outline)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_pixel_gives_the_place_that_was_photographed(photograph, scene, scale):
    scene.unit_settings.scale_length = scale
    where = {"location": (10 / scale, 0, 1 / scale), "heading": math.pi / 2}
    yard = api.add_panorama("Yard", photograph[0], HEIGHT, **where)
    tile = api.panorama_floor(yard, pixels_of(photograph[1], 1).mean(axis=0))
    assert tile * scale == pytest.approx((12, 2, 1), abs=0.04)
    pillar = mark_pillar(yard, photograph)
    assert (pillar.matrix_world.translation * scale)[:] == pytest.approx((9, 2.95, 2), abs=0.12)


@pytest.mark.slow
def test_the_set_shows_the_photograph_again(yard, photograph, scene, tmp_path):
    mark_pillar(yard, photograph)
    scene.camera.data.type, scene.camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
    scene.camera.rotation_euler.x = math.pi / 2
    again = rendered(scene, tmp_path, WIDTH // 2, WIDTH // 4, samples=8)
    blocks = [each.reshape(32, len(each) // 32, 64, -1, 3) for each in (again, photograph[1])]
    ours, theirs = (each.mean(axis=(1, 3)) for each in blocks)
    assert np.percentile(np.abs(ours - theirs) / theirs.max(axis=2, keepdims=True), 97) < 0.12
    assert ours[20:].mean() == pytest.approx(theirs[20:].mean(), rel=0.02)


@pytest.mark.slow
def test_a_thing_is_lit_by_the_picture_casts_a_shadow_and_hides_behind_a_mark(
    yard, photograph, scene, tmp_path
):
    mark_pillar(yard, photograph)
    api.set_panorama(yard, sun=0.7, sun_azimuth=math.pi / 2, sun_elevation=0.8)
    coloured(sets.box("Board", (5, 0, 0), (5.1, 3, 1.5)), (0, 1, 0), glowing=False)
    picture = rendered(scene, tmp_path, 96, 54, samples=16)

    def at(point):
        x, y, _ = world_to_camera_view(scene, scene.camera, Vector(point))
        return picture[int((1 - y) * 54), int(x * 96)]

    assert at((5, 1.65, 0.8)) == pytest.approx((0.5, 0, 0), abs=0.05)
    # Half of what it faces is the floor, and half the sky that the sun has left.
    assert at((5, 0.6, 0.8)) == pytest.approx((0, (0.2 + 0.3 * 1.2) / 2, 0), abs=0.07)
    bpy.data.objects["Board"].dimensions.x = 2.5
    picture = rendered(scene, tmp_path, 96, 54, samples=16)
    assert at((4.6, -0.7, 0))[1] < 0.5 * at((4.6, -3, 0))[1]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["PANELS", "SCREENPLAY"])
def test_a_tour_cuts_to_each_panorama_with_its_own_light(yard, scene, source, tmp_path):
    image = bpy.data.images.new("Red", 64, 16)
    image.generated_color = (0.8, 0, 0, 1)
    hall = api.add_panorama("Hall", image)
    assert hall.ivihumans_panorama.projection == "CYLINDRICAL"
    ada, story = api.add_agent("Ada", (3, 0, 0)), scene.ivihumans_story
    api.set_voice(ada, "SILENT")
    story.source = source
    for root in (yard, hall):
        x = root.location.x
        api.paint([(x + 3, 0, 0)], 1)
        coloured(sets.box("Wall", (x + 5, 0.5, 0), (x + 6, 9, 9)), (1, 1, 1), glowing=False)
        api.add_to_tour(root, (x + 3, 0, 0))
        if source == "PANELS":
            line = story.scenes[-1].conversations.add().lines.add()
            line.speaker, line.text = ada, "Here."
        else:
            story.screenplay.from_string(story.screenplay.as_string() + "Ada: Here.\n")
    take = api.simulate_story()
    assert [each.scene for each in api.scenes_of(take)] == ["Yard", "Hall"]
    assert take.positions[[0, -1], 0, 0] == pytest.approx((3, hall.location.x + 3), abs=0.5)
    if source == "PANELS":
        return
    api.bake(take)
    cut = max(marker.frame for marker in scene.timeline_markers)
    movie = api.render(tmp_path / "tour.mp4", quality="DRAFT", size=(32, 32), frames=(cut - 1, cut))
    if not shutil.which("ffmpeg"):
        pytest.skip("install ffmpeg to look at the movie")
    command = ["ffmpeg", "-v", "error", "-i", movie, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    frames = np.frombuffer(subprocess.check_output(command), np.uint8).reshape(2, 32, 32, 3)
    for wall_or_sky in (frames[:, 3, 3], frames[:, 3, -3]):
        assert wall_or_sky.argmax(axis=1).tolist() == [2, 0]


def test_a_duplicate_or_a_lost_picture_does_not_harm_the_first(yard, photograph, scene):
    pillar = mark_pillar(yard, photograph)
    material, place = pillar.active_material, pillar.location.copy()
    twin = yard.copy()
    scene.collection.objects.link(twin)
    for child in yard.children:
        scene.collection.objects.link(copy := child.copy())
        copy.parent = twin
    twin.location.y = 250
    api.set_panorama(twin, camera_height=3, brightness=2)
    assert (pillar.active_material, pillar.location) == (material, place)
    for blocks in (lambda obj: obj.data, lambda obj: obj.active_material):
        own = [
            {blocks(obj) for obj in root.children if obj.type == "MESH"} for root in (yard, twin)
        ]
        assert own[0].isdisjoint(own[1])

    image = yard.ivihumans_panorama.image
    image.filepath = "/nowhere/gone.exr"
    yard.ivihumans_panorama.camera_height = 2
    with pytest.raises(api.AuthoringError, match="'Yard' has lost its picture"):
        api.panorama_floor(yard, (100, 200))
    assert pillar.location == place


@pytest.mark.slow
def test_paint_makes_a_network_that_goes_round_marks_and_keeps_its_pixels(yard, photograph):
    pillar = mark_pillar(yard, photograph)
    api.paint([(2, 0.7, 0), (5, 1.7, 0)], 1.3)
    assert api.network().number_of_nodes() > 2
    path = api.find_path((2, 0.7, 0), (5, 1.7, 0))
    assert np.abs(path[:, 1] - 0.35 * path[:, 0]).max() > 0.4
    agent, place = api.add_agent("Ada", (2, 0.7, 0)), pillar.location.copy()

    yard.ivihumans_panorama.camera_height = 2 * HEIGHT
    assert agent.location[:] == pytest.approx((4, 1.4, 0), abs=1e-3)
    assert pillar.location[:] == pytest.approx(place * 2, abs=1e-3)
    assert api.find_path((4, 1.4, 0), (10, 3.4, 0)) is not None

    api.set_panorama(yard, depth="LINEAR", near=2, far=9, near_row=0.19, far_row=0.42)
    start, goal = api.panorama_floor(yard, [(229, 176), (229, 152)])
    assert api.find_path(start, goal) is not None


def test_mistakes_are_named_and_removing_it_leaves_nothing(photograph, scene, tmp_path):
    scene.world = world = bpy.data.worlds.new("Own")
    (tmp_path / "notes.jpg").write_text("no picture")
    for picture, more, message in [
        (tmp_path / "gone.jpg", {}, "Cannot open"),
        (tmp_path / "notes.jpg", {}, "not a photograph"),
        (photograph[0], {"camera_height": -1}, "camera_height must be from"),
        (photograph[0], {"projection": "CUBE"}, "EQUIRECTANGULAR or CYLINDRICAL"),
    ]:
        with pytest.raises(api.AuthoringError, match=message):
            api.add_panorama("Yard", picture, **more)
    assert not bpy.data.objects and not bpy.data.images

    yard = api.add_panorama("Yard", photograph[0])
    with pytest.raises(api.AuthoringError, match="no floor so high"):
        api.panorama_floor(yard, (100, 20))
    for pixels, message in [((9, 999), "within 512 by 256"), ([(9, 99)] * 3, "encloses nothing")]:
        with pytest.raises(api.AuthoringError, match=message):
            api.mark_panorama(yard, "Thing", pixels)
    across_seam = api.mark_panorama(yard, "Gate", [(500, 100), (10, 100), (10, 160), (500, 160)])
    assert across_seam.location.x < -3 and across_seam.dimensions.y < 1.5
    api.paint([(2, 0, 0)], 1)
    api.remove_panorama(yard)
    assert scene.world == world and len(bpy.data.worlds) == 1 and len(bpy.data.images) == 1
    assert not (bpy.data.objects or bpy.data.meshes or bpy.data.materials or bpy.data.cameras)
