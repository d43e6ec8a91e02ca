"""Gaze, cues, and the mixing of motions."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.registry import verb_named, verbs
from ivihumans.ivihumans_addon.core.geometry import turned, unit
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.clip_feet import LEG_JOINTS
from ivihumans.ivihumans_addon.core.motion.cues import Cue
from ivihumans.ivihumans_addon.core.motion.face import EXPRESSIONS
from ivihumans.ivihumans_addon.core.motion.face_names import SHAPES
from ivihumans.ivihumans_addon.core.motion.mixer import Layer, mix_layers
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import SIGNS, Physique, Placement, Poses
from ivihumans.ivihumans_addon.core.motion.signals import spans
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, LIMITS, Part, skeleton_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import stepped, walk

RATE = 48
ADULT = Physique(skeleton_of(1.75))


def acted(tracks, *cues, physique=ADULT):
    count = (len(tracks.root) - 1) * RATE // 24
    return animate(stepped(tracks), {0: Performer(3, physique, cues=cues)}, count, RATE)[0]


def cue(verb, *arguments, **options):
    return Cue(verb_named(verb).gesture, *arguments, **options)


def aimed(verb, target, start=2.0, duration=2.0, **options):
    return cue(verb, start, duration, np.array([target], float), **options)


def place(motion, joint):
    local = Placement(motion.physique, motion.poses).position(INDEX[joint])
    return motion.root + turned(local, motion.yaw)


def bearing(motion, joint):
    turn = Placement(motion.physique, motion.poses).rotation(INDEX[joint])
    way = turned(rotations.rotate(turn, -rotations.Y), motion.yaw)
    return np.arctan2(way[:, 1], way[:, 0])


def test_eyes_lead_then_the_head_then_the_torso():
    tracks = walk(5)
    tracks.gaze[24:] = (1, 4, 1.64)
    motion = acted(tracks)
    eyes, head, chest = (bearing(motion, joint) for joint in ("left_eye", "head", "upper_chest"))
    assert eyes[-1] == pytest.approx(np.arctan2(4, 1), abs=0.04)
    assert eyes[-1] > head[-1] > chest[-1] > 0.15
    halfway = [np.argmax(each > each[-1] / 2) for each in (eyes, head, chest)]
    assert RATE - 3 <= halfway[0] < halfway[1] < halfway[2]


def test_blinks_come_at_a_human_rate():
    blink = acted(walk(60)).face["eyeBlinkLeft"]
    assert 10 <= len(spans(blink > 0.9)) <= 25
    assert (blink > 0.5).mean() < 0.06


@pytest.mark.parametrize("name", [name for name in EXPRESSIONS if name != "NEUTRAL"])
def test_an_expression_comes_and_goes_on_arkit_shapes(name):
    face = acted(walk(3), cue("EXPRESSION", 1, 1.5, name=name, weight=0.5)).face
    assert face.keys() <= set(SHAPES)
    shape, weight = max(EXPRESSIONS[name].items(), key=lambda item: "eye" not in item[0])
    assert (face[shape][0], face[shape].max(), face[shape][-1]) == (0, weight / 2, 0)


@pytest.mark.parametrize("seed", range(24))
def test_a_hand_reaches_anything_before_it_within_limits(seed):
    random = np.random.default_rng(seed)
    # Whatever is further or to the side is stepped up to in the take.
    angle, far = random.uniform(0.5, 0.7) * SIGNS[seed % 2], random.uniform(0.3, 0.42)
    target = (far * np.cos(angle), far * np.sin(angle), random.uniform(0.08, 1.8))
    motion = acted(walk(7), aimed("REACH", target, 2.5, side=seed % 2))
    assert np.linalg.norm(motion.palm(seed % 2)[round(3.5 * RATE)] - target) < 0.02
    angles = motion.poses.angles
    assert (angles >= LIMITS[:, None, :, 0]).all() and (angles <= LIMITS[:, None, :, 1]).all()
    assert np.linalg.norm(np.diff(motion.palm(seed % 2), axis=0), axis=1).max() * RATE < 5
    assert place(motion, "left_toes")[:, 2].min() > 0.015
    assert not motion.misses


def test_what_cannot_be_done_is_reported():
    far = aimed("REACH", (4, 0, 4))
    assert [cue for cue, _ in acted(walk(5, 1.3), far, cue("WAVE", 1, 3)).misses] == [far]


def test_pointing_lines_the_arm_up_with_the_target():
    target = np.array([6, -4, 3])
    motion = acted(walk(5), aimed("POINT", target))
    shoulder, finger = (
        place(motion, f"right_{j}")[3 * RATE] for j in ("upper_arm", "index_distal")
    )
    assert unit(finger - shoulder) @ unit(target - shoulder) > 0.99


def test_waving_raises_a_hand_and_nodding_dips_the_head():
    motion = acted(walk(5), cue("WAVE", 0.5, 2.5, side=0), cue("NOD", 3.5, 1.1))
    hand = motion.palm(0)[RATE : 2 * RATE]
    assert hand[:, 2].min() > 1.45 and np.ptp(hand[:, 1]) > 0.12
    pitch = motion.poses.angles[INDEX["head"], :, 0]
    assert len(spans(pitch > pitch[3 * RATE] + 0.08)) == 2


def test_someone_sits_down_behind_the_root_and_stands_up_again():
    seat = (-0.385, 0, 0.45)
    motion = acted(walk(14), aimed("SIT", seat, 1, 10))
    hips = (place(motion, "left_upper_leg") + place(motion, "right_upper_leg")) / 2
    assert hips[6 * RATE] == pytest.approx((-0.385, 0, 0.535), abs=0.03)
    assert place(motion, "left_foot")[6 * RATE, [0, 2]] == pytest.approx((0, 0.085), abs=0.03)
    assert hips[-1] == pytest.approx((0, 0, 0.91), abs=0.05)


def test_on_a_bar_stool_the_feet_leave_the_floor_and_the_thighs_clear_the_seat():
    motion = acted(walk(14), aimed("SIT", (-0.385, 0, 0.78), 1, 10))
    hip, knee, foot = (place(motion, f"left_{n}")[:, 2] for n in ("upper_leg", "lower_leg", "foot"))
    assert hip[6 * RATE] == pytest.approx(0.865, abs=0.03) and knee[6 * RATE] > 0.74
    assert foot[6 * RATE] > 0.3 and foot[-1] < 0.1 and np.abs(np.diff(foot)).max() < 2.5 / RATE


def test_an_agent_walks_carries_and_looks_aside_at_once():
    plain = acted(walk(6, 1.3))
    busy = acted(walk(6, 1.3), cue("CARRY", 0, 6), aimed("LOOK", (30, 60, 1.6), 0, 6))
    rows = slice(2 * RATE, 4 * RATE)
    assert np.allclose(place(busy, "left_foot"), place(plain, "left_foot"), atol=0.005)
    cup, free = ((busy.palm(side) - busy.root)[rows] for side in (1, 0))
    assert cup[:, 2].min() > 1.0 and np.ptp(cup[:, 0]) < 0.4 * np.ptp(free[:, 0])
    assert bearing(busy, "head")[rows].min() > 0.8


def test_layers_mix_by_part_priority_and_weight():
    def layer(angle, weight, priority, part=Part.LEFT_ARM, **options):
        poses = Poses.zero(1)
        poses.angles[:] = angle
        return Layer(poses, slice(0, 1), np.array([weight]), frozenset({part}), priority, **options)

    def mixed(*layers):
        poses = Poses.zero(2)
        poses.angles[:] = 1
        mix_layers(poses, layers)
        assert (poses.angles[:, 1] == 1).all() and (poses.angles[INDEX["right_hand"]] == 1).all()
        return poses.angles[INDEX["left_hand"], 0, 0]

    assert mixed(layer(3, 0.5, 0)) == 2
    assert mixed(layer(3, 1, 0), layer(5, 1, 0)) == 4
    assert mixed(layer(3, 1, 1), layer(5, 1, 0)) == 3
    assert mixed(layer(3, 0.25, 1), layer(5, 1, 0)) == 4.5
    assert mixed(layer(3, 1, 1), layer(2, 0.5, 0, additive=True)) == 4
    assert mixed(layer(3, 1, 1, Part.HEAD)) == 1


@pytest.mark.parametrize("seed", range(20))
def test_any_cues_on_any_take_give_finite_poses_within_limits(seed):
    random = np.random.default_rng(seed)
    seconds = random.choice([1 / 24, 0.5, 6])
    speed = [(time, random.choice([0, 0, 0.05, 1.3, 10])) for time in range(7)]
    tracks = walk(seconds, speed, random.choice([0, 0, 9]))
    rows = len(tracks.root)
    for posture in (Posture.ABSENT, Posture.RIDING):
        tracks.posture[slice(*np.sort(random.integers(-rows, 2 * rows, 2).clip(0)))] = posture
    tracks.root[random.integers(2 * rows) :, 0, 1] += 30
    tracks.gaze[rows // 2 :] = tracks.root[-1] + (0, 0, 1.6)
    posed = [n for n, verb in verbs().items() if verb.gesture and not verb.gesture.plays_clip]
    cues = [
        aimed(
            random.choice(posed),
            random.normal(size=3) * random.choice([0, 1, 50]),
            random.uniform(-6, 8),
            random.choice([0.2, 2, 1000]),
            side=random.integers(2),
            name="SAD",
            weight=random.choice([0, 0.5, 1]),
        )
        for _ in range(5)
    ]
    with np.errstate(all="raise", under="ignore"):
        motion = acted(tracks, *cues, physique=Physique(skeleton_of(random.choice([0.5, 1.7, 3]))))
    angles = motion.poses.angles.copy()
    assert np.isfinite(angles).all()
    for low in (each for each in cues if each.gesture.low):  # whose legs may pass them
        during = np.flatnonzero((motion.times >= low.start) & (motion.times <= low.end))
        angles[np.ix_(LEG_JOINTS, during)] = 0
    assert (angles >= LIMITS[:, None, :, 0]).all() and (angles <= LIMITS[:, None, :, 1]).all()
    assert np.isfinite([motion.root, motion.poses.shift]).all()
