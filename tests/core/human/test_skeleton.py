import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion import skeleton as sk
from ivihumans.ivihumans_addon.core.motion.rotations import from_matrix, matrix_of_angles, to_angles
from scipy.spatial.transform import Rotation


def test_the_body_has_75_degrees_of_freedom_and_each_hand_15_joints():
    assert sk.FREE[: sk.BODY_JOINTS].sum() >= 75
    assert (sk.PARTS == sk.Part.LEFT_HAND).sum() == (sk.PARTS == sk.Part.RIGHT_HAND).sum() == 15
    assert len(set(sk.PARTS)) == 8
    assert (np.arange(len(sk.JOINTS)) > sk.PARENTS).all()


def test_angles_are_a_twist_and_then_a_swing():
    angles = np.random.default_rng(0).uniform(-2.1, 2.1, (200, 3))
    angles[:5, :2] = 0
    swing, twist = (Rotation.from_rotvec(angles * axes) for axes in ((1, 1, 0), (0, 0, 1)))
    expected = (swing * twist).as_matrix()
    assert matrix_of_angles(angles) == pytest.approx(expected, abs=1e-12)
    assert to_angles(from_matrix(3 * expected)) == pytest.approx(angles, abs=1e-9)


def test_limits_hold_the_zero_and_bind_poses_and_are_mirrored():
    for angles in (0, sk.BIND_ANGLES):
        assert ((sk.LIMITS[..., 0] <= angles) & (angles <= sk.LIMITS[..., 1])).all()
    skeleton = sk.skeleton_of(1.7)
    left = skeleton.posed(sk.LIMITS[..., 0] * (sk.PARTS == sk.Part.LEFT_ARM)[:, None])[0]
    extremes = np.where([True, False, False], sk.LIMITS[..., 0], sk.LIMITS[..., 1])
    right = skeleton.posed(extremes * (sk.PARTS == sk.Part.RIGHT_ARM)[:, None])[0]
    assert right[sk.MIRROR] * (-1, 1, 1) == pytest.approx(left)


@pytest.mark.parametrize(
    ("joint", "end", "forwards"),
    [("left_lower_leg", "left_foot", False), ("right_lower_arm", "right_hand", True)],
)
def test_knees_and_elbows_bend_the_human_way(joint, end, forwards):
    angles = np.zeros((len(sk.JOINTS), 3))
    angles[sk.INDEX[joint], 0] = sk.LIMITS[sk.INDEX[joint], 0].mean()
    y = sk.skeleton_of(1.75).posed(angles)[0][sk.INDEX[end], 1]
    assert (-y if forwards else y) > 0.2


# Drillis and Contini's heights of joints, as shares of the stature.
@pytest.mark.parametrize(
    ("joint", "share"),
    [
        ("left_eye", 0.936),
        ("left_upper_arm", 0.818),
        ("left_lower_arm", 0.630),
        ("left_hand", 0.485),
        ("left_upper_leg", 0.530),
        ("left_lower_leg", 0.285),
        ("left_foot", 0.039),
    ],
)
def test_joints_are_where_an_adults_are(joint, share):
    assert sk.skeleton_of(1.6).joints[sk.INDEX[joint], 2] / 1.6 == pytest.approx(share, abs=0.02)
