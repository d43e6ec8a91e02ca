"""Sets that other people made. Blender's own ray casts are the judge."""

import bpy
import kits
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import build
from mathutils import Vector


def part_count():
    surface = build(bpy.context).surface
    return len(np.unique(surface.part[surface.kept]))


def assert_walked_soundly(scene, points, step):
    """There is footing under every point, and nothing solid between one and the next."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for here, there in zip(points[:-3:3], points[3::3], strict=False):
        waist, stride = Vector(here) + Vector((0, 0, step + 0.3)), Vector(there - here)
        assert scene.ray_cast(depsgraph, waist, (0, 0, -1), distance=2 * step + 0.3)[0], here
        if stride.length > 1e-6:
            assert not scene.ray_cast(depsgraph, waist, stride, distance=stride.length)[0], here


def walk(scene, start, goal, seconds, step=0.3, speed=1.34):
    api.add_key_location("Goal", goal)
    api.add_agent("Ana", start, speed=speed, route=["Goal"], senses=False)
    points = api.simulate(seconds).positions[:, 0]
    assert np.linalg.norm(points[-1] - goal) < 0.3
    assert_walked_soundly(scene, points, step)
    return points


@pytest.mark.slow
def test_the_level_is_climbed_to_the_deck_over_the_start(scene, test_data):
    kits.level(test_data)
    api.detect_ground()
    api.build_network(**kits.LEVEL_SIZES)
    assert part_count() == 3
    points = walk(scene, (-15, -5, -2.37), (-15, -5, 7.93), 60, step=1.5, speed=2)
    assert points[:, 2].max() > 7


@pytest.mark.slow
def test_the_restaurant_is_one_floor_through_its_doorway(scene, test_data):
    kits.restaurant(test_data)
    api.detect_ground()
    surface = build(bpy.context).surface
    assert part_count() == 1 and surface.regions["top"][surface.kept].max() < 0.05
    points = walk(scene, (-6.5, -5.3, 0), (6, 4, 0), 22)
    assert abs(points[np.argmin(np.abs(points[:, 1])), 0]) < 0.4


@pytest.mark.slow
def test_the_street_joins_its_pavements_and_leaves_out_roofs_and_interiors(scene, test_data):
    kits.street(test_data)
    api.detect_ground()
    surface = build(bpy.context).surface
    assert part_count() == 1 and surface.regions["top"][surface.kept].max() < 1
    walk(scene, (0, -12, 0.5), (5, 10, 0.5), 24)


@pytest.mark.slow
@pytest.mark.parametrize("radius", [0.2, 0.6])
def test_everyone_with_a_path_through_the_level_arrives(scene, test_data, radius):
    kits.level(test_data)
    api.detect_ground()
    api.build_network(**kits.LEVEL_SIZES | {"agent_radius": radius})
    surface, random = build(bpy.context).surface, np.random.default_rng(0)
    level = surface.regions[surface.kept][surface.areas[surface.kept] > 1]
    level = level[level["top"] - level["z"] < 0.3]
    spots = np.column_stack([level["x0"] + level["x1"], level["y0"] + level["y1"], 2 * level["z"]])
    spots, count = random.permutation(spots / 2), 0
    for start, goal in zip(spots[::2], spots[1::2], strict=False):
        if count < 30 and abs(start[2] - goal[2]) > 2 and api.find_path(start, goal) is not None:
            count += 1
            place = api.add_key_location(f"Goal {count}", goal, exit=True)
            api.add_agent(f"Walker {count}", start, speed=2, route=[place], senses=False)
    assert count >= 10
    assert sum(event.kind == "left" for event in api.simulate(150).events) == count
