"""Realistic people in a file: the default, saved looks, missing packs and switching kind."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from artists_work import WORK, points
from instancing import add_camera, rendered, use_cycles
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.look_settings import (
    CHOICES,
    COLOURS,
    FIGURE,
    SHARES,
    TRAITS,
)
from ivihumans.ivihumans_addon.blender.pipeline.agents.people_packs import damage_in, library_of
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import agent_objects
from ivihumans.ivihumans_addon.blender.pipeline.human.building import look_of
from ivihumans.ivihumans_addon.blender.pipeline.human.providers import model_of
from ivihumans.ivihumans_addon.core.cast.look import Kind
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from rebaking import add_agent, bake, human, reopen

pytestmark = pytest.mark.filterwarnings("ignore:Your (work|changes)")
FIRST_RELEASE = Path(__file__).parents[1] / "keeping" / "formats" / "format_1.blend"


def kinds():
    return {look_of(obj, 1).kind for obj in agent_objects(bpy.context.scene)}


def contents():
    """But for the take, which each bake here stores anew."""
    return {each for each in bpy.data.user_map() if each.id_type != "TEXT"}


def is_textured(who):
    return "UVMap" in human(who)[1].data.uv_layers


def test_new_people_are_realistic_once_installed_and_saved_ones_stay(scene, test_data, monkeypatch):
    assert look_of(api.add_agent("Ana", (0, 0, 0)), 1).kind == Kind.GENERATED
    monkeypatch.setenv("IVIHUMANS_PACKS", str(test_data))
    bpy.ops.wm.open_mainfile(filepath=str(FIRST_RELEASE))
    assert kinds() == {Kind.GENERATED}
    new = api.add_agent("New", (0, 0, 0)), api.add_crowd("Many", [(1, 1, 0)])
    assert {look_of(each, 1).kind for each in new} == {Kind.REALISTIC}
    bpy.context.view_layer.objects.active = new[0]
    bpy.ops.ivihumans.reset_look()
    bpy.ops.ivihumans.switch_everyone()
    assert kinds() == {Kind.REALISTIC}


def test_part_of_the_packs_changes_no_default(scene, tmp_path, monkeypatch):
    (tmp_path / "makehuman" / "hats01" / "clothes").mkdir(parents=True)
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path))
    assert look_of(api.add_agent("Ana", (0, 0, 0)), 1).kind == Kind.GENERATED
    with pytest.raises(AuthoringError, match="Get People"):
        api.use_installed_packs()


@pytest.mark.slow
def test_a_further_pack_changes_nobody_until_it_is_asked_for(
    scene, people_installed, test_data, tmp_path, monkeypatch
):
    def skin_map(agent):
        skins = library_of(look_of(agent, 1).packs).materials("skins")
        return next(each.textures["diffuse"] for each in skins if "diffuse" in each.textures)

    ana = api.add_agent("Ana", (0, 0, 0))
    before = skin_map(ana)
    # Its name comes first, so its skins hide those of the same names.
    folder = tmp_path / "makehuman" / "another" / "skins"
    shutil.copytree(test_data / "makehuman" / "system_assets" / "skins", folder)
    (folder / "torn.mhmat").mkdir()  # which no reader can open
    monkeypatch.setenv("IVIHUMANS_PACKS", os.pathsep.join(map(str, (test_data, tmp_path))))
    assert skin_map(ana) == before
    api.use_installed_packs()
    assert skin_map(ana).is_relative_to(folder)
    assert "torn.mhmat" in damage_in(look_of(ana, 1).packs)[0]


@pytest.mark.slow
def test_a_missing_pack_is_named_and_nothing_is_lost(
    scene, people_installed, tmp_path, monkeypatch
):
    add_agent(detail="FULL")
    bake()
    shape = points(human("Ana")[1].data)
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path))
    reopen(tmp_path)
    ana = bpy.data.objects["Ana"]
    (problem,) = [each for each in api.check_scene() if "system_assets" in each.message]
    assert (problem.severity, problem.object) == ("ERROR", ana)
    before = contents()
    for method in ("RIGS", "INSTANCES"):
        with pytest.raises(AuthoringError, match="not installed: core, faceunits01, system_assets"):
            bake(method=method)
        assert contents() == before
    assert np.array_equal(points(human(ana)[1].data), shape)


@pytest.mark.slow
def test_the_artists_work_outlasts_a_switch_of_kind(scene, people_installed):
    ana = add_agent(kind="GENERATED", detail="FULL")
    bake()
    checks = {kind: do(*human(ana)) for kind, do in WORK.items()}
    mine = human(ana)[1].data.uv_layers
    mine.new(name="UVMap", do_init=False)  # as unwrapping calls it
    for kind in ("REALISTIC", "GENERATED"):
        api.set_look(ana, kind=kind)
        assert "'Ana Body Set Aside" in bake()
        rig, body = human(ana)
        if kind == "GENERATED":  # Its shoes are far bulkier, so the nearest faces reach higher.
            checks["material_on_some_faces"] = lambda _, body: "Mud" in body.data.materials
        assert [name for name, check in checks.items() if not check(rig, body)] == []
        assert not body.data.validate() and "UVMap.001" in body.data.uv_layers
        assert is_textured(ana) == (kind == "REALISTIC")
        if kind == "REALISTIC":
            (shown,) = (each for each in body.data.uv_layers if each.active_render)
            uvs = np.array([each.vector for each in shown.uv])
            assert np.allclose(
                uvs, model_of(look_of(ana, agent_id(ana), 1.7)).meshes()[0].uvs, atol=1e-4
            )


def agent_id(agent):
    return agent.ivihumans.agent.id


def materials_by_face(who):
    meshes = sorted((each.data for each in human(who)[0].children), key=lambda m: m.name)
    return [mesh.materials[face.material_index] for mesh in meshes for face in mesh.polygons]


@pytest.mark.slow
def test_baking_again_gives_what_a_first_bake_gives(scene, people_installed):
    ana = add_agent(detail="FULL", top="SUIT")
    bake()
    api.set_look(ana, hair_colour=(0.5, 0.1, 0.1), top_colour=(0, 0.2, 0))
    assert not bake()
    again = [each.name for each in materials_by_face(ana)]
    api.clear_bake()
    assert not bpy.data.materials
    bake()
    assert again == [each.name for each in materials_by_face(ana)]


@pytest.mark.slow
def test_no_seam_shows_between_the_face_and_the_body(scene, people_installed):
    add_agent(detail="FULL")
    bake()
    scene.frame_set(12)
    sides = []
    for obj in human("Ana")[0].children:
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        places = (tuple(mesh.vertices[each.vertex_index].co) for each in mesh.loops)
        sides.append(
            dict(zip(places, (each.vector[:] for each in mesh.corner_normals), strict=True))
        )
    shared = sides[0].keys() & sides[1].keys()
    assert len(shared) > 50
    assert min(np.dot(sides[0][at], sides[1][at]) for at in shared) > np.cos(np.radians(7))


USUAL = {"body": "MASCULINE", "age": 40, "top": "SUIT", "hair": "SHORT", "beard": "NONE"}
USUAL |= {"glasses": "NONE", "carries": "BACKPACK", "bottom": "TROUSERS", "shoes": "SMART"}
CHANGES = {"seed": 1, "finish": "GHOST", "detail": "LIGHT", "region": "AFRICA", "body": "FEMININE"}
CHANGES |= {"hair": "LONG", "beard": "FULL", "glasses": "ROUND", "top": "HOODIE", "age": 80}
CHANGES |= {"bottom": "SHORTS", "shoes": "TRAINERS", "carries": "PHONE", "build": 1, "muscle": 1}
CHANGES |= dict.fromkeys(FIGURE[3:], 1.07)
UNDRESSED = {"occasion": ("OFFICE", "SPORT"), "season": ("SUMMER", "WINTER")}


@pytest.mark.slow
@pytest.mark.parametrize("kind", CHOICES["kind"].__members__)
def test_every_setting_changes_either_kind(scene, people_installed, kind):
    assert {*CHANGES, *COLOURS, *UNDRESSED, *SHARES} == set(TRAITS)
    ana = api.add_agent("Ana", (0, 0, 0))

    def seen(**look):
        api.set_look(ana, **dict.fromkeys(TRAITS) | look, kind=kind)
        whole = model_of(look_of(ana, 2, 1.75)).whole()
        arrays = (whole.points, *whole.attributes.values())
        return [each.round(3).tobytes() for each in arrays], whole.shadings

    usual = seen(**USUAL)
    idle = [trait for trait, to in CHANGES.items() if seen(**USUAL | {trait: to}) == usual]
    idle += [each for each, (a, b) in UNDRESSED.items() if seen(**{each: a}) == seen(**{each: b})]
    colours = {trait: (0.75, 0.125, n / 8) for n, trait in enumerate(COLOURS)}
    worn = {each.colour for each in seen(**USUAL | colours)[1]}
    assert idle + [trait for trait, colour in colours.items() if colour not in worn] == []


@pytest.mark.slow
def test_a_baked_file_renders_alike_without_the_add_on(scene, people_installed, tmp_path):
    add_agent(detail="FULL")
    bake()
    add_camera((0, -3, 0.9), size=(48, 64))
    use_cycles(4)
    expected = rendered(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "people.blend"))
    script = (
        "import bpy, os, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False);"
        "bpy.context.scene.render.filepath = sys.argv[2]; bpy.ops.render.render(write_still=True);"
        "os._exit(0)"
    )
    files = tmp_path / "people.blend", tmp_path / "alone.exr"
    subprocess.run([sys.executable, "-I", "-c", script, *files], check=True)
    alone = np.reshape(bpy.data.images.load(str(files[1])).pixels[:], expected.shape)
    assert expected[..., 3].sum() > 100
    assert np.abs(alone - expected).max() < 0.02
