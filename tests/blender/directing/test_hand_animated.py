"""Cars and characters that the author has keyed are seen, and avoided in good time."""

import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from shoots import arrivals, events_of, hall, key_linearly, path_of, played, speeds_of, walker


def car(speed, passes_at):
    """It drives along +X, and its middle is at the origin after `passes_at` seconds."""
    obj = sets.box("Car", (-2.2, -0.9, 0.2), (2.2, 0.9, 1.5))
    ends = {1: (-speed * passes_at, 0, 0.85), 361: (speed * (15 - passes_at), 0, 0.85)}
    key_linearly(obj, "location", ends)
    return obj


def gaps_to(obj, take, name):
    offsets = path_of(take, name)[:, :2] - played(obj, range(1, take.frame_count + 1))[:, :2]
    return np.linalg.norm(np.maximum(np.abs(offsets) - np.array(obj.dimensions.xy) / 2, 0), axis=1)


@pytest.mark.slow
@pytest.mark.parametrize("speed", [3, 12])
def test_a_walker_lets_a_car_pass(scene, speed):
    hall(20, 16)
    walker("Ana", (0, -6), (0, 5), senses=True)
    vehicle = car(speed, passes_at=4.7)
    take = api.simulate(15)
    assert gaps_to(vehicle, take, "Ana").min() > 0.45
    assert "Ana 1" in arrivals(take, "Ana")
    assert "Car" in [event.subject for event in events_of(take, "Ana", "saw")]
    assert speeds_of(take, "Ana").max() < 2.0, "no leap for safety"
    assert np.abs(path_of(take, "Ana")[:, 0]).max() < 1.5, "nor a detour round where it was"


@pytest.mark.slow
def test_someone_standing_in_the_road_steps_aside_and_back(scene):
    hall(20, 16)
    walker("Ana", (0, 0.2), senses=True, heading=np.pi)
    vehicle = car(8, passes_at=4)
    take = api.simulate(10)
    assert gaps_to(vehicle, take, "Ana").min() > 0.3
    assert np.linalg.norm(take.positions[-1, 0] - (0, 0.2, 0)) < 0.3


@pytest.mark.slow
def test_a_car_that_has_parked_is_walked_round(scene):
    hall(20, 16)
    walker("Ana", (0, -7), (0, 5), senses=True)
    vehicle = sets.box("Car", (-2.2, -0.9, 0.2), (2.2, 0.9, 1.5))
    key_linearly(vehicle, "location", {1: (-12, 0, 0.85), 49: (0, 0, 0.85)})
    take = api.simulate(14)
    assert gaps_to(vehicle, take, "Ana").min() > 0.19 and "Ana 1" in arrivals(take, "Ana")


def character():
    """Its objects stay at (6, 0, 0), while its root bone carries it along -X at 1.25 m/s."""
    rig = bpy.data.objects.new("Hero", bpy.data.armatures.new("Hero"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Root").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    for name, low, high in (("Legs", 0, 0.9), ("Top", 0.9, 1.8)):
        skin = sets.box(name, (-0.15, -0.25, low), (0.15, 0.25, high))
        skin.vertex_groups.new(name="Root").add(range(8), 1, "REPLACE")
        skin.parent, skin.modifiers.new("Skin", "ARMATURE").object = rig, rig
    rig.location.x = 6
    key_linearly(rig.pose.bones["Root"], "location", {1: (0, 0, 0), 241: (-12.5, 0, 0)})
    return rig


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SCENE", "instanced", "hidden"])
def test_a_character_with_root_motion_is_met_where_its_body_is(scene, how):
    hall()
    rig = character()
    if how == "instanced":
        group, holder = bpy.data.collections.new("Cast"), bpy.data.objects.new("Extra", None)
        for obj in (rig, *rig.children):
            scene.collection.objects.unlink(obj)
            group.objects.link(obj)
        holder.instance_type, holder.instance_collection = "COLLECTION", group
        scene.collection.objects.link(holder)
    elif how == "hidden":
        for obj in rig.children:
            obj.hide_viewport = True
    else:
        scene.ivihumans_senses.caster = how
    walker("Ana", (-6, 0.05), (6, 0), senses=True)
    take = api.simulate(11)
    path = path_of(take, "Ana")[:240]
    body = np.column_stack([6 - 1.25 * np.arange(240) / 24, np.zeros((240, 2))])
    gaps = np.linalg.norm(path - body, axis=1)
    assert gaps.min() > 0.55
    assert gaps[np.argmax(np.abs(path[:, 1] - 0.05) > 0.1)] > 2.5, "it gives way early"
    assert np.linalg.norm(take.positions[-1, 0] - (6, 0, 0)) < 0.5, "it left no ghost behind"
    seen = take.tracks.target[:, 0] == take.subjects.index(
        "Extra" if how == "instanced" else "Hero"
    )
    rows = np.flatnonzero(seen[:240])
    looked_at = take.tracks.gaze[rows, 0] + take.tracks.origin
    assert len(rows) > 10 and np.median(np.abs(looked_at[:, 0] - body[rows, 0])) < 0.4


@pytest.mark.slow
def test_a_vehicle_that_a_curve_modifier_carries_is_avoided(scene):
    hall(20, 16)
    walker("Ana", (0, -6), (0, 5), senses=True)
    road = bpy.data.objects.new("Road", bpy.data.curves.new("Road", "CURVE"))
    scene.collection.objects.link(road)
    line = road.data.splines.new("POLY")
    line.points.add(1)
    line.points[0].co, line.points[1].co = (40, 0, 0, 1), (-40, 0, 0, 1)
    tram = sets.box("Tram", (-2.2, -0.9, 0.2), (2.2, 0.9, 1.5))
    tram.modifiers.new("Rails", "CURVE").object = road
    key_linearly(tram, "location", {1: (21, 0, 0.85), 241: (61, 0, 0.85)})
    path = path_of(api.simulate(10), "Ana")[:, :2]
    offsets = path - np.column_stack([19 - 4 * np.arange(240) / 24, np.zeros(240)])
    assert np.linalg.norm(np.maximum(np.abs(offsets) - (2.2, 0.9), 0), axis=1).min() > 0.45
    assert path[-1, 1] > 2
