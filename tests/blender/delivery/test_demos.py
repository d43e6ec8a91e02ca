import bpy
import ivihumans
import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.demos import DEMOS


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_fills_an_empty_scene_and_leaves_another_alone(scene, name):
    bpy.ops.ivihumans.load_demo(name=name)
    assert list(bpy.data.scenes) == [scene] and scene.camera
    first = set(scene.objects)

    bpy.ops.ivihumans.load_demo(name=name)
    second = bpy.context.scene
    assert second != scene and set(scene.objects) == first
    assert len(second.objects) == len(first) and first.isdisjoint(second.objects)
    assert ivihumans.api.simulate(seconds=0.5).names


def footprint(obj):
    return shapely.multipoints(
        [(obj.matrix_world @ v.co).xy for v in obj.data.vertices]
    ).convex_hull


def test_the_diners_people_go_round_things_and_each_other_and_notice_things(scene):
    bpy.ops.ivihumans.load_demo(name="diner")
    take = ivihumans.api.simulate()
    places = take.positions[..., :2]

    assert np.nansum(np.linalg.norm(places[6] - places[0], axis=1) > 0.1) >= 4, "mid-activity"
    solid = ("Table", "Booth", "Stool", "Counter", "Jukebox", "Sideboard")
    furniture = [obj for obj in scene.objects if obj.type == "MESH" and obj.name.startswith(solid)]
    people = shapely.multipoints(places[~np.isnan(places[..., 0])])
    assert len(furniture) > 20
    assert min(people.distance(footprint(obj)) for obj in furniture) > 0.12
    first, second = np.triu_indices(len(take.names), 1)
    assert np.nanmin(np.linalg.norm(places[:, first] - places[:, second], axis=2)) > 0.38
    for kind in ("arrived", "noticed"):
        assert {event.agent for event in take.events if event.kind == kind} == set(take.names)
