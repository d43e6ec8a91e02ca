"""Clapping, cheering, raising a hand and dancing."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.registry import verb_named
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.clapping import clap_times
from ivihumans.ivihumans_addon.core.motion.cues import SITTING, Cue
from ivihumans.ivihumans_addon.core.motion.dancing import WAYS
from ivihumans.ivihumans_addon.core.motion.hands import PALM_DEPTH
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import HANDS, SIGNS, TOES, Physique, Placement
from ivihumans.ivihumans_addon.core.motion.rotations import X, rotate
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, skeleton_of
from paces import walk

RATE = 48
SEAT = Cue(SITTING, -5.0, 50.0, np.array([[-0.4, 0, 0.45]]))


def cue_of(verb, seconds, **settings):
    return Cue(verb_named(verb).gesture, 0.5, seconds, settings=settings)


def acted(cue, *more, agent=3, height=1.75, speed=0.0):
    physique, seconds = Physique(skeleton_of(height)), cue.end + 0.5
    cast = {0: Performer(agent, physique, cues=(cue, *more))}
    motion = animate(walk(seconds, speed), cast, round(seconds * RATE), RATE)[0]
    return motion, Placement(physique, motion.poses)


@pytest.mark.parametrize(
    ("agent", "height", "speed", "more"), [(3, 1.75, 0, ()), (4, 1.1, 1, ()), (5, 2, 0, (SEAT,))]
)
def test_palms_meet_at_each_clap_standing_walking_and_seated(agent, height, speed, more):
    cue = cue_of("CLAP", 3.0)
    motion, body = acted(cue, *more, agent=agent, height=height, speed=speed)
    faces = [rotate(body.rotation(HANDS[side]), -SIGNS[side] * X) for side in range(2)]
    left, right = (
        body.point(HANDS[side], motion.physique.palm(side)) - PALM_DEPTH * height / 1.75 * face
        for side, face in enumerate(faces)
    )
    gaps, claps = np.linalg.norm(left - right, axis=1), clap_times(cue, agent)
    rows = np.ceil(claps * RATE).astype(int)
    assert len(claps) >= 5 and gaps[rows].max() < 0.01
    assert (faces[0] * faces[1]).sum(axis=1)[rows].max() < -0.9
    assert gaps[(rows[1:] + rows[:-1]) // 2].min() > 0.03 * height


def test_each_claps_at_a_tempo_of_their_own_unless_one_is_given():
    free = [np.diff(clap_times(cue_of("CLAP", 20.0), n)).mean() for n in range(1, 30)]
    assert 0.22 < min(free) < 0.27 and 0.36 < max(free) < 0.43
    timed = np.concatenate([clap_times(cue_of("CLAP", 9.0, tempo=100.0), n) for n in range(1, 9)])
    assert np.abs(timed - 0.6 * np.round(timed / 0.6)).max() < 0.045


@pytest.mark.parametrize("verb", ["RAISE_HAND", "CHEER"])
@pytest.mark.parametrize("more", [(), (SEAT,)])
def test_a_hand_goes_over_the_head_and_comes_down(verb, more):
    _, body = acted(cue_of(verb, 2.5, way="BOTH_ARMS"), *more)
    over = (body.position(HANDS[1]) - body.position(INDEX["head"]))[:, 2]
    assert over.max() > 0.12 and max(over[0], over[-1]) < -0.4


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_a_dance_keeps_its_tempo_on_planted_feet(way):
    _, body = acted(cue_of("DANCE", 12.0, way=way, tempo=105.0))
    steady = slice(2 * RATE, 2 * RATE + round(16 * 60 / 105 * RATE))  # 16 beats
    power = np.abs(np.fft.rfft(np.gradient(body.position(0)[steady], axis=0), axis=0)) ** 2
    assert power[4::4].sum() > 0.7 * power[1:].sum()
    assert np.ptp(body.position(0)[steady], axis=0).max() > 0.05
    balls = np.array([body.position(joint) for joint in TOES])
    down = balls[..., 2] - balls[:, :1, 2] < 0.001
    moves = np.linalg.norm(np.diff(balls, axis=1), axis=2)
    assert down.any(axis=0).all() and (moves * down[:, 1:] * down[:, :-1]).max() < 0.001
    assert (balls[..., 2] > balls[:, :1, 2] - 0.002).all()
    assert (np.ptp(balls[..., 0], axis=1).min() > 0.15) == (way == "STEP_TOUCH")


@pytest.mark.slow
def test_no_two_dance_alike_and_a_sitter_stays_on_the_seat():
    cue = cue_of("DANCE", 6.0)
    hands = np.array([acted(cue, agent=n)[1].position(HANDS[0]) for n in range(1, 7)])
    unlike = np.linalg.norm(hands[:, None] - hands, axis=-1).mean(axis=-1)
    assert (unlike + np.eye(6)).min() > 0.02
    _, body = acted(cue, SEAT)
    assert np.ptp(body.position(0), axis=0).max() < 0.03
    assert np.ptp(body.position(HANDS[0]), axis=0).max() > 0.15
