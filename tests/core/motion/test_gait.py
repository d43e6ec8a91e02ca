"""The procedural gait, before any armature."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.geometry import turned
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import (
    FEET,
    LOWER_LEGS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
)
from ivihumans.ivihumans_addon.core.motion.signals import spans
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, LIMITS, skeleton_of
from ivihumans.ivihumans_addon.core.motion.style import Style, style_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import PACE_SECONDS, PACES, RISE, TREADS, jostled, level, stair_height, stepped, walk

RATE = 48


def moved(tracks, height=1.75, ground=level, who=7):
    performer = Performer(
        who, Physique(skeleton_of(height)), Style() if who == 7 else style_of(who)
    )
    count, tracks = (len(tracks.root) - 1) * RATE // 24, stepped(tracks, [who], [height])
    return animate(tracks, {0: performer}, count, RATE, lambda points: ground(points[..., 0]))[0]


def in_world(motion, joint):
    local = Placement(motion.physique, motion.poses).position(joint)
    return motion.root + turned(local, motion.yaw)


def slides(motion):
    """How far the ball of a foot moves in the latter half of each stance, when it is down."""
    found = []
    for side in range(2):
        ball = in_world(motion, TOES[side])
        for first, last in spans(motion.aloft[side] == 0):
            if last - first > 10:
                found.append(np.ptp(ball[(first + last) // 2 : last], axis=0).max())
    return np.array(found)


@pytest.mark.parametrize("pace", PACES)
def test_no_joint_passes_its_limit_or_pops(pace):
    motion = moved(walk(PACE_SECONDS, **PACES[pace]), ground=PACES[pace].get("height", level))
    angles = motion.poses.angles
    assert (angles >= LIMITS[:, None, :, 0]).all() and (angles <= LIMITS[:, None, :, 1]).all()
    # A sprinter's knee turns at about 20 radians a second; nothing above the legs comes near it.
    rates = np.abs(np.diff(angles, axis=1)).max(axis=(1, 2)) * RATE
    legs = [*UPPER_LEGS, *LOWER_LEGS, *FEET, *TOES]
    assert rates[legs].max() < 30
    assert np.delete(rates, legs).max() < 8
    assert np.abs(np.diff(in_world(motion, INDEX["head"]), 2, axis=0)).max() * RATE**2 < 30


# Speed, height, and steps a second. The walks follow a law that the gait does not use: the 0.57
# power of speed over height, through 1.85 at 1.34 m/s. The runs are typical of joggers.
@pytest.mark.parametrize(
    ("speed", "height", "expected"),
    [
        *[(v, h, 1.85 * (v / h / (1.34 / 1.75)) ** 0.57) for v, h in ((0.8, 1.75), (1.8, 1.75))],
        (1.34, 1.75, 1.85),
        (1.2, 1.55, 1.85 * (1.2 / 1.55 / (1.34 / 1.75)) ** 0.57),
        (3.0, 1.75, 2.7),
        (4.0, 1.75, 2.9),
    ],
)
def test_cadence_is_a_humans(speed, height, expected):
    motion = moved(walk(20, speed), height)
    lifts = spans(motion.aloft[0] > 0)[1:, 0] / RATE
    assert 2 / np.diff(lifts).mean() == pytest.approx(expected, rel=0.1)


def test_a_walk_has_the_joint_angles_of_a_gait_laboratory():
    motion = moved(walk(6, 1.34))
    degrees, stance = np.degrees(motion.poses.angles[..., 0]), motion.aloft[0] == 0
    assert 0.55 < stance.mean() < 0.65
    assert 55 < degrees[LOWER_LEGS[0]].max() < 72
    assert np.median(degrees[LOWER_LEGS[0], stance]) < 22
    assert 40 < np.ptp(degrees[UPPER_LEGS[0]]) < 58
    assert 0.02 < np.ptp(motion.poses.shift[:, 2]) < 0.06
    assert 0.025 < np.ptp(motion.poses.shift[:, 0]) < 0.06
    assert np.corrcoef(degrees[UPPER_ARMS[0]], degrees[UPPER_LEGS[0]])[0, 1] < -0.5


def test_a_run_leaves_the_ground_and_a_walk_does_not():
    flying = [(moved(walk(4, speed)).aloft > 0).all(axis=0).mean() for speed in (1.6, 3.5)]
    assert flying[0] == 0 and 0.15 < flying[1] < 0.5


def test_the_body_leans_into_a_turn():
    for turning in (-1, 1):
        motion = moved(walk(4, 3.0, turning))
        head = Placement(motion.physique, motion.poses).position(INDEX["head"])
        assert 0.08 < turning * head[RATE:-RATE, 0].mean() < 0.4


def test_standing_breathes_and_shifts_its_weight_on_still_feet():
    motion = moved(walk(20))
    assert not motion.aloft.any() and slides(motion).max() < 1e-3
    assert np.ptp(motion.poses.shift[:, 0]) > 0.02
    assert np.ptp(motion.poses.angles[INDEX["chest"], :, 0]) > 0.005


def test_feet_do_not_cross_in_a_sidestep():
    motion = moved(walk(PACE_SECONDS, **PACES["sidestep"]))
    left, right = (Placement(motion.physique, motion.poses).position(foot) for foot in FEET)
    assert (left - right)[:, 0].min() > 0.08


def test_a_rider_stands_while_carried():
    tracks = walk(8, 0.65)
    tracks.root[:, 0, 2] = 0.35 * np.clip(np.arange(len(tracks.root)) / 24 - 2, 0, 4)
    tracks.posture[48:144] = Posture.RIDING
    motion = moved(tracks, ground=lambda x: np.where(x > 3.9, 1.4, 0.0))
    assert not motion.aloft[:, 3 * RATE : 5 * RATE].any()
    assert motion.aloft[:, :RATE].any() and motion.aloft[:, 7 * RATE :].any()
    assert np.abs(in_world(motion, FEET[0])[:, 2] - motion.root[:, 2]).max() < 0.35


def test_feet_do_not_climb_what_lies_beyond_the_end_of_the_take():
    for seconds in 2 + np.arange(6) / 12:
        bench = 1.3 * seconds + 0.25
        motion = moved(walk(seconds, 1.3), ground=lambda x, at=bench: np.where(x > at, 0.3, 0.0))
        assert max(in_world(motion, foot)[:, 2].max() for foot in FEET) < 0.26


def test_a_cut_turns_the_feet_with_the_body():
    tracks = walk(4)
    tracks.root[48:, 0, 0], tracks.heading[48:] = 5, 2.5
    motion = moved(tracks)
    assert motion.yaw[-1] - motion.yaw[0] == pytest.approx(2.5) and motion.root[-1, 0] > 4.99
    assert not motion.aloft.any() and np.abs(np.diff(motion.poses.angles, axis=1)).max() < 0.02


def test_steps_fall_on_every_tread_and_then_back_on_the_recorded_phase():
    for start in (-1.0, -1.2, -1.4):
        tracks = stepped(walk(12, 0.65, at=(start, 0), height=stair_height))
        motion = moved(tracks, ground=stair_height)
        down = np.concatenate(
            [in_world(motion, TOES[s])[motion.aloft[s] == 0, 2] for s in range(2)]
        )
        assert set((down // RISE).astype(int)) == set(range(TREADS + 1))
        assert (motion.phase[-2] - tracks.phase[-2, 0] + 0.5) % 1 == pytest.approx(0.5, abs=0.01)


def test_people_have_their_own_styles():
    swings = {
        round(np.ptp(moved(walk(3, 1.3), who=n).poses.angles[UPPER_ARMS[0], :, 0]), 2)
        for n in range(1, 6)
    }
    assert len(swings) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("speed", [1.3, [(0.5, 0), (1, 1.3)]])
def test_people_who_set_off_together_do_not_march(speed):
    aloft = np.array([moved(walk(4, speed), who=n).aloft for n in range(1, 25)])
    leads = (aloft[:, 0] - aloft[:, 1])[:, 2 * RATE :]
    assert leads.mean(axis=0).std() < 0.5 * leads.std()


@pytest.mark.parametrize("seed", range(12))
def test_feet_stay_planted_on_any_jostled_path(seed):
    random = np.random.default_rng(seed)
    tracks = jostled(random, 12)
    motion = moved(tracks, random.uniform(1.2, 2.0))
    assert slides(motion).mean() < 0.005 and slides(motion).max() < 0.02
    assert np.abs(motion.root[::2] - tracks.root[:-1, 0]).max() < 0.05
    assert motion.poses.shift[:, 2].min() > -0.25 * motion.physique.leg
