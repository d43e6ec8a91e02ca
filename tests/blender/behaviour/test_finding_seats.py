"""The Chair and Bench presets, on furniture of many shapes."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import room
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.crowds.seats import seats
from mathutils import Matrix
from seats import CHAIR, STOOL, bench, desk, joint, made, sofa


def found(obj=None):
    """x, y, z and the way that each seat faces, in order of x."""
    rows = [
        (*seat.position, np.cos(seat.heading), np.sin(seat.heading))
        for seat in seats(bpy.context)
        if obj in (None, seat.object)
    ]
    return np.array(sorted(rows))


@pytest.mark.parametrize("turn", [0, 58])
@pytest.mark.parametrize(("width", "arm", "count"), [(0.5, 0.35, 1), (1.1, 0.4, 2), (1.8, 0.2, 3)])
def test_seats_are_on_the_cushion_between_the_arms(scene, width, arm, count, turn):
    obj = made("Sofa", sofa(width, arm), 3, -2, turn)
    api.make_smart(obj, "BENCH" if count > 1 else "CHAIR")
    back = np.array(obj.matrix_world.inverted())
    places, ways = found()[:, :3] @ back[:3, :3].T + back[:3, 3], found()[:, 3:] @ back[:2, :2].T
    assert np.sort(places[:, 0]) == pytest.approx(
        width * ((np.arange(count) + 0.5) / count - 0.5), abs=0.04
    )
    assert places[:, 1:] == pytest.approx(np.tile((-0.19, 0.41), (count, 1)), abs=0.03)
    assert ways == pytest.approx(np.tile((0, -1), (count, 1)), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [0.2, 3, 100])
def test_a_chair_may_be_made_life_size_after_it_is_set_up(scene, scale):
    obj = made("Chair", CHAIR, turn=90)
    obj.scale = [scale] * 3
    api.make_smart(obj, "CHAIR")
    obj.scale = (1, 1, 1)
    assert found()[0] == pytest.approx((0, 0, 0.46, 1, 0), abs=0.15)


def test_a_ledge_too_shallow_for_hips_still_faces_away_from_its_back(scene):
    ledge = [((-0.17, -0.06, 0), (0.17, 0.06, 0.55)), ((-0.17, 0.06, 0), (0.17, 0.09, 0.85))]
    obj = made("Ledge", ledge)
    obj.data.transform(Matrix.Rotation(np.pi, 4, "Z"))
    api.make_smart(obj, "CHAIR")
    assert found()[0, 2:] == pytest.approx((0.55, 0, 1), abs=0.02)


@pytest.mark.slow
def test_a_corner_sofa_has_seats_along_both_backs_and_no_knees_meet(scene):
    long = [((0, -0.8, 0), (2.6, 0, 0.42)), ((0, -0.2, 0), (2.6, 0, 0.8))]
    short = [((0, -2.2, 0), (0.8, 0, 0.42)), ((0, -2.2, 0), (0.2, 0, 0.8))]
    api.make_smart(made("Sofa", long + short), "BENCH")
    places = found()
    assert {tuple(way) for way in places[:, 3:].round(1) + 0.0} == {(0, -1), (1, 0)}
    assert len(places) >= 4 and places[:, 2] == pytest.approx(0.42, abs=0.01)
    knees = places[:, :2] + 0.4 * places[:, 3:]
    assert np.sort(np.linalg.norm(knees[:, None] - knees, axis=2))[:, 1].min() > 0.3


def test_a_swivel_chair_faces_away_from_its_back_wherever_its_feet_point(scene):
    top = [((-0.24, -0.24, 0.44), (0.24, 0.22, 0.5)), ((-0.2, 0.24, 0.6), (0.2, 0.29, 1.05))]
    obj = made("Chair", [*top, ((-0.03, -0.03, 0), (0.03, 0.03, 0.44))])
    obj.data.transform(Matrix.Rotation(0.5, 4, "Z"))
    for turn in (0, 90):
        made("Foot", [((-0.42, -0.3, 0), (0.42, 0.3, 0.06))], turn=turn).parent = obj
    api.make_smart(obj, "CHAIR")
    assert found()[0, 2:] == pytest.approx((0.5, np.sin(0.5), -np.cos(0.5)), abs=0.06)


def test_both_benches_of_a_picnic_table_face_its_top(scene):
    api.make_smart(made("Picnic", [*desk(1.8), *bench(1.8, 0.65), *bench(1.8, -0.65)]), "BENCH")
    _, y, z, _, way = found().T
    assert len(y) == 6 and z == pytest.approx(0.45, abs=0.01)
    assert way == pytest.approx(-np.sign(y), abs=0.01)


def test_a_stool_that_is_under_a_counter_faces_it(scene):
    room()
    sets.box("Counter", (-2, -0.1, 1.0), (2, 0.7, 1.05))
    api.make_smart(made("Stool", STOOL, turn=40), "CHAIR")
    assert found()[0] == pytest.approx((0, 0, 0.75, 0, 1), abs=0.1)


@pytest.mark.parametrize("parts", [CHAIR, sofa(0.55)], ids=["chair", "armchair"])
@pytest.mark.parametrize("parents", [0, 1, 2], ids=["loose", "parented", "grouped"])
def test_seats_of_many_objects_that_are_all_selected_get_one_slot_each(scene, parts, parents):
    group = made("Group", []) if parents == 2 else None
    for x in (0, 2):
        root = made("Seat", []) if parents else None
        for part in parts:
            made("Part", [part], x).parent = root
        if root:
            root.parent = group
    api.make_smart(list(scene.objects), "CHAIR")
    level = parts[0][1][2]
    assert found()[:, [0, 2, 3, 4]] == pytest.approx(
        np.array([(0, level, 0, -1), (2, level, 0, -1)]), abs=0.03
    )


def test_chairs_that_touch_stay_apart(scene):
    chairs = [made("Chair", CHAIR, 0.44 * number) for number in range(3)]
    api.make_smart(chairs, "CHAIR")
    assert [len(found(each)) for each in chairs] == [1, 1, 1]


@pytest.mark.parametrize("name", ["restaurant/chair_B", "restaurant/chair_stool", "city/bench"])
def test_a_slot_lies_on_other_peoples_seats(scene, test_data, name):
    bpy.ops.import_scene.gltf(filepath=str(test_data / f"kits/{name}.gltf"))
    obj = bpy.context.selected_objects[0]
    obj.scale = [4.5 if "bench" in name else 0.8] * 3
    api.make_smart(obj, "BENCH" if "bench" in name else "CHAIR")
    graph = bpy.context.evaluated_depsgraph_get()
    for x, y, z, *way in found():
        hits = [scene.ray_cast(graph, (x, y + d, 3), (0, 0, -1))[1].z for d in (-0.08, 0, 0.08)]
        assert max(hits) == pytest.approx(z, abs=0.02) and 0.3 < z < 0.6
        assert not scene.ray_cast(graph, (x, y, z + 0.1), (*way, 0), distance=1)[0]


@pytest.mark.slow
def test_a_sit_gesture_beside_a_sofas_arm_lands_on_the_cushion(scene):
    room()
    root = made("Sofa", [])
    for part in sofa(1.2, 0.4):
        made("Part", [part]).parent = root
    ana = api.add_agent("Ana", (0.9, -1.0, 0))
    api.add_cue(ana, "SIT", 0, 5, target=root)
    api.bake(api.simulate(3))
    assert joint(ana, "left_upper_leg", 48) == pytest.approx((0.39, -0.19, 0.5), abs=0.06)
