"""A folder of characters becomes a cast."""

import shutil
import warnings
from pathlib import Path

import bpy
import numpy as np
import pytest
import sets
from cast_folder import atlas, save, studio_folder
from footfalls import measure_feet, take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.casts import folders
from ivihumans.ivihumans_addon.blender.features.casts.reading import Reading
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from paces import level, walk


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The folder, a file with its cast, and what the reading warned of."""
    folder = tmp_path_factory.mktemp("studio") / "Our people"
    studio_folder(folder)
    sets.fresh_scene()
    api.set_walkable(floor := sets.floor())
    bpy.context.view_layer.objects.active = floor
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        api.add_cast("Staff", folder, largest_texture=256)
    bpy.ops.wm.save_as_mainfile(filepath=str(file := folder.with_name("set.blend")))
    return folder, file, [str(each.message) for each in told]


@pytest.fixture
def staff(read, tmp_path):
    """The saved file, with its cast's folder moved to one that the test may change."""
    bpy.ops.wm.open_mainfile(filepath=str(read[1]))
    api.change(api.casts()[0], folder=shutil.copytree(read[0], tmp_path / "people"))
    return tmp_path / "people"


def found():
    return {each.name: each for each in api.characters("Staff")}


def vertices_of(rig):
    (skin,) = rig.children
    matrix = rig.matrix_basis @ skin.matrix_parent_inverse @ skin.matrix_basis
    return np.array([matrix @ vertex.co for vertex in skin.data.vertices])


@pytest.mark.slow
def test_each_stands_life_size_or_is_left_out_with_its_reason(read, staff):
    everyone = found()
    for name, note in {"Ana": "centimetres", "Ben": "inches", "Zoë": ""}.items():
        points = vertices_of(everyone[name].rig)
        assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((0, 1.77), abs=0.002), name
        assert points[:, 1].min() == pytest.approx(-0.21, abs=0.002)  # the toes
        assert everyone[name].note == (note and f"Scaled from {note}.")
    reasons = {"damaged": "cannot read", "scan": "Export it as", "walk": "is an animation"}
    reasons |= {"one leg": "Left Lower Leg", "Zoë again": "same person as Zoë.glb"}
    assert {name for name in everyone if not everyone[name].rig} == reasons.keys()
    for name, reason in reasons.items():
        assert reason in everyone[name].note
        assert f"{everyone[name].file} is left out. {everyone[name].note}" in read[2]
    assert bpy.context.scene.objects.keys() == ["Floor"] == [bpy.context.object.name]
    assert not bpy.data.libraries


@pytest.mark.slow
def test_it_walks_and_has_its_textures_once_the_folder_is_gone(staff):
    shutil.rmtree(staff)
    with pytest.raises(api.AuthoringError, match="There is no folder"):
        api.read_cast("Staff")
    images = list(bpy.data.images)
    assert len(images) == 3 and all(i.packed_file and i.size[:] == (256, 256) for i in images)
    agents = [bpy.data.objects[name].copy() for name in ("Ana", "Ben", "Zoë")]
    for agent in agents:  # as dropping an asset does
        bpy.context.scene.collection.objects.link(agent)
    api.bake(take_for(agents, [walk(2.5, 1.2, 0.4)] * 3))
    for feet in measure_feet(agents, [level] * 3, 2.5):
        assert len(feet.slides) >= 4 and feet.slides.max() < 0.02
        assert feet.sinking < 0.02 and feet.hovering < 0.02
    shaders = (each.node_tree.nodes.get("Principled BSDF") for each in bpy.data.materials)
    assert not any(each.inputs["Metallic"].default_value for each in shaders)


@pytest.mark.slow
def test_each_is_an_asset_with_its_own_picture(staff):
    assets = {obj.name: obj for obj in bpy.data.objects if obj.asset_data}
    assert assets.keys() == {"Ana", "Ben", "Zoë"}
    for name, channel in (("Ana", 1), ("Zoë", 0)):  # a green shirt and a red one
        pixels = np.reshape(assets[name].preview.image_pixels_float, (256, 256, 4))
        assert pixels[160:180, 120:136, :3].sum(axis=(0, 1)).argmax() == channel
    api.change(api.casts()[0], name="Guests")
    assert assets["Ben"].asset_data.tags.keys() == ["Cast Guests"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.* is left out")
def test_reading_again_takes_in_changes_and_spares_the_rest(read, staff):
    save(staff / "Cy.glb", atlas(staff / "cy.png", (200, 200, 20)), "VRM")
    bpy.ops.wm.open_mainfile(filepath=str(read[1]))
    api.change(api.casts()[0], folder=staff)
    crowd = api.add_crowd("Folk", [(x - 4, 0, 0) for x in range(6)])
    api.set_cast(crowd, "Staff")
    hero, guest = (
        api.add_agent(n, (0, y, 0), rig=found()[n].rig) for y, n in ((2, "Ana"), (4, "Ben"))
    )
    api.set_share(found()["Ana"].rig, 2)
    take = take_for([hero], [walk(0.5)])
    api.bake(take, [hero])
    unchanged, before = found()["Zoë"].rig, len(bpy.data.images)

    atlas(staff / "Ana" / "Textures" / "Ana_Color.TGA", (250, 250, 250))
    (staff / "old" / "Ben.blend").unlink()
    api.read_cast("Staff")
    now = found()
    assert [name for name in now if now[name].rig] == ["Ana", "Cy", "Zoë"]
    assert now["Zoë"].rig == unchanged and now["Ana"].rig.ivihumans_character.share == 2
    playing = {member.source: member.character for member in members(bpy.context.scene)}
    assert playing[hero] == now["Ana"].rig and playing[guest].name == "Ben Armature"
    api.bake(take, [hero])
    nodes = api.baked_rig(hero).children[0].active_material.node_tree.nodes
    image = next(node.image for node in nodes if node.type == "TEX_IMAGE")
    assert min(np.reshape(image.pixels, (256, 256, 4))[160, 128]) > 0.9
    bpy.data.orphans_purge(do_recursive=True)
    assert len(bpy.data.images) == before + 1

    api.remove(api.casts()[0])
    assert not crowd.ivihumans_bake.cast and not any(obj.asset_data for obj in bpy.data.objects)
    kept = {each.name for each in bpy.data.objects if each.name[3:] == " Armature"}
    assert kept == {"Ana Armature", "Ben Armature"}


@pytest.mark.slow
def test_a_file_that_crashes_blender_or_is_half_copied_costs_nobody_their_place(staff):
    for file in ("Zoë.glb", "Ana/Export/Ana.fbx"):
        (staff / file).write_bytes((staff / file).read_bytes()[:-2000])
    (staff / "old" / "Zoë again.glb").unlink()
    job = Reading(bpy.context.scene, "Staff", str(staff), 256)
    # As a worker leaves it that has died at the first file.
    (job.folder / "0.json").write_text('[["Ana", "Blender crashed on reading it."]]')
    job._blender.process.kill()
    job.wait()
    now = found()
    assert now["Ana"].rig and now["Ana"].note.startswith("Blender crashed")
    assert now["Zoë"].rig and now["Zoë"].note.endswith("It stays as it was last read.")


def test_what_is_no_folder_of_characters_is_refused_at_once(scene, tmp_path, monkeypatch):
    cases = {
        "": "Choose the folder",
        "//people": "save it",
        tmp_path / "none": "There is no folder",
    }
    for folder, message in (cases | {tmp_path: "has no FBX"}).items():
        with pytest.raises(api.AuthoringError, match=message):
            api.add_cast("Staff", folder)
    monkeypatch.setattr(folders, "MOST_MODELS", 2)
    for name in "abc":
        Path(tmp_path, f"{name}.FBX").touch()
    with pytest.raises(api.AuthoringError, match="holds 3 models"):
        api.add_cast("Staff", tmp_path)
    assert not api.casts() and not bpy.data.collections


@pytest.mark.slow
def test_a_realistic_person_is_dragged_in_as_pictured(scene, people_installed):
    (asset,) = api.offer_people(1, seed=3)
    assert not scene.objects
    for _ in range(2):  # as dropping an asset does
        scene.collection.objects.link(asset.copy())
    first, second = members(scene)
    assert first.agent.id == asset.ivihumans.agent.id != second.agent.id
    assert first.source.ivihumans_look.kind == "REALISTIC"
    rows = np.reshape(asset.preview.image_pixels_float, (256, -1))
    assert (rows.max(axis=1) > 0.5).mean() > 0.9, "the person fills the picture's height"


@pytest.mark.slow
def test_a_relative_folder_follows_save_as(staff, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    api.change(api.casts()[0], folder="//people")
    (tmp_path / "later").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "later" / "set.blend"))
    assert api.casts()[0].folder == "//../people"
