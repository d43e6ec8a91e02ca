"""A baked body passes under what is lower than it is, and stands upright elsewhere."""

import bpy
import numpy as np
import pytest
from footfalls import add_agents, measure_feet, take_for
from humanoids import humanoid
from ivihumans import api
from paces import level, walk
from sets import box, floor, mesh_object


def skin_of(agent):
    graph, points = bpy.context.evaluated_depsgraph_get(), []
    for obj in (each.evaluated_get(graph) for each in api.baked_rig(agent).children):
        own, matrix = np.empty((len(obj.data.vertices), 3), "f"), np.array(obj.matrix_world)
        obj.data.vertices.foreach_get("co", own.ravel())
        points.append(own @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(points)


@pytest.mark.slow
def test_heads_clear_beams_thin_lintels_and_low_ceilings(scene):
    floor(20, 20)
    box("Beam", (2.4, -1, 1.9), (2.6, 1, 2.1))
    mesh_object("Lintel", [(2.5, 2, 1.6), (2.5, 4, 1.6), (2.5, 4, 3), (2.5, 2, 3)], [(0, 1, 2, 3)])
    box("Ceiling", (2, 5, 1.55), (3, 7, 1.6))
    agents = [api.add_agent(f"{h} m", (0, 0, 0), height=h) for h in (2.0, 1.8)]
    for agent in agents:
        api.set_look(agent, detail="LIGHT", hair="BALD")
    agents += add_agents(1, humanoid())
    api.bake(take_for(agents, [walk(4, 1.3, at=(0, 3 * n)) for n in range(3)]))
    highest, crowns = np.zeros(3), []
    for frame in range(1, 97, 2):
        scene.frame_set(frame)
        skins = [skin_of(agent) for agent in agents]
        crowns.append([skin[:, 2].max() for skin in skins])
        for n, (skin, half) in enumerate(zip(skins, (0.1, 0.03, 0.5), strict=True)):
            highest[n] = skin[np.abs(skin[:, 0] - 2.5) < half, 2].max(initial=highest[n])
    gaps = np.array([1.9, 1.6, 1.55]) - highest
    assert gaps.min() > 0 and gaps.max() < 0.15
    assert min(crowns[0][0], crowns[-1][0]) > 1.94
    assert np.abs(np.diff(crowns, axis=0)).max() < 0.1
    for feet in measure_feet(agents, [level] * 3, 4):
        assert feet.slides.max() < 0.02


@pytest.mark.slow
def test_whoever_of_a_crowd_ducks_gets_a_rig(scene):
    api.set_walkable(floor(8, 8))
    box("Beam", (-0.1, -4, 1.6), (0.1, 4, 1.9))
    api.add_key_location("Beyond", (3, 0, 0), radius=1)
    for name, y, age in (("Tall", -1, 30), ("Short", 1, 6)):
        crowd = api.add_crowd(name, [(-1, y, 0)], route=["Beyond"], senses=False)
        api.set_look(crowd, detail="LIGHT", age=age, body="MASCULINE")
    scene.ivihumans_instances.most_rigs = 0
    take = api.simulate(2)
    assert [event.agent for event in take.events if event.kind == "ducked"] == ["Tall.0001"]
    api.bake()
    assert [obj.name for obj in scene.objects if obj.type == "ARMATURE"] == ["Tall.0001 Rig"]
