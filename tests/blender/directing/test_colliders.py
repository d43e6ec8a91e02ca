import bpy
import ivihumans
import numpy as np
import pytest
import sets
from footfalls import import_character
from ivihumans import api
from shoots import hall, played, reopen, walker


def rigid(obj, kind="ACTIVE"):
    with bpy.context.temp_override(object=obj, active_object=obj):
        bpy.ops.rigidbody.object_add(type=kind)
    return obj


def skittle(name, x, y):
    obj = rigid(sets.box(name, (x - 0.1, y - 0.2, 0.001), (x + 0.1, y + 0.2, 1.0)))
    api.set_footing(obj, "PASSABLE")
    return obj


def has_fallen(obj):
    return abs(obj.matrix_world.to_3x3().normalized()[2][2]) < 0.5


@pytest.fixture
def slab(scene):
    slab = rigid(sets.box("Floor", (-10, -6, -0.5), (10, 6, 0)), "PASSIVE")
    api.set_walkable(slab)
    scene.frame_end = 120


@pytest.mark.slow
def test_agents_knock_things_over_without_the_add_on(slab, scene, tmp_path):
    for y, kind in ((-3, "LIMBS"), (0, "BODY"), (3, "NONE")):
        api.set_collider(walker(kind, (-2, y), (4, y)), kind)
        skittle(f"{kind} Skittle", 0, y)
    first = api.simulate()
    api.bake()
    api.bake(agents=[scene.objects["BODY"]])
    assert len(scene.rigidbody_world.collection.objects) == 4 + 12 + 1
    assert np.array_equal(api.simulate().positions, first.positions)

    ivihumans.unregister()
    objects = reopen(tmp_path).objects
    played(objects["Floor"], range(1, 20))
    assert not any(has_fallen(obj) for obj in objects if "Skittle" in obj.name)
    played(objects["Floor"], range(20, 121))
    assert has_fallen(objects["LIMBS Skittle"])
    pushed, untouched = (objects[f"{kind} Skittle"].matrix_world for kind in ("BODY", "NONE"))
    assert pushed.translation.xy.length > 0.4
    assert np.allclose(untouched.translation, (0, 3, 0.5), atol=0.05)

    ivihumans.register()
    api.clear_bake()
    assert len(bpy.context.scene.rigidbody_world.collection.objects) == 4


@pytest.mark.slow
def test_an_agent_that_has_left_is_in_nobodys_way(slab, scene):
    api.set_collider(walker("Ana", (-1.5, 0), (0, 0), exit=True), "BODY")
    take = api.simulate()
    x, y, _ = take.positions[np.isfinite(take.positions[:, 0, 0]), 0][-1]
    api.bake()
    # It takes over two seconds to fall.
    stone = rigid(sets.box("Stone", (x - 0.1, y - 0.1, 25), (x + 0.1, y + 0.1, 25.2)))
    stone.rigid_body.linear_damping = 0.5
    way = played(stone, range(1, 121))
    assert way[-1, 2] < 0.2 and np.abs(way[way[:, 2] > 0.5, :2] - (x, y)).max() < 0.01


@pytest.mark.slow
def test_capsules_fit_a_scaled_character_and_leave_no_trace(scene, test_data):
    hall()
    rig = import_character(test_data / "characters" / "makehuman_mixamo.fbx")
    api.set_collider(ana := walker("Ana", (-2, 0), (4, 0), rig=rig))
    api.simulate(2)
    before = set(bpy.data.objects)
    api.bake()
    scene.frame_set(40)
    shin = scene.objects["Ana Left Shin Collider"]
    knee, ankle = (
        rig.matrix_world @ api.bone(ana, f"left_{j}").head for j in ("lower_leg", "foot")
    )
    assert (shin.matrix_world.translation - (knee + ankle) / 2).length < 0.01
    assert 0.08 < shin.dimensions.x < 0.15 and 0.4 < shin.dimensions.z < 0.65
    api.clear_bake()
    assert set(bpy.data.objects) == before and scene.rigidbody_world is None


@pytest.mark.slow
def test_instanced_people_get_a_capsule_each_unless_hidden(scene):
    hall()
    scene.ivihumans_instances.variety = 1
    api.set_collider(api.add_crowd("Folk", [(x, 0, 0) for x in range(3)], senses=False))
    api.simulate(0.5)
    api.hide_member("Folk.0002")
    api.move_member("Folk.0003", (0, 2, 0))
    api.bake(method="INSTANCES")
    places = sorted(obj.location.xy[:] for obj in scene.rigidbody_world.collection.objects)
    assert np.allclose(places, [(0, 0), (2, 2)], atol=0.02)
