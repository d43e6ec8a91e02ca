"""Freeze gives posed people who are what the bake shows at that frame."""

import bpy
import numpy as np
import pytest
import seats
import sets
from humanoids import humanoid
from ivihumans import api
from posed import points, velocities
from scipy.spatial import KDTree

pytestmark = pytest.mark.slow

FRAME = 70


@pytest.fixture
def agents(scene):
    api.set_walkable(sets.floor(14, 14))
    api.make_smart(chair := seats.made("Chair", seats.CHAIR, 0, 3), "CHAIR")
    door = api.add_key_location("Door", (6, 0, 0))
    ana, ben = api.add_agent("Ana", (-3, 0, 0), route=[door]), api.add_agent("Ben", (0, 2.2, 0))
    api.add_step(ben, "SIT", chair, seconds=20)
    api.add_cue(ana, "WAVE", 2)
    api.set_rig(cy := api.add_agent("Cy", (-3, -3, 0), route=[door]), humanoid())
    api.bake(api.simulate(5))
    scene.frame_set(FRAME)
    return ana, ben, cy


def baked(agent):
    rig = api.baked_rig(agent)
    return np.concatenate([points(each) for each in rig.children if not each.hide_render])


def showing():
    scene = bpy.context.scene
    return {
        o.name for o in scene.objects if o.type == "MESH" and o.visible_get() and o.visible_camera
    }


def test_each_is_where_the_bake_has_them_and_moves_as_fast(scene, agents):
    now, before = [*map(baked, agents)], showing()
    scene.frame_set(FRAME, subframe=0.5)
    speeds = [(baked(each) - own).mean(axis=0) * 48 for each, own in zip(agents, now, strict=True)]
    scene.frame_set(FRAME)
    frozen = sorted(api.freeze(), key=lambda each: each.name)
    for person, own, speed in zip(frozen, now, speeds, strict=True):
        assert np.percentile(KDTree(points(person)).query(own)[0], 99) < 0.02, person.name
        assert np.abs(velocities(person).mean(axis=0) - speed).max() < 0.08
    assert showing() == {"Floor", "Chair", "Ana Posed", "Ben Posed", "Cy Posed"}
    assert not [each for each in api.check_scene() if "out of date" in str(each)]

    place = points(frozen[0]).mean(axis=0)
    api.swap_people(frozen[0])
    assert 0 < np.linalg.norm(points(frozen[0]).mean(axis=0) - place) < 0.25
    api.bake()
    assert showing() == before and len(api.posed_people()) == 3


def test_an_unbaked_crowd_is_frozen_as_its_instances_look_and_again_at_another_frame(scene):
    api.set_walkable(sets.floor(14, 14))
    api.populate("Crowd", count=3)
    api.simulate(1)
    scene.ivihumans_bake.method, scene.ivihumans_instances.variety = "INSTANCES", 1
    scene.frame_set(90)
    with pytest.raises(api.AuthoringError, match="outside the take"):
        api.freeze()
    scene.frame_set(5)
    first = api.freeze()
    assert len({len(each.data.vertices) for each in first}) < 3
    scene.frame_set(20)
    second = {each.name for each in api.freeze()}
    assert showing() == {"Floor", "Crowd", *second} and len(second) == 3
    api.unfreeze()
    assert len(showing() - {"Floor", "Crowd"}) == 1 and not showing() & second
