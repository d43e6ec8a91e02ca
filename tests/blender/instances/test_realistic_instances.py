"""Realistic people as instances: their colours, their levels of detail, and promoting one."""

import bpy
import numpy as np
import pytest
from instancing import (
    COARSE,
    FULL,
    LIGHT,
    MIDDLE,
    add_camera,
    add_crowd,
    bake_instances,
    rendered,
    show_all,
    shown,
    use_cycles,
)
from ivihumans import api
from paces import walk
from sets import fresh_scene

pytestmark = pytest.mark.slow
COUNT, PIXELS = 4, 52


@pytest.fixture(scope="module")
def row(test_data):
    """People of one body, who stand facing the camera, each in a square of the picture."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IVIHUMANS_PACKS", str(test_data))
        scene = fresh_scene()
        crowd = add_crowd(COUNT, height=1.7)
        api.set_look(crowd, kind="REALISTIC", top="SWEATER", bottom="TROUSERS", hair="BOB")
        api.set_idle_life(crowd, idle_life=False)  # a rig draws poses of its own
        bake_instances([walk(1, heading=-np.pi / 2, at=(n, 0)) for n in range(COUNT)])
        size = PIXELS // 2 * COUNT, PIXELS
        add_camera(((COUNT - 1) / 2, -10, 0.9), size=size, type="ORTHO", ortho_scale=COUNT)
        use_cycles(32)
        yield scene


def people_at(level):
    """(person, y, x, 4)"""
    show_all(level, 0.85 * PIXELS)
    return np.stack(np.split(rendered(1), COUNT, axis=1))


def chests(people):
    """Nearly as sRGB."""
    return np.median(people[:, 31:36, 11:15, :3], axis=(1, 2)) ** 0.45


def test_each_level_is_lighter_and_looks_the_same(row):
    full, points = people_at(FULL), [len(shown(1)[0][1])]
    tops = chests(full)
    assert np.ptp(tops, axis=0).max() > 0.1, "they share a body, but not its colours"
    for level in (MIDDLE, LIGHT, COARSE):
        people = people_at(level)
        points.append(len(shown(1)[0][1]))
        assert chests(people) == pytest.approx(tops, abs=0.04)
        assert np.abs(people - full).sum() < 0.1 * full.sum()
    assert points[0] > 3 * points[1] and points[2] > 2 * points[3]


def test_only_the_largest_few_get_the_heaviest_mesh(row):
    show_all(FULL, 0)
    heavy = len(shown(1)[0][1])
    row.camera.data.type, row.camera.location.y = "PERSP", -6
    row.camera.location.x = -20
    row.camera.rotation_euler.z = -1.3
    try:
        row.ivihumans_instances.most_full = 25 * 2 - 1
        assert [len(shown(1)[n][1]) == heavy for n in range(COUNT)] == [True, True, False, False]
    finally:
        row.ivihumans_instances.property_unset("most_full")
        row.camera.data.type, row.camera.location = "ORTHO", ((COUNT - 1) / 2, -10, 0.9)
        row.camera.rotation_euler.z = 0


def test_a_promoted_member_looks_as_their_instance_did(row):
    before = people_at(FULL)
    api.promote_member("Crowd.0003")
    assert 2 not in shown(1) and bpy.data.objects["Crowd.0003 Rig"]
    after = people_at(FULL)
    assert chests(after) == pytest.approx(chests(before), abs=0.03)
    assert np.abs(after - before)[2].sum() < 0.15 * before[2].sum()
