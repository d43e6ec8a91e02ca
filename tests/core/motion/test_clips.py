"""Measuring clips and playing them in step. The built-in gait stands in for captured motion."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.geometry import turned
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.clips import clip_of, stride_of
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.playback import GaitClips
from ivihumans.ivihumans_addon.core.motion.pose import UPPER_ARMS, UPPER_LEGS, Physique, Poses
from ivihumans.ivihumans_addon.core.motion.signals import spans
from ivihumans.ivihumans_addon.core.motion.skeleton import skeleton_of
from ivihumans.ivihumans_addon.core.motion.style import Style
from paces import stepped, walk

RATE = 48
ACTOR, CHILD = Physique(skeleton_of(1.75)), Physique(skeleton_of(1.2))


def captured(speed, start=0, root_motion=False):
    """Several strides that begin anywhere, with a wide swing of the arms."""
    performer = Performer(1, ACTOR, Style(arm_swing=2.4))
    motion = animate(walk(5, speed, heading=0.8), {0: performer}, 5 * RATE, RATE)[0]
    angles, shift = motion.poses.angles.copy(), motion.poses.shift
    if root_motion:
        hips = rotations.about(rotations.Z, motion.yaw), rotations.from_angles(angles[0])
        angles[0] = rotations.to_angles(rotations.multiply(*hips))
        shift = motion.root + turned(shift, motion.yaw)
    poses = Poses(angles, shift).rows(slice(start, None))
    return stride_of(clip_of(ACTOR, poses, (len(poses.shift) - 1) / RATE), ACTOR, "Captured")


@pytest.mark.parametrize("root_motion", [False, True])
@pytest.mark.parametrize("speed", [0.9, 1.5, 3.2])
def test_a_clips_speed_is_measured_from_its_feet(speed, root_motion):
    assert captured(speed, 11, root_motion).speed(ACTOR) == pytest.approx(speed, rel=0.06)


def test_playback_follows_the_agents_speed():
    clip = captured(1.2)

    def period(speed):
        performer = Performer(1, ACTOR, sources=(GaitClips(walk=clip),))
        motion = animate(walk(10, speed), {0: performer}, 10 * RATE, RATE)[0]
        return np.diff(spans(motion.poses.angles[UPPER_ARMS[0], :, 0] > 0.3)[1:, 0]).mean() / RATE

    assert period(1.2) == pytest.approx(clip.duration, rel=0.04)
    assert period(0.9) > 1.1 * period(1.2) > 1.2 * period(1.6)


def test_a_walk_and_a_run_blend_in_phase_on_another_body():
    clips = GaitClips(walk=captured(1.3, start=7), run=captured(3.0, start=20))
    tracks = stepped(walk(8, [(0, 1.2), (8, 2.4)]), heights=[1.2])
    angles = animate(tracks, {0: Performer(1, CHILD, sources=(clips,))}, 8 * RATE, RATE)[
        0
    ].poses.angles
    arm, thigh = (angles[joint[0], :, 0].reshape(8, RATE) for joint in (UPPER_ARMS, UPPER_LEGS))
    for second in range(8):
        assert np.ptp(arm[second]) > 0.8
        assert np.corrcoef(arm[second], thigh[second])[0, 1] < -0.6
