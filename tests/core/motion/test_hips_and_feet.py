"""The primitives by which a verb places the hips, the feet and the knees."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.cues import Cue, Gesture
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import HANDS, Physique, Placement
from ivihumans.ivihumans_addon.core.motion.rotations import IDENTITY, X, about
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, skeleton_of
from paces import stepped, walk

ADULT, RATE = Physique(skeleton_of(1.75)), 24
MIDDLE = 2 * RATE


def posed(pose):
    """From 1 to 3 s of standing."""
    cues = (Cue(Gesture(pose), 1.0, 2.0),)
    motion = animate(stepped(walk(4)), {0: Performer(3, ADULT, cues=cues)}, 4 * RATE, RATE)[0]
    return Placement(ADULT, motion.poses)


def test_moved_hips_leave_the_feet_planted():
    body = posed(lambda body: body.move_hips((0.1, 0.05, -0.2), (0.3, 0, 0.2), body.fade()))
    assert body.position(0)[MIDDLE, 2] == pytest.approx(body.position(0)[0, 2] - 0.2, abs=0.01)
    assert np.ptp(body.position(INDEX["left_toes"]), axis=0).max() < 0.003


def test_a_step_lifts_the_foot_there_and_back():
    foot = posed(lambda body: body.step(0, (0.1, -0.3, 0.2), body.fade())).position(
        INDEX["left_foot"]
    )
    assert foot[MIDDLE] - foot[0] == pytest.approx((0.1, -0.3, 0), abs=0.005)
    assert foot[-1] == pytest.approx(foot[0], abs=0.002)
    moving = np.linalg.norm(np.diff(foot[:, :2], axis=0), axis=1) > 0.02
    assert (np.maximum(foot[1:, 2], foot[:-1, 2])[moving] > foot[0, 2] + 0.02).all()


def test_a_knee_goes_where_it_is_put():
    thigh, shin = (ADULT.span(INDEX[name]) for name in ("left_lower_leg", "left_foot"))
    hip = np.array([0.088, 0, 0.48])
    knee = hip + thigh * np.array([np.sin(0.3), 0, -np.cos(0.3)])
    ankle = knee + shin * np.array([0, np.cos(0.2), np.sin(0.2)])

    def kneel(body):
        body.place_hips(hip * (0, 1, 1), (0, 0, 0), (0, 0, 0), body.fade())
        body.foot_goal(0, ankle, about(X, 1.5), body.fade(), knee=knee)

    body = posed(kneel)
    assert body.position(INDEX["left_lower_leg"])[MIDDLE] == pytest.approx(knee, abs=0.005)
    assert body.position(INDEX["left_foot"])[MIDDLE] == pytest.approx(ankle, abs=0.005)


def test_a_hand_goal_on_a_joint_goes_with_it():
    chest, place = INDEX["chest"], np.array([0.1, -0.3, 1.1])

    def bow(body):
        body.move_hips((0, 0, -0.1), (0.6, 0, 0.3), body.fade())
        body.hand_goal(place, IDENTITY, body.fade(), side=0, on=chest)

    body = posed(bow)
    wanted = body.point(chest, place - ADULT.skeleton.joints[chest])[MIDDLE]
    assert body.point(HANDS[0], ADULT.palm(0))[MIDDLE] == pytest.approx(wanted, abs=0.01)
