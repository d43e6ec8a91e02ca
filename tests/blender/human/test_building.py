import bpy
import numpy as np
import pytest
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent, new_crowd
from ivihumans.ivihumans_addon.blender.pipeline.agents.look_settings import chosen_traits
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.human.building import build_look, look_of, set_look
from ivihumans.ivihumans_addon.core.cast.generated.assembly import build_figure
from ivihumans.ivihumans_addon.core.cast.skinning import posed
from ivihumans.ivihumans_addon.core.motion.rotations import matrix_of_angles
from ivihumans.ivihumans_addon.core.motion.skeleton import BIND_ANGLES, INDEX, JOINTS
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from mathutils import Matrix


@pytest.fixture
def agent(scene):
    return new_agent(scene, "Ana", (0, 0, 0), 0)


def build(agent, agent_id=1, unit_scale=1.0):
    look = look_of(agent, agent_id, 1.7)
    return next(iter(build_look("Human", look, bpy.context.scene.collection, unit_scale)))


def points_of(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co for vertex in mesh.vertices])


def test_all_that_it_makes_is_marked_and_valid(agent):
    before = set(bpy.data.user_map())
    rig = build(agent)
    made = set(bpy.data.user_map()) - before
    assert {"OBJECT", "MESH", "ARMATURE", "MATERIAL", "KEY"} == {data.id_type for data in made}
    assert all(data.get("ivihumans_baked") for data in made)
    assert {bone.name for bone in rig.data.bones} == set(JOINTS)
    assert not any(child.data.validate() for child in rig.children)


@pytest.mark.parametrize("unit_scale", [1.0, 0.01])
def test_the_armature_bends_the_body_as_modelled(agent, unit_scale):
    rig = build(agent, unit_scale=unit_scale)
    bpy.context.view_layer.update()
    angles = BIND_ANGLES.copy()
    for joint, bend in {"left_upper_leg": -1.2, "left_lower_leg": 1.4, "spine": 0.3}.items():
        angles[INDEX[joint], 0] = bend
        bone = rig.pose.bones[joint]
        rest = bone.bone.matrix_local.to_3x3()
        turn = Matrix(matrix_of_angles(angles[INDEX[joint]]).tolist())
        bone.rotation_quaternion = (rest.inverted() @ turn @ rest).to_quaternion()
    figure = build_figure(look_of(agent, 1, 1.7))
    expected = posed(figure.body, figure.skeleton, angles)
    assert np.abs(points_of(rig.children[0]) * unit_scale - expected).max() < 0.008


def test_building_leaves_the_author_in_edit_mode(agent, scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    hidden = bpy.data.collections.new("Hidden")
    hidden.hide_viewport = True
    scene.collection.children.link(hidden)
    rig, *_ = build_look("Human", look_of(agent, 1, 1.7), hidden, 1.0)
    assert (len(rig.data.bones), rig.mode) == (len(JOINTS), "OBJECT")
    assert (bpy.context.object, cube.mode) == (cube, "EDIT")
    assert list(bpy.data.scenes) == [scene]


def test_materials_are_shared_but_an_authors_own_is_left_alone(agent):
    set_look(agent, finish="WHITE")
    (first,) = {slot.material for child in build(agent).children for slot in child.material_slots}
    assert build(agent, 2).children[0].active_material == first
    del first["ivihumans_baked"]
    second = build(agent, 3).children[0].active_material
    assert second != first
    assert build(agent, 4).children[0].active_material == second


def test_workbench_and_the_renderers_get_the_same_colour(agent):
    set_look(agent, top="SWEATER", top_colour=(0.8, 0.1, 0.05))
    colours = []
    for material in build(agent).children[0].data.materials:
        shader = next(n for n in material.node_tree.nodes if n.type == "BSDF_PRINCIPLED")
        assert tuple(shader.inputs["Base Color"].default_value) == tuple(material.diffuse_color)
        colours.append(tuple(material.diffuse_color))
    assert pytest.approx((0.8, 0.1, 0.05, 1)) in colours


@pytest.mark.parametrize("traits", [{"detail": "LIGHT"}, {"finish": "GHOST"}])
def test_light_people_and_ghosts_are_one_mesh(agent, traits):
    set_look(agent, **traits)
    (body,) = build(agent).children
    assert body.data.shape_keys is None
    assert not body.data.validate()
    assert (body.active_material.diffuse_color[3] < 1) == ("finish" in traits)


def test_a_look_is_kept_in_the_file_and_none_lets_it_vary_again(agent, tmp_path):
    varied = look_of(agent, 1)
    set_look(agent, seed=4, hair="bun", age=70, skin_colour=np.array([0.3, 0.2, 0.1]))
    chosen = look_of(agent, 1)
    assert (chosen.hair.name, chosen.age) == ("BUN", 70)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "look.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "look.blend"))
    agent = bpy.data.objects["Ana"]
    assert look_of(agent, 1) == chosen
    set_look(agent, seed=None, hair=None, age=None, skin_colour=None)
    assert look_of(agent, 1) == varied


def test_a_crowd_of_children_is_simulated_at_childrens_heights(scene):
    crowd = new_crowd(scene, "Class", [(x, 0, 0) for x in range(10)], 0)
    set_look(crowd, age=7)
    heights = [member.agent.height for member in members(scene)]
    assert max(heights) < 1.4
    assert len(set(heights)) > 5


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"hat": "BOWLER"}, "no setting 'hat'"),
        ({"hair": "MOHICAN"}, "'Ana': hair must be one of VARIED, BALD"),
        ({"age": 200}, "from 3 to 100"),
        ({"age": float("nan")}, "finite"),
        ({"age": "old"}, "a number"),
        ({"seed": 1.5}, "a whole number"),
        ({"top_colour": (255, 0, 0)}, "top_colour must be from 0 to 1"),
        ({"top_colour": (1, (0, 0))}, "3 numbers"),
    ],
)
def test_a_bad_trait_is_named_and_nothing_is_stored(agent, traits, message):
    before = chosen_traits(agent)
    with pytest.raises(AuthoringError, match=message):
        set_look(agent, top="COAT", **traits)
    assert chosen_traits(agent) == before


def test_only_agents_have_looks(scene):
    with pytest.raises(AuthoringError, match="'Table' is not an agent"):
        set_look(bpy.data.objects.new("Table", None), age=30)


def test_copy_shuffle_and_reset(agent, scene):
    other = new_agent(scene, "Ben", (1, 0, 0), 0)
    untouched = chosen_traits(other)
    set_look(agent, finish="WHITE", build=0.5)
    bpy.context.view_layer.objects.active = agent
    with pytest.raises(RuntimeError, match="should look like 'Ana'"):
        bpy.ops.ivihumans.copy_look()
    other.select_set(True)
    bpy.ops.ivihumans.copy_look()
    assert chosen_traits(other) == chosen_traits(agent) != untouched
    bpy.ops.ivihumans.shuffle_look()
    assert look_of(agent, 1) != look_of(other, 1)
    bpy.ops.ivihumans.reset_look()
    assert chosen_traits(agent) == untouched
