"""What the one entry point promises: a bounded future, batches, windows, and pluggable sources."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.registry import verb_named
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.cues import Cue, Gesture
from ivihumans.ivihumans_addon.core.motion.hands import OPEN
from ivihumans.ivihumans_addon.core.motion.loops import reference_loops
from ivihumans.ivihumans_addon.core.motion.matching.library import Library
from ivihumans.ivihumans_addon.core.motion.matching.source import Matching
from ivihumans.ivihumans_addon.core.motion.mixer import Layer
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import (
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Poses,
)
from ivihumans.ivihumans_addon.core.motion.rotations import X, about
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, Part, skeleton_of
from ivihumans.ivihumans_addon.core.motion.sources import MotionSource
from ivihumans.ivihumans_addon.core.motion.style import style_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from libraries import analysed, captured
from paces import PACES, jostled, stair_height, stepped, together, walk

ADULT = Physique(skeleton_of(1.75))
SECONDS = 6


def stairs(points):
    return stair_height(points[..., 0]) * (points[..., 1] > 50)


def cue(verb, start, seconds, target=None, **options):
    target = None if target is None else np.array([target], float)
    return Cue(verb_named(verb).gesture, start, seconds, target, **options)


@pytest.fixture(scope="module")
def troupe():
    """Tracks and performers of every kind: jostled, on stairs, riding, away, acting, with clips."""
    ways = [jostled(np.random.default_rng(seed), SECONDS) for seed in range(8)]
    for pace in ("upstairs", "downstairs fast", "walk to run", "turn on the spot", "0.4 m/s"):
        at = (PACES[pace].get("at", (0, 0))[0], 100 * ("stairs" in pace))
        ways.append(walk(SECONDS, **PACES[pace] | {"at": at}))
    ways[0].posture[50:80] = Posture.RIDING
    ways[1].posture[40:75] = ways[2].posture[:30] = Posture.ABSENT
    ways[3].root[70:] += 9
    ways[3].heading[70:] += 2
    ways[4].gaze[30:90] = (3, 3, 1)
    ids, heights = list(range(1, len(ways) + 1)), np.linspace(1.2, 2.0, len(ways)).tolist()
    cast = [
        Performer(who, Physique(skeleton_of(height)), style_of(who))
        for who, height in zip(ids, heights, strict=True)
    ]
    acts = cue("PICK_UP", 0.5, 4, (1, 0.5, 0.4)), cue("PUT_DOWN", 4.6, 1, (1, 0, 1))
    acts += (cue("SAY", 0.2, 9, name="Nobody expects another argument about breakfast today. :)"),)
    cast[5] = replace(cast[5], cues=(*acts, cue("SAY", 3.4, 2, name="Absolutely marvellous")))
    cast[6] = replace(cast[6], sources=(Matching(Library([analysed(captured(1.0))]), 7),))
    cast[7] = replace(cast[7], height=2.1, cues=(cue("POINT", 1, 4, (-5, 0, 2)),))
    cast[11] = replace(cast[11], cues=(cue("WAVE", 2.5, 2), cue("SIT", 4, 9)))
    return stepped(together(*ways), ids, heights), dict(enumerate(cast))


def difference(one, other, rows=slice(None), others=None):
    """The largest, over all that is shown while the agent is present."""

    def shown(motion, rows):
        angles = motion.poses.angles.swapaxes(0, 1).reshape(len(motion.times), -1)
        face = [motion.face.get(name, 0 * motion.yaw) for name in sorted({*one.face, *other.face})]
        whole = np.column_stack([angles, motion.poses.shift, motion.root, motion.yaw, *face])
        return (whole * motion.present[:, None])[rows]

    return np.abs(shown(one, rows) - shown(other, others or rows)).max()


@pytest.mark.slow
@pytest.mark.parametrize(("rate", "now"), [(24, 1.5), (48, 1.0), (48, 2.25), (50, 3.0), (60, 0.5)])
def test_no_pose_depends_on_state_more_than_a_second_ahead(troupe, rate, now):
    tracks, cast = troupe
    later, count = round((now + 1) * 24) + 1, round(now * rate) + 1
    names = ("root", "heading", "head", "phase", "posture", "gaze")
    changed = replace(tracks, **{name: getattr(tracks, name).copy() for name in names})
    for name in names:  # Everyone goes on as their neighbour does.
        track = getattr(changed, name)[later - 1 :]
        other = np.roll(track, 1, axis=1)
        track[1:] = other[1:] + (track[0] - other[0] if name in ("root", "heading", "phase") else 0)
    recast = {
        column: replace(each, cues=tuple(cue for cue in each.cues if cue.start <= now + 1))
        for column, each in cast.items()
    }
    before = animate(tracks, cast, SECONDS * rate, rate, stairs)
    after = animate(changed, recast, SECONDS * rate, rate, stairs)
    assert {c: d for c in cast if (d := difference(before[c], after[c], slice(count))) > 1e-7} == {}
    assert min(difference(before[column], after[column]) for column in cast) > 0.1


@pytest.mark.slow
def test_agents_posed_together_are_as_each_posed_alone(troupe):
    tracks, cast = troupe
    everyone = animate(tracks, cast, SECONDS * 48, 48, stairs)
    for column, performer in cast.items():
        (alone,) = animate(tracks, {column: performer}, SECONDS * 48, 48, stairs).values()
        assert difference(alone, everyone[column]) < 1e-7, column


def test_a_window_is_posed_as_it_is_in_the_whole_take():
    tracks = together(walk(12, 1.3, 0.3), walk(12, [(7, 0), (8, 1.2)]), walk(12, 3.0))
    cast = {n: Performer(n + 1, ADULT, cues=(cue("WAVE", 7, 3),)) for n in range(3)}
    whole, part = animate(tracks, cast, 12 * 24, 24), animate(tracks, cast, 24, 24, start=8.0)
    for column in cast:
        assert difference(whole[column], part[column], slice(8 * 24, 9 * 24), slice(None)) < 0.01


@pytest.mark.slow
def test_rigs_stand_ins_and_puppets_step_on_the_recorded_phase():
    tracks = walk(SECONDS, 1.34, 0.2)
    rig = animate(tracks, {0: Performer(1, ADULT)}, SECONDS * 24, 24)[0]
    phase, loops = tracks.phase[: SECONDS * 24, 0], reference_loops()
    assert rig.phase == pytest.approx(phase, abs=0.002)
    assert not rig.aloft[0, np.abs((phase + 0.5) % 1 - 0.5) < 0.2].any()
    assert rig.aloft[0, np.abs(phase % 1 - 0.5) < 0.05].min() > 0.7
    stand_in = loops.poses.rows(loops.rows_at(0 * phase + 1.34, phase, phase < 0))
    puppet = Poses.joined([loops.pose_at(1.34, each, False) for each in phase[:30]])
    for poses in (stand_in, puppet):
        thighs = poses.angles[UPPER_LEGS[0], :30, 0], rig.poses.angles[UPPER_LEGS[0], :30, 0]
        assert np.abs(np.subtract(*thighs)).max() < 0.1


class Marching(MotionSource):
    """Quick steps with a stiff left leg, and arms that swing high."""

    def cadence(self, speed, physique):
        return 1.25

    def base(self, body):
        poses, swing = Poses.zero(len(body.path.times)), np.sin(2 * np.pi * body.steps.phase)
        poses.angles[list(UPPER_ARMS), :, 0] = np.outer(SIGNS, 0.8 * swing)
        poses.angles[UPPER_LEGS[0], :, 0] = -0.3
        parts = frozenset({Part.LEFT_ARM, Part.RIGHT_ARM, Part.LEFT_LEG})
        yield Layer(poses, slice(None), body.steps.stepping, parts)

    def face(self, times, weights):
        weights["cheekPuff"] = np.ones(len(times))


def test_a_new_source_gives_the_base_pose_and_gestures_and_gaze_mix_over_it():
    tracks = together(walk(SECONDS, 1.3), walk(SECONDS, 1.3))
    tracks.head[..., 0] = 0.8
    marcher = Performer(1, ADULT, sources=(Marching(),), cues=(cue("WAVE", 3, 3),))
    marches, walks = animate(
        tracks, {0: marcher, 1: Performer(1, ADULT)}, SECONDS * 24, 24
    ).values()
    swing = 0.8 * np.sin(2 * np.pi * marches.phase)
    assert marches.poses.angles[UPPER_ARMS[0], :, 0] == pytest.approx(swing, abs=1e-6)
    assert marches.poses.angles[UPPER_LEGS[0], :, 0] == pytest.approx(-0.3)
    assert np.ptp(marches.phase) == pytest.approx(1.25 * np.ptp(walks.phase), rel=0.01)
    assert marches.palm(1)[4 * 24 : 5 * 24, 2].min() > 1.4
    assert marches.poses.angles[INDEX["head"], :, 2].min() > 0.1
    assert marches.face["cheekPuff"].all() and "cheekPuff" not in walks.face


def test_a_new_gesture_is_one_function():
    def clap(body):
        apart = 0.02 + 0.15 * np.sin(2 * np.pi * body.since) ** 2
        for side, sign in enumerate(SIGNS):
            place = np.outer(apart, (sign, 0, 0)) + np.array([0, -0.35, 1.25])
            body.hand_goal(place, about(X, -np.pi / 2), body.fade(0.3), side)
            body.shape_hand(OPEN, body.fade(), side)
        body.shape_face({"jawOpen": 0.5 * body.fade()})

    performer = Performer(1, ADULT, cues=(Cue(Gesture(clap), 1, 3),))
    motion = animate(walk(5, 1.0), {0: performer}, 5 * 24, 24)[0]
    gaps = np.linalg.norm(motion.palm(0) - motion.palm(1), axis=1)
    assert gaps[[48, 54, 60]] == pytest.approx((0.04, 0.34, 0.04), abs=0.02) and gaps[0] > 0.35
    assert motion.face["jawOpen"][[0, 60]] == pytest.approx((0, 0.5))
