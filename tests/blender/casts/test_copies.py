"""Copies of a character differ in colour and size, and take the room that their mesh needs."""

import math

import bpy
import numpy as np
import pytest
import sets
from cast_folder import JEANS, SHIRT, SKIN, atlas, dressed
from footfalls import take_for
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.datablocks.states import state_of
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.core.srgb import to_linear
from paces import walk
from PIL import Image

COUNT, WIDE = 6, 100  # people, and pixels for each


def hues(colours):
    return colours / np.maximum(colours.sum(axis=-1, keepdims=True), 1e-6)


def portraits(scene, path):
    """For each person: metres of height, and the hues (k, 3) of the head, the chest, the arms and
    the shins."""
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    pixels = np.asarray(Image.open(path))[::-1] / 255
    people = []
    for strip in np.split(pixels, COUNT, axis=1):
        rows, columns = np.nonzero(strip[..., 3] == 1)
        up, out = rows / rows.max(), np.abs(columns - WIDE / 2) / rows.max()
        parts = (
            up > 0.9,
            (abs(up - 0.68) < 0.05) & (out < 0.04),
            (abs(up - 0.58) < 0.1) & (out > 0.095),
            abs(up - 0.2) < 0.1,
        )
        colours = hues(to_linear(strip[rows, columns, :3]))
        people.append((rows.max() / WIDE, *(np.median(colours[part], axis=0) for part in parts)))
    return [np.array(each) for each in zip(*people, strict=True)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The take is out of date")
def test_clothes_and_sizes_vary_alike_as_rigs_and_instances_and_skin_does_not(scene, tmp_path):
    api.set_walkable(floor := sets.floor())
    rig = dressed(atlas(tmp_path / "atlas.png"))
    own = rig.children[0].active_material
    before = state_of(own)
    crowd = api.add_crowd("Folk", [(x - 2.5, 0, 0) for x in range(COUNT)], heading=-math.pi / 2)
    api.set_rig(crowd, rig)
    api.vary_copies(crowd, recoloured=1, size_spread=0.1)
    api.set_idle_life(crowd, idle_life=False)  # or arms cover the shirts
    take = api.simulate(0.2)

    floor.visible_camera = floor.visible_shadow = floor.visible_diffuse = False
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", COUNT
    sets.aim(scene.camera, (0, -5, 1), (0, 0, 1))
    scene.world = bpy.data.worlds.new("White")
    scene.world.color = 1, 1, 1
    render = scene.render
    render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
    render.resolution_x, render.resolution_y = COUNT * WIDE, 2 * WIDE
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 4, 0, False
    scene.view_settings.view_transform = "Standard"

    api.bake(take, method="RIGS")
    heights, heads, chests, arms, shins = rigs = portraits(scene, tmp_path / "rigs.png")
    skin, shirt, jeans = hues(to_linear(np.array([SKIN, SHIRT, JEANS]) / 255))
    assert np.abs([heads - skin, arms - skin]).max() < 0.02
    assert np.abs([chests[0] - shirt, shins[0] - jeans]).max() < 0.02, "the first is as made"
    assert np.abs(chests[1:] - shirt).max(axis=1).min() > 0.1
    assert np.ptp(chests[1:], axis=0).max() > 0.2 and np.ptp(shins[1:], axis=0).max() > 0.1
    assert heights == pytest.approx(take.heights, abs=0.035) and np.ptp(heights) > 0.08

    api.bake(method="INSTANCES")
    for instanced, rigged in zip(portraits(scene, tmp_path / "crowd.png"), rigs, strict=True):
        assert instanced == pytest.approx(rigged, abs=0.03)
    assert state_of(own) == before and rig.children[0].data.materials[:] == [own]
    api.clear_bake()
    assert bpy.data.materials[:] == [own] and not bpy.data.node_groups
    assert not any("Clothes" in name for name in bpy.data.images.keys())  # noqa: SIM118


def test_a_character_that_was_given_before_copies_varied_stays_as_it_was(scene):
    crowd = api.add_crowd("Folk", [(x, 0, 0) for x in range(4)])
    built_in = [member.agent.height for member in members(scene)]
    api.set_rig(crowd, humanoid())
    assert len({member.size for member in members(scene)}) == 4
    for name in ("vary", "own_room"):  # A saved file has neither.
        crowd.ivihumans_bake.property_unset(name)
    assert {(m.varied, m.size, m.agent.width) for m in members(scene)} == {(False, 1, 0)}
    assert [member.agent.height for member in members(scene)] == built_in


@pytest.mark.slow
def test_someone_in_a_hoop_skirt_is_given_room(scene):
    api.set_walkable(sets.floor())
    rig = humanoid()
    ends = [api.add_key_location(f"End {x}", (x, 0, 0)) for x in (-4, 4)]
    for x, end in zip((3, -3), ends, strict=True):
        api.add_agent(f"Dancer {x}", (x, 0, 0), math.pi * (x > 0), route=[end], rig=rig)

    def nearest():
        take = api.simulate(5)
        assert abs(take.positions[-1, :, 0]).min() > 1.5
        return np.linalg.norm(np.diff(take.positions, axis=1), axis=2).min()

    assert nearest() < 0.75
    bpy.ops.mesh.primitive_cone_add(radius1=0.5, radius2=0.15, depth=0.4, location=(0, 0, 0.8))
    bpy.context.object.modifiers.new("Armature", "ARMATURE").object = rig
    assert nearest() > 1.0


def test_a_cast_may_be_any_collection_and_gives_children_their_own(scene):
    api.set_walkable(sets.floor())
    cast, adults, child = bpy.data.collections.new("Ours"), [humanoid(), humanoid()], humanoid()
    child.scale = 0.7, 0.7, 0.7
    crowd = api.populate("Folk", count=60, families=0.6)
    with pytest.raises(api.AuthoringError, match="has no characters"):
        api.set_cast(crowd, cast)
    for rig in (*adults, child):
        cast.objects.link(rig)
    api.set_cast(crowd, cast)
    small = np.array([each.value > 0 for each in crowd.data.attributes["stature"].data])
    assert small.any() and [m.character == child for m in members(scene)] == small.tolist()
    api.set_share(adults[0], 0)
    assert {member.character for member in members(scene)} == {adults[1], child}


@pytest.mark.slow
def test_a_new_bake_follows_the_seed_and_the_switch(scene, tmp_path):
    rig = dressed(atlas(tmp_path / "atlas.png"))
    agents = [api.add_agent(f"A{n}", (n, 0, 0), rig=rig) for n in range(2)]
    take = take_for(agents, [walk(0.2)] * 2)

    def baked():
        api.bake(take)
        (skin,) = api.baked_rig(agents[1]).children
        return skin["ivihumans_top"][:], skin.matrix_world.to_scale().x, skin.active_material

    api.vary_copies(agents[1], recoloured=1)
    colour, size, _ = baked()
    api.set_look(agents[1], seed=5)
    again = baked()
    assert again[0] != colour and again[1] != size
    api.vary_copies(agents[1], False)
    assert baked()[1:] == (pytest.approx(1), rig.children[0].active_material)
