"""Idle life: what is chosen, and how it meets the body, walls, rails and tables."""

from dataclasses import replace
from functools import cache

import idlers
import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.registry import verb_named
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.cues import CARRYING, SITTING, SPEECH, Cue
from ivihumans.ivihumans_addon.core.motion.idling.arms import palm_skin
from ivihumans.ivihumans_addon.core.motion.idling.habits import CHOICES, HABITS, POSES
from ivihumans.ivihumans_addon.core.motion.idling.planning import plan_idling
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import (
    EYES,
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    TOES,
    UPPER_ARMS,
    Physique,
    Placement,
)
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, skeleton_of
from ivihumans.ivihumans_addon.core.motion.steady import steady_tracks
from ivihumans.ivihumans_addon.core.world.bodies import FEET_AHEAD, Posture
from paces import stepped, together, walk

ADULT, RATE = Physique(skeleton_of(1.75)), 24
HIPS = FEET_AHEAD * 1.75
SEAT = Cue(SITTING, -5.0, 1e4, np.array([[0, HIPS, 0.46]]))
FLOOR = ((-9, -9, -1), (9, 9, 0))
CHAIR = [((-0.2, 0.17, 0.42), (0.2, 0.6, 0.46)), ((-0.2, 0.6, 0.46), (0.2, 0.64, 0.9))]
TABLE = ((-0.6, -0.6, 0.72), (0.6, 0.13, 0.75))


def boxes(*each):
    """A `Reach` into boxes, by slabs."""
    low, high = np.array([FLOOR, *each], float).swapaxes(0, 1)

    def reach(origins, ways, lengths):
        ways = np.where(np.abs(ways) < 1e-9, 1e-9, ways)[:, None]
        one, other = ((side - origins[:, None]) / ways for side in (low, high))
        enter, leave = np.minimum(one, other).max(axis=2), np.maximum(one, other).min(axis=2)
        return np.minimum(
            np.where((enter < leave) & (enter > 0), enter, np.inf).min(axis=1), lengths
        )

    return reach


@cache
def standing(seconds, seated=False):
    """At the origin, facing -Y."""
    tracks = steady_tracks(np.zeros(1), np.zeros(1), np.array([1.75]), seconds)
    own = {n: a[49 : 50 + seconds * RATE] for n, a in vars(tracks).items() if np.ndim(a) > 1}
    own["posture"][:] = Posture.SEATED if seated else Posture.ON_FOOT
    return replace(tracks, start=0.0, **own)


def ask(pose, start=1.0, seconds=6.0):
    return Cue(verb_named("POSE").gesture, start, seconds, settings={"pose": pose})


def planned(cues=(), set_=(), allowed=(), seconds=8, tracks=None, id_=7, body=ADULT, lines=()):
    tracks = tracks or standing(seconds, SEAT in cues)
    who = Performer(id_, body, cues=tuple(cues))
    return tracks, replace(who, idles=plan_idling(tracks, 0, who, allowed, boxes(*set_), lines))


def posed(*arguments, **options):
    tracks, who = planned(*arguments, **options)
    motion = animate(tracks, {0: who}, len(tracks.root) - 1, RATE)[0]
    return motion, Placement(who.physique, motion.poses)


def palms(at, body=ADULT):
    return np.array([at.point(HANDS[side], palm_skin(body, side)) for side in range(2)])


@pytest.mark.slow
@pytest.mark.parametrize("pose", POSES)
def test_each_pose_comes_and_goes_smoothly_and_a_standing_foot_stays(pose):
    for seated in np.flatnonzero([HABITS[pose].stands, HABITS[pose].sits]):
        set_ = [*CHAIR, TABLE] if seated else [((-1, 0.33, 0), (1, 0.4, 2))] * (pose == "LEAN")
        cues = [SEAT] * seated
        (motion, at), (_, plain) = posed([*cues, ask(pose)], set_), posed(cues, set_)
        points, usual = (
            np.array([p.position(j) for j in (*HANDS, *FEET, EYES[0])]) for p in (at, plain)
        )
        away = np.linalg.norm(points - usual, axis=2).max(axis=0)
        assert not motion.misses and away[4 * RATE] > 0.05 and away[[RATE // 2, -1]].max() < 0.01
        assert np.linalg.norm(np.diff(points, 2, axis=1), axis=2).max() < 0.03
        assert seated or np.ptp(at.position(TOES[0]), axis=0).max() < 0.005


@pytest.mark.parametrize("gap", [0.25, 0.45])
def test_a_back_meets_the_wall_and_a_shoulder_one_beside_it(gap):
    _, at = posed([ask("LEAN")], [((-1, gap, 0), (1, 1, 2))])
    blades = at.point(INDEX["upper_chest"], np.array([0, 0.095, 0]))  # of the body with no mesh
    assert blades[3 * RATE : 5 * RATE, 1] == pytest.approx(gap, abs=0.015)
    _, at = posed([ask("LEAN")], [((-1, -1, 0), (-gap, 1, 2))])
    assert at.position(UPPER_ARMS[1])[4 * RATE, 0] == pytest.approx(0.055 - gap, abs=0.015)


def test_forearms_rest_on_a_high_rail_and_hands_on_a_low_one():
    _, at = posed([ask("LEAN")], [((-2, -0.39, 1.0), (2, -0.33, 1.06))])
    for elbow in LOWER_ARMS:
        assert at.position(elbow)[4 * RATE, 1:] == pytest.approx((-0.37, 1.095), abs=0.025)
    for edge in (-0.33, 0.3):
        _, at = posed([ask("LEAN")], [((-2, edge - 0.06, 0.86), (2, edge, 0.92))])
        for palm in palms(at):
            assert palm[4 * RATE, 1:] == pytest.approx((edge - 0.03, 0.92), abs=0.025)


@pytest.mark.parametrize("height", [1.5, 1.9])
def test_elbows_and_hands_lie_on_the_table_and_never_pass_through_it(height):
    body, edge = Physique(skeleton_of(height)), FEET_AHEAD * height - 0.25
    top = ((-0.6, -0.6, 0.72), (0.6, edge, 0.75))
    cues = [SEAT, ask("ELBOWS", 1, 4), ask("DRINK", 5, 6), Cue(SPEECH, 11.0, 5.0)]
    _, at = posed(cues, [top], body=body, seconds=16)
    for elbow in LOWER_ARMS:
        assert at.position(elbow)[3 * RATE, 2] == pytest.approx(0.785, abs=0.012)
    assert palms(at, body)[:, 3 * RATE, 2] == pytest.approx(0.76, abs=0.015)
    hands = np.concatenate(
        [*palms(at, body), *(at.position(INDEX[f"{s}_middle_distal"]) for s in ("left", "right"))]
    )
    assert not ((hands[:, 1] < edge - 0.015) & (np.abs(hands[:, 2] - 0.73) < 0.01)).any()


def test_a_cup_goes_from_the_table_to_the_lips_and_back():
    motion, at = posed([SEAT, ask("DRINK", 1, 7)], [*CHAIR, TABLE], seconds=9)
    places = np.zeros((len(motion.times), 3))
    for prop in motion.props:
        places[prop.rows] = prop.position
    assert places[0] == pytest.approx(places[-1]) and places[0, 2] == pytest.approx(0.75)
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 0.05
    assert np.linalg.norm(places - at.position(EYES[1]), axis=1).min() < 0.2
    lifted = places[:, 2] > 0.76
    assert np.linalg.norm(places - palms(at)[1], axis=1)[lifted].max() < 0.085


def test_knees_cross_where_there_is_room_and_ankles_under_a_table():
    def knees(set_):
        _, at = posed([SEAT, ask("CROSS_LEGS")], set_)
        return np.subtract(*(at.position(knee)[4 * RATE] for knee in LOWER_LEGS[::-1]))

    across, _, over = knees(CHAIR)
    assert abs(across) < 0.06 and 0.09 < over < 0.16
    assert abs(knees([*CHAIR, TABLE])[2]) < 0.05


def test_a_pose_that_cannot_be_held_is_told_of():
    faults = [posed(cues)[0].misses[0][1] for cues in ([ask("LEAN")], [SEAT, ask("POCKETS")])]
    assert faults == ["no wall or rail is within reach", "Pockets is for someone who stands"]


def habits(seconds=120, people=12, **options):
    plans = (planned(seconds=seconds, id_=n, **options)[1].idles for n in range(1, people + 1))
    return [episode for plan in plans for episode in plan]


@pytest.mark.slow
def test_poses_suit_the_place_and_keep_to_those_allowed():
    def names(**options):
        return {each.habit for each in habits(**{"allowed": CHOICES} | options)}

    standing, at_table = names(), names(cues=[SEAT], set_=[*CHAIR, TABLE], people=30, seconds=60)
    assert {"FOLD_ARMS", "POCKETS", "PHONE"} < standing and not standing & {"LEAN", "ELBOWS"}
    assert {"ELBOWS", "LEAN_BACK", "DRINK", "LAPTOP", "READ", "CROSS_LEGS"} < at_table
    assert not names(cues=[SEAT], set_=CHAIR[:1]) & {"LEAN_BACK", "DRINK", "LAPTOP", "POCKETS"}
    assert "LEAN" in names(set_=[((-1, 0.33, 0), (1, 0.4, 2))])
    assert names(allowed=["POCKETS"]) == {"POCKETS"} and not names(allowed=())


@pytest.mark.slow
def test_poses_give_way_to_gestures_to_walking_and_to_what_a_hand_holds():
    cues = [Cue(verb_named("WAVE").gesture, 20.0, 3.0), Cue(CARRYING, 60.0, 60.0, side=0)]
    tracks = walk(90, [(40, 0), (40.3, 1.3), (50, 1.3), (50.3, 0)])
    taking = [e for e in habits(cues=cues, tracks=tracks, allowed=CHOICES) if HABITS[e.habit].takes]
    assert not [e for e in taking for a, b in ((20.3, 23), (40.5, 51)) if e.start < b and e.end > a]
    late = [each for each in taking if each.end > 60.3]
    assert late and all(e.side == 1 and e.habit in ("PHONE", "CALL") for e in late)


@pytest.mark.slow
def test_no_pose_depends_on_more_than_a_second_of_the_future():
    stays, goes = (stepped(walk(8, [(6, 0), (6.3, speed)])) for speed in (0, 1.3))
    for id_ in range(1, 4):
        one, other = (posed(allowed=CHOICES, tracks=t, id_=id_)[0].poses for t in (stays, goes))
        assert np.abs(one.angles - other.angles)[:, : 5 * RATE].max() < 1e-6


def test_a_take_may_end_at_any_moment():
    tracks = stepped(walk(6, [(1, 1.3), (1.4, 0)]))
    arrays = {name: each for name, each in vars(tracks).items() if np.ndim(each) > 1}
    for rows in range(1, len(tracks.root), 3):
        cut = replace(tracks, **{name: each[:rows] for name, each in arrays.items()})
        episodes = planned(allowed=CHOICES, tracks=cut, id_=rows)[1].idles
        assert all(1.4 < each.start < each.end for each in episodes if each.start > 0)
    assert episodes


def test_only_someone_who_is_spoken_to_nods_and_they_put_the_phone_away():
    def episodes(heading, far=1.2):
        tracks = together(walk(30, heading=heading), walk(30, heading=np.pi, at=(far, 0)))
        lines = [(1, Cue(SPEECH, 5.0, 20.0))]
        found = habits(tracks=stepped(tracks), allowed=("NOD", "PHONE"), lines=lines, people=4)
        return [each.habit for each in found if each.start < 25 and each.end > 5.3]

    assert set(episodes(0)) == {"NOD"} and len(episodes(0)) > 8
    assert set(episodes(np.pi)) == set(episodes(0, far=6)) == {"PHONE"}


@pytest.mark.slow
def test_people_who_wait_sway_as_real_idlers_do_with_no_loop_and_not_in_step(test_data):
    real = idlers.real_idlers(test_data)
    tracks = [idlers.track_of(posed(allowed=CHOICES, seconds=60, id_=n)[0]) for n in range(1, 9)]
    for measure in (idlers.sway, idlers.shifts_a_minute):
        theirs = [*map(measure, real)]
        assert all(min(theirs) <= measure(track) <= max(theirs) for track in tracks)
    assert (
        max(map(idlers.looping, tracks)) < 0.5 < idlers.looping(np.tile(tracks[0][:144], (5, 1, 1)))
    )
    assert (
        max(map(idlers.in_step, tracks, tracks[1:]))
        < 0.5
        < idlers.in_step(tracks[0], np.roll(tracks[0], 3, axis=0))
    )
