"""Realistic people's materials and textures: dyes, sharing, edits, farms and exports."""

import shutil
import subprocess
import sys

import bpy
import numpy as np
import pytest
from instancing import add_camera, rendered
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.flat_materials import flatten_people
from ivihumans.ivihumans_addon.blender.base.materials import principled_of
from ivihumans.ivihumans_addon.blender.pipeline.human.materials import material_for
from ivihumans.ivihumans_addon.core.cast.look import Finish
from ivihumans.ivihumans_addon.core.cast.shading import GRAIN, REST, Shading, Stuff
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from PIL import Image
from rebaking import add_agent, bake, human, reopen
from shading import under_a_white_sky

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Your (work|changes)")]
BLUE = (0.05, 0.1, 0.4)


def card(shading):
    bpy.ops.mesh.primitive_plane_add()
    mesh = bpy.context.object.data
    mesh.materials.append(material_for(shading, Finish.COLOUR))
    places = np.ravel([vertex.co for vertex in mesh.vertices])
    for name in (REST, GRAIN):
        mesh.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", places)


def from_above():
    add_camera((0, 0, 3), (0, 0, 0), (16, 16), type="ORTHO", ortho_scale=2)
    under_a_white_sky(16)
    bpy.context.scene.cycles.filter_width = 1
    return rendered(1)


def texture(folder, pixels):
    Image.fromarray(np.array(pixels, np.uint8)).save(path := folder / "map.png")
    return path


@pytest.mark.parametrize("flat", [False, True])
def test_a_dye_keeps_light_and_dark_and_drops_a_logo(scene, tmp_path, flat):
    pixels = np.full((16, 16, 3), (188, 0, 0))  # half of full red, in linear light
    pixels[:, 8:], pixels[2:6, 2:6] = (137, 0, 0), 255
    logo = (0.05, 0.55, 0.45, 0.95)
    card(Shading(Stuff.CLOTH, BLUE, 1, texture(tmp_path, pixels), None, (0.5, 0, 0), erased=logo))
    if flat:
        flatten_people(16)
    seen = from_above()[..., :3]
    light, dark, erased = (
        part.mean((0, 1)) for part in (seen[:6, :6], seen[:, 10:], seen[10:14, 2:6])
    )
    assert light == pytest.approx(BLUE, abs=0.04) and erased == pytest.approx(light, abs=0.02)
    assert dark[2] / light[2] == pytest.approx(0.5, abs=0.06)


def test_pale_hair_has_no_black_patches_with_the_usual_bounces(scene, people_installed):
    ana = add_agent(hair="CURLY", hair_colour=(0.5, 0.4, 0.25), detail="FULL")
    bake(seconds=0.1)
    add_camera((0, 4, 1.6), (np.pi / 2, 0, np.pi), (32, 32), type="ORTHO", ortho_scale=0.35)
    under_a_white_sky(12)
    usual = rendered(1)
    scene.cycles.transparent_max_bounces = 128
    hair = next(m for m in human(ana)[1].data.materials if "Hair" in m.name)
    for node in hair.node_tree.nodes["Surface"].node_tree.nodes[:]:
        if node.type == "LIGHT_PATH":
            node.id_data.nodes.remove(node)
    unlimited = rendered(1)
    usual, unlimited = (each.reshape(8, 4, 8, 4, 4).mean((1, 3)) for each in (usual, unlimited))
    assert unlimited[..., 3].sum() > 12
    assert np.abs(usual - unlimited).max() < 0.05


def skin_of(who):
    return next(m for m in human(who)[1].data.materials if m.name.startswith("IViHumans Skin"))


def test_people_share_images_and_groups_and_edits_outlast_a_bake(scene, people_installed):
    ana, ben = (add_agent(name, body="FEMININE", age=30, region="AFRICA") for name in "AB")
    bake()
    assert skin_of(ana) != skin_of(ben)
    paths = [image.filepath for image in bpy.data.images if image.source == "FILE"]
    names = [group.name for group in bpy.data.node_groups]
    assert len(paths) == len(set(paths)) > 3 and not any("." in name for name in names)

    surface = skin_of(ana).node_tree.nodes["Surface"]
    surface.inputs["Roughness"].default_value = 0.9
    shader = next(n for n in surface.node_tree.nodes if n.type == "BSDF_PRINCIPLED")
    shader.inputs["Coat Weight"].default_value = 0.5
    api.set_look(ana, skin_colour=(0.5, 0.3, 0.2), age=70)
    bake()
    surface = skin_of(ana).node_tree.nodes["Surface"]
    assert surface.inputs["Roughness"].default_value == pytest.approx(0.9)
    assert surface.inputs["Colour"].default_value[:3] == pytest.approx((0.5, 0.3, 0.2))
    assert "old" in skin_of(ana).node_tree.nodes["Colour Map"].image.name
    assert surface.node_tree == shader.id_data and shader.inputs["Coat Weight"].default_value == 0.5


@pytest.fixture
def own_packs(test_data, tmp_path, monkeypatch):
    """A store that can be moved and deleted."""
    shutil.copytree(test_data / "makehuman", tmp_path / "here" / "makehuman")
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "here"))
    return tmp_path / "here"


def test_textures_are_found_again_and_gathered_for_a_farm(scene, own_packs, tmp_path, monkeypatch):
    add_agent()
    bake(method="INSTANCES")
    add_camera((4, 0, 0.9), (np.pi / 2, 0, np.pi / 2), (32, 48), type="ORTHO", ortho_scale=2)
    under_a_white_sky(2)
    expected = rendered(1)
    moved = own_packs.rename(tmp_path / "there")
    with pytest.raises(AuthoringError, match="is missing"):
        api.gather_textures()
    assert not any(image.packed_file for image in bpy.data.images)
    monkeypatch.setenv("IVIHUMANS_PACKS", str(moved))
    reopen(tmp_path)
    files = [image for image in bpy.data.images if image.source == "FILE"]
    assert files and all(image.size[0] for image in files)

    assert api.gather_textures() == len(files) and api.gather_textures() == 0
    bpy.ops.wm.save_mainfile()
    shutil.rmtree(moved)
    script = (
        "import bpy, os, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]);"
        "bpy.context.scene.render.filepath = sys.argv[2];"
        "bpy.ops.render.render(write_still=True); os._exit(0)"
    )
    result = tmp_path / "farm.exr"
    subprocess.run([sys.executable, "-I", "-c", script, bpy.data.filepath, result], check=True)
    alone = np.reshape(bpy.data.images.load(str(result)).pixels[:], expected.shape)
    assert expected[..., 3].sum() > 80 and np.abs(alone - expected).max() < 0.02


@pytest.mark.parametrize("ending", [".glb", ".fbx", ".usdz"])
def test_an_export_has_the_colours_and_the_cut_out_hair(scene, people_installed, tmp_path, ending):
    add_agent(top_colour=BLUE, hair="BOB", hair_colour=(0.4, 0.1, 0.02), bottom="JEANS")
    bake(seconds=0.1)
    scene.frame_end = 2

    def shot():
        add_camera((4, 0, 0.9), (np.pi / 2, 0, np.pi / 2), (48, 96), type="ORTHO", ortho_scale=2)
        under_a_white_sky(4)
        return rendered(1).reshape(12, 8, 6, 8, 4).mean((1, 3))

    expected, path = shot(), str(api.export(tmp_path / f"walk{ending}"))
    bpy.ops.wm.read_homefile(use_empty=True)
    importers = {".glb": bpy.ops.import_scene.gltf, ".fbx": bpy.ops.import_scene.fbx}
    importers.get(ending, bpy.ops.wm.usd_import)(filepath=path)
    assert np.abs(shot() - expected).max() < 0.1
    hair = next(m for m in bpy.data.materials if "Hair" in m.name)
    assert principled_of(hair).inputs["Alpha"].is_linked
    assert not any(mesh.color_attributes for mesh in bpy.data.meshes)
