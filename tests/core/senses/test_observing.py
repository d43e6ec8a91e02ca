"""Seeing and hearing what others do, say and hold."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception.read_records import Recollection
from ivihumans.ivihumans_addon.core.world.bodies import RIGHT, Posture
from ivihumans.ivihumans_addon.core.world.senses import Profile
from ivihumans.ivihumans_addon.core.world.signs import Sign
from perceiving import Watch, agent
from solids import Set

WAVE = Sign(1, "WAVE", "wave", seen_within=40, hand=RIGHT, calls=True, link="at")
POINT = Sign(2, "POINT", "point", seen_within=25, hand=RIGHT, indicates=True, link="at")
LINE = Sign(3, "SAY", "speak", loudness=60, text="Hello", calls=True)
CHATTER = Sign(4, "SAY", "speak", loudness=55, background=True)


def facing(solids=None, x=5.0, heading=np.pi, others=(), profile=None):
    """Ana looks along X, at Bo."""
    return Watch(solids or Set(), [agent(), agent("Bo", x, 0, heading), *others], profile)


def screened(top, bottom=0.0, **traits):
    solids = Set()
    solids.box((3.9, -9, bottom), (4, 9, top), **traits)
    return solids


def shown(watch, sign, seconds=1.0):
    watch.bodies.show(1, sign)
    return watch.run(seconds)


@pytest.mark.parametrize(
    ("solids", "x", "seen"),
    [
        (Set(), 5, True),
        (Set(), -5, False),
        (screened(1.2), 5, True),
        (screened(3), 5, False),
        (screened(3, bottom=1.3), 5, False),  # the legs show, but not the hand
        (screened(3, see_through=True), 5, True),
    ],
)
def test_a_wave_is_seen_only_where_the_hand_is_in_view(solids, x, seen):
    watch = shown(facing(solids, x), WAVE, 3)
    assert watch.subjects("saw that") == ({"Bo waves"} if seen else set())
    assert len(watch.minds.observations(0)) == seen
    watch.bodies.hide(1, WAVE.action)
    assert not watch.step().minds.observations(0)


def test_a_wave_does_not_give_away_whom_it_is_for():
    hidden = [agent("Cy", -5, senses=False)]
    assert shown(facing(others=hidden), replace(WAVE, at=2)).subjects("saw that") == {"Bo waves"}
    assert shown(facing(), replace(WAVE, at=0)).subjects("saw that") == {"Bo waves at Ana"}


@pytest.mark.parametrize(
    ("solids", "x", "loudness", "heard"),
    [
        (Set(), -20, 60, {'Bo speaks: "Hello"'}),
        (Set(), -30, 60, set()),
        (Set(), -20, 35, set()),
        (screened(3), 5, 60, {"Bo speaks"}),
        (screened(3, see_through=True), 5, 60, {"Bo speaks"}),
        (screened(3), 5, 78, {'Bo speaks: "Hello"'}),
        (screened(3), 22, 60, set()),
    ],
)
def test_words_are_heard_within_earshot_and_lost_in_a_wall(solids, x, loudness, heard):
    watch = shown(facing(solids, x).run(1), replace(LINE, loudness=loudness))
    assert watch.subjects("heard that") == heard


def test_two_lines_in_a_row_are_both_heard_once():
    watch = shown(facing(), LINE, 7)
    watch.bodies.hide(1, LINE.action)
    shown(watch, replace(LINE, action=9, text="Bye"))
    heard = [event.subject for event in watch.events if event.kind == "heard that"]
    assert heard == ['Bo speaks: "Hello"', 'Bo speaks: "Bye"']


def test_a_crowds_chatter_is_noise_that_startles_nobody():
    crowd = [agent(f"{n}", -4 - n % 9, n // 9, senses=False) for n in range(90)]
    watch = Watch(Set(), [agent(), *crowd]).run(1)
    for member in range(1, 91):
        watch.bodies.show(member, CHATTER)
    assert len(watch.run(1).subjects("heard")) > 80
    assert not {event.kind for event in watch.events} & {"changed", "heard that"}
    for member in range(1, 91):
        watch.bodies.hide(member, CHATTER.action)
    assert not watch.run(2).in_mind()


@pytest.mark.parametrize(
    ("top", "heading", "seen"), [(0.1, np.pi, True), (1.45, np.pi, False), (0.1, 0.45, False)]
)
def test_a_held_thing_is_hidden_by_a_counter_or_by_its_holder(top, heading, seen):
    solids = screened(top)
    cup = solids.box((20, 20, 0), (20.1, 20.1, 0.1), name="Cup", smart=True)
    watch = facing(solids, heading=heading)
    watch.bodies.held[1, RIGHT] = cup
    assert "Bo" in watch.run(1).subjects("saw")
    assert watch.subjects("saw that") == ({"Bo holds Cup"} if seen else set())


def test_a_hand_that_reaches_over_the_counter_shows_what_it_holds():
    solids = screened(1.45)
    cup = solids.box((20, 20, 0), (20.1, 20.1, 0.1), name="Cup", smart=True)
    watch = facing(solids)
    watch.bodies.held[1, RIGHT], watch.bodies.hands[1, RIGHT] = cup, (4.4, 0.2, 1.6)
    assert watch.run(1).subjects("saw that") == {"Bo holds Cup"}


@pytest.mark.parametrize("sign", [WAVE, LINE])
@pytest.mark.parametrize("glances", [True, False])
def test_a_wave_or_a_line_draws_a_glance(sign, glances):
    watch = facing(profile=Profile(glances=glances, capacity=0)).run(1)
    looks = [target[0] == 1 for target in shown(watch, sign, 4).targets]
    assert sum(looks) == 30 * glances and not any(looks[:24]) and not looks[-1]


@pytest.mark.parametrize("walled", [False, True])
def test_a_point_is_followed_to_its_target_but_not_through_a_wall(walled):
    solids = Set()
    sign = solids.box((-0.1, 6, 1.5), (0.1, 6.1, 1.7), name="Sign", smart=True)
    if walled:
        solids.wall((-3, 3), (3, 3.1))
    watch = facing(solids)
    watch.bodies.show(1, replace(POINT, at=sign))
    for _ in range(48):
        x, y, _ = np.nan_to_num(watch.step().minds.gaze[0])
        watch.bodies.head[0, 0] = np.arctan2(y, x)
    assert watch.bodies.head[0, 0] == pytest.approx(np.pi / 2, abs=0.01)
    assert watch.subjects("saw that") == {"Bo points"}
    assert watch.subjects("followed a point to") == (set() if walled else {"Sign"})
    assert (sign in [belief.subject for belief in watch.minds.beliefs(0)]) != walled
    assert watch.minds.target[0] == (-1 if walled else sign)


def test_the_record_has_what_was_observed_for_as_long_as_it_was():
    watch = shown(facing().run(1), WAVE, 2)
    watch.bodies.hide(1, WAVE.action)
    minds = Recollection(shown(watch, LINE).minds.records())
    assert [[each[:3] for each in minds.observed_at(0, time)] for time in (0.5, 2, 3.9)] == [
        [],
        [(1, "Sight", "Bo waves")],
        [(1, "Hearing", 'Bo speaks: "Hello"')],
    ]


@pytest.mark.parametrize("sitters", [[], [0], [1], [0, 1]])
def test_seated_people_see_and_are_seen_at_seated_height(sitters):
    solids = Set()
    solids.box((2.4, -9, 0), (2.5, 9, 1.6))
    watch = facing(solids)
    watch.bodies.posture[sitters] = Posture.SEATED
    watch.bodies.sit(np.array(sitters, int), 0.45, at_once=True)
    assert watch.run(2).subjects("saw") == (set() if sitters else {"Bo"})


def test_the_eyes_sink_onto_the_seat_and_rise_again_without_a_jump():
    bodies = facing().bodies
    bodies.posture[0], way = Posture.SEATED, []
    bodies.sit(0, 0.45)
    for step in range(80):
        if step == 40:
            bodies.rise(0)
        bodies.settle()
        way.append(bodies.eyes[0])
    assert way[39] == pytest.approx((-0.385, 0, 1.2375))
    assert way[-1] == pytest.approx((0, 0, 1.638))
    assert np.abs(np.diff(way, axis=0)).max() < 0.015


def test_the_senses_follow_a_chair_that_is_pulled_out():
    solids = Set()
    chair = solids.box((4, -0.2, 0), (4.4, 0.2, 0.9), name="Chair", smart=True)
    solids.box((4.6, -0.05, 0.3), (4.7, 0.05, 0.4), name="Bag", smart=True)
    watch = Watch(solids).run(1)
    assert watch.subjects("saw") == {"Chair"}
    watch.stage.shift(chair, np.array([0, 0.6, 0]))
    assert watch.run(3).subjects("saw") == {"Chair", "Bag"}
    believed = {belief.subject: belief.position for belief in watch.minds.beliefs(0)}
    assert believed[chair] == pytest.approx((4.2, 0.6, 0.45))


def test_a_wave_is_seen_in_a_large_cast_too():
    crowd = [agent(f"{n}", -20 - n % 20, n // 20, senses=False) for n in range(210)]
    people = [agent(), agent("Bo", 5, 0, np.pi), *crowd]
    watch = shown(Watch(Set(), people, principals=frozenset([0])), WAVE, 1.2)
    assert watch.subjects("saw that") == {"Bo waves"}


@pytest.mark.parametrize(("riders", "moves"), [([1], True), ([0, 1], False)])
def test_someone_in_the_same_frame_does_not_seem_to_move(riders, moves):
    watch, origin = facing(), np.zeros(3)
    for rider in riders:
        watch.bodies.board(rider, 0, origin)
    for step in range(1, 13):
        for rider in riders:
            watch.bodies.ride(rider, np.array([0.03 * step, 0, 0]))
        watch.step()
    (bo,) = Recollection(watch.minds.records()).mind_at(0, 0.5).working
    assert any(part.heuristic == "velocity" for part in bo.parts) == moves
