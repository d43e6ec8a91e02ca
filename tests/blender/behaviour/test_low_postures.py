"""Kneeling, sitting on the ground, lying and handrails, from the panels' calls to a bake."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import position, problems, room
from instancing import add_camera, shown
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.viewport import figures
from ivihumans.ivihumans_addon.blender.pipeline.viewport.mannequin import model
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.geometry import turned
from seats import joint, made, sofa

pytestmark = pytest.mark.slow


def shown_actions(take, verb):
    return [each for each in actions_of(take) if each.verb == verb and each.shown]


def test_a_timed_lie_down_at_the_first_frame_opens_on_the_sofa_and_keeps_sitters_off(scene):
    room()
    api.make_smart(seat := made("Sofa", sofa(2.0), y=2), "BENCH")
    ana, ben = (api.add_agent(n, (x, -1, 0), senses=False) for n, x in (("Ana", 0), ("Ben", 2)))
    api.add_gesture(ana, "LIE_DOWN", target=seat)
    api.add_step(ben, "SIT", seat)
    take = api.simulate(6)
    api.bake(agents=[ana])
    head, hips = (joint(ana, name, 1) for name in ("head", "hips"))
    assert 0.45 < head[2] < 0.75 and 0.45 < hips[2] < 0.65
    assert 1.6 < head[1] < 2.25 and abs(head[0] - hips[0]) > 0.5
    assert not shown_actions(take, "SIT")


def test_a_share_of_a_crowd_lies_down_over_a_spread_and_shows_so_as_instances(scene):
    room()
    crowd = api.add_crowd("Park", [(x, y, 0) for x in (-2.5, 0, 2.5) for y in (-1, 0, 1, 2)])
    api.add_step(crowd, "LIE_DOWN", share=0.5, spread=2)
    take = api.simulate(11)
    lying = shown_actions(take, "LIE_DOWN")
    assert 3 <= len(lying) <= 9 and np.ptp([each.phases.perform for each in lying]) > 0.8
    assert len({each.parameters["way"] for each in lying}) > 1 and not problems(take)

    seen, poses = figures._of_take(take, 10.8), model(True, low=True).points
    for agent in (each.agent for each in lying):
        points = turned(poses[seen.low[agent]], seen.heading[agent]) * seen.height[agent]
        assert points[:, 2].max() < 0.65 and points[:, 2].min() > -0.08
    assert (seen.low >= 0).sum() == len(lying)

    add_camera((0, -9, 1))
    scene.ivihumans_instances.variety = 1
    with pytest.warns(UserWarning, match="Promote"):
        api.bake(method="INSTANCES")
    tops = np.array([points[:, 2].max() for _, points in shown(260).values()])
    assert (tops < 0.75).sum() == len(lying) and (tops > 1).sum() == 12 - len(lying)


@pytest.mark.parametrize("seconds", [2.5, 6.0, 9.5])  # getting down, down, and getting up
def test_simulate_from_frame_carries_on_a_low_posture(scene, seconds):
    room()
    ana = api.add_agent("Ana", (0, 0, 0), senses=False)
    api.add_step(ana, "SIT_ON_GROUND", seconds=10)
    api.add_step(ana, "GO_TO", api.add_key_location("Door", (5, 0, 0)))
    first = api.simulate(14)
    sets.box("Crate", (-5, -5, 0), (-4, -4, 1))
    again = api.simulate_from(round(24 * seconds) + 1, 14)
    (before,), (after,) = (shown_actions(take, "SIT_ON_GROUND") for take in (first, again))
    assert after.phases.end == pytest.approx(before.phases.end, abs=0.15)
    assert position(again, "Ana", after.phases.end)[0] < 0.05
    assert position(again, "Ana", 13.9) == pytest.approx(position(first, "Ana", 13.9), abs=0.3)


def test_the_old_go_to_the_rail_of_wide_stairs_unasked(scene):
    room(20)
    for n in range(8):
        api.set_walkable(sets.box("Step", (0.29 * n, -2, 0), (6, 2, 0.17 * (n + 1))))
    rail = sets.box("Rail", (-0.4, -1.92, 0.7), (2.4, -1.88, 0.74))
    for vertex in rail.data.vertices:
        vertex.co.z += (vertex.co.x + 1.4) * 0.17 / 0.29
    bpy.context.view_layer.update()
    top = api.add_key_location("Top", (5, 0, 1.36))
    ana = api.add_agent("Ana", (-3, -0.3, 0), route=[top], senses=False)
    api.set_look(ana, age=80, carries="NONE")
    take = api.simulate(10)
    (holding,) = shown_actions(take, "HOLD_HANDRAIL")
    api.bake()
    hand = joint(ana, "right_middle_proximal", 24 * (holding.phases.perform + 0.9))
    assert hand[1] == pytest.approx(-1.9, abs=0.05)
    assert hand[2] == pytest.approx(0.74 + (hand[0] + 0.4) * 0.17 / 0.29, abs=0.06)
    assert position(take, "Ana", 10)[0] > 4

    api.set_gait(ana, handrails="NEVER")
    take = api.simulate(10)
    assert not shown_actions(take, "HOLD_HANDRAIL") and take.positions[:, 0, 1].min() > -0.6
