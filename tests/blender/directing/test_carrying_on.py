"""Simulate From after an edit: what was under way ends when it would have, and is done once."""

from dataclasses import replace

import numpy as np
import pytest
from furnishings import (
    chair,
    happened,
    hungry,
    machine,
    open_claims,
    position,
    problems,
    snack,
    table,
)
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.takes import store_take
from ivihumans.ivihumans_addon.core.actions.record import actions_of, with_actions
from ivihumans.ivihumans_addon.core.actions.smart_objects.calls import CALLS
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from sets import box
from shoots import hall, replay_from

pytestmark = pytest.mark.slow
_DEEDS = ("ate", "sat", "rose from", "used", "queued at", "said", "reacted to", "caught", "left")


def deeds(take):
    return sorted((e.agent, e.kind, e.subject, e.time) for e in take.events if e.kind in _DEEDS)


def again_from(old, times, within=0.1):
    """Each take that is simulated from one of the times, having checked it against the old."""
    api.keep_take("Old")
    for time in times:
        api.switch_take("Old")
        new = replay_from(round(time * 24) + 1, old.seconds)
        sound_take(new.to_bytes())
        then, now = deeds(old), deeds(new)
        assert [each[:3] for each in now] == [each[:3] for each in then], time
        assert [e[3] for e in now] == pytest.approx([e[3] for e in then], abs=within), time
        assert open_claims(new) == open_claims(old) and problems(new) == problems(old), time
        yield new


def shown(take, verb):
    return [
        (a.phases.perform, a.phases.end) for a in actions_of(take) if a.shown and a.verb == verb
    ]


def test_a_meal_is_finished_and_not_begun_again(scene):
    hall(10, 10)
    hungry()
    api.set_conduct("Human", knows_set=True)
    api.set_action(snack("Bun", 1.5, 0), "Eat", duration=6)
    old = api.simulate(12)
    ((start, end),) = shown(old, "EAT")
    assert end - start > 5
    for new in again_from(old, (start + 1, end - 0.5, end)):
        assert np.ravel(shown(new, "EAT")) == pytest.approx((start, end), abs=0.05)


@pytest.mark.parametrize("timed", [False, True], ids=["step", "gesture"])
def test_a_sit_at_a_table_keeps_its_length(scene, timed):
    hall(10, 10)
    table("Table", 0, 0)
    seat, ana = chair("Chair", 0, 0.55), api.add_agent("Ana", (2, 1.5, 0), senses=False)
    if timed:
        api.add_gesture(ana, "SIT", 0.5, duration=12, target=seat)
    else:
        api.add_step(ana, "SIT", seat, seconds=4)
        api.add_step(ana, "GO_TO", api.add_key_location("End", (2, 2, 0)))
    old = api.simulate(19)
    ((start, end),) = shown(old, "SIT")
    for new in again_from(old, (start + 0.8, start + 4, end + 2)):
        assert np.ravel(shown(new, "SIT")) == pytest.approx((start, end), abs=0.1)
        assert position(new, "Ana", 19) == pytest.approx(position(old, "Ana", 19), abs=0.15)


def test_a_longer_wait_counts_from_when_it_began(scene):
    hall(6, 6)
    ana = api.add_agent("Ana", (0, 0, 0), senses=False)
    wait = api.add_step(ana, "WAIT", seconds=2)
    api.add_step(ana, "WAVE")
    api.simulate(3)
    api.change(wait, seconds=3)
    assert shown(api.simulate_from(25, 4), "WAVE")[0][0] == pytest.approx(3, abs=0.05)


def test_a_wait_keeps_its_length_in_a_take_that_has_no_actions_as_of_format_1(scene):
    hall(6, 6)
    ana = api.add_agent("Ana", (0, 0, 0), senses=False)
    for verb, seconds in (("WAIT", 0.5), ("WAIT", 2), ("WAVE", 0)):
        api.add_step(ana, verb, seconds=seconds)
    take = api.simulate(2)
    store_take(scene, replace(take, records=with_actions(take.records, [])))
    assert shown(api.simulate_from(37, 4, seed=1), "WAVE")[0][0] == pytest.approx(2.5, abs=0.05)


def test_a_line_keeps_its_order(scene):
    hall(10, 10)
    till = machine("Till", 0, 0)
    api.set_action(till, "Pay", slots=[(0, -1, 0, 1.57)], duration=3)
    api.set_action(till, "Line", kind="WAIT_IN_LINE", slots=[(0, -2, 0, 1.57), (0, -2.8, 0, 1.57)])
    for number, name in enumerate("ABC"):  # The last to be added is the first to come.
        agent = api.add_agent(name, (number - 1, -3.5, 0), delay=1.2 * (2 - number), senses=False)
        api.add_step(agent, "USE", till, action="Pay")
        api.add_step(agent, "GO_TO", api.add_key_location(f"To {name}", (3, number - 2, 0)))
    old = api.simulate(18)
    assert [e.agent for e in old.events if e.kind == "used"] == ["C", "B", "A"]
    (new,) = again_from(old, [happened(old, "used")[0][0] - 1], within=1.5)
    assert happened(new, "used")[0] == happened(old, "used")[0]


def test_a_reaction_runs_its_course_and_is_not_set_off_again(scene):
    hall(10, 10)
    api.add_profile("Nosy")
    api.add_reaction("Nosy", "WAIT", event="SPEAKING", seconds=2, again_after=30)
    bo = api.add_agent("Bo", (0, 0, 0), route=[api.add_key_location("End", (4, 4, 0))])
    api.set_profile(bo, "Nosy")
    ana = api.add_agent("Ana", (2, 0, 0), senses=False)
    api.add_step(ana, "SAY", text="Hey", frame=13)
    api.add_step(ana, "SAY", text="Hey", frame=97)
    old = api.simulate(6)
    assert len(happened(old, "reacted to")) == 1
    for new in again_from(old, (1.8, 3.5)):
        assert position(new, "Bo", 5) == pytest.approx(position(old, "Bo", 5), abs=0.15)


def test_each_keeps_to_the_spot_that_it_was_going_to(scene):
    hall(12, 12)
    spots = [(4, y, 0) for y in range(-4, 5, 2)]
    place = api.add_key_location("Bar", (4, 0, 0), candidates=spots)
    for name in "ABC":
        api.add_step(api.add_agent(name, (-1, ord(name) - 66, 0), senses=False), "GO_TO", place)
    old = api.simulate(7)
    new = api.simulate_from(25, 7, seed=1)
    assert new.positions[-1] == pytest.approx(old.positions[-1], abs=0.7)


def test_what_it_has_been_told_and_has_just_done_is_not_forgotten(scene):
    hall(12, 12)
    box("Wall", (1, -1, 0), (1.2, 6, 2.5))
    api.set_action(
        board := box("Board", (3, 2, 0), (3.2, 3, 1.5)),
        "Read",
        duration=1,
        again_after=60,
        effects=[("reads", "+=", 1)],
    )
    api.add_profile("Reader")
    api.add_goal("Reader", ("reads", ">=", 2))
    api.set_profile(api.add_agent("Bo", (0, 0, 0), np.pi), "Reader")
    api.add_step(api.add_agent("Ana", (-1.5, 0, 0), senses=False), "TELL", board, text="Look")
    old = api.simulate(14)
    ((read, _),) = happened(old, "used")
    assert len([*again_from(old, (2.5, read + 0.5), 0.5)]) == 2


def rounds(person, _target):
    start = person.position
    for number in range(3):
        yield from person.say(f"{number} {person.random.integers(1000)} {start[0]:.1f}", 0.7)
        yield from person.do("WAIT", seconds=0.8)
        yield from person.walk_to(start + np.array([number % 2, 0.5, 0]))


@pytest.fixture
def ana_on_her_rounds(scene):
    hall(6, 6)
    api.register_behaviour("rounds", rounds)
    api.add_step(
        api.add_agent("Ana", (1, 0, 0), senses=False), "BEHAVIOUR", parameters={"name": "rounds"}
    )
    yield api.simulate(9)
    api.unregister_behaviour("rounds")


def test_a_users_generator_goes_on_with_its_variables(ana_on_her_rounds):
    said = happened(ana_on_her_rounds, "said")
    assert len(said) == 3
    assert len([*again_from(ana_on_her_rounds, said[1][0] + np.array([0.3, 1.1, 1.9]), 0.2)]) == 3


def test_a_generator_that_has_been_rewritten_starts_again(ana_on_her_rounds):
    def other(person, _target):
        yield from person.say(f"It is {person.time:.0f}")

    api.register_behaviour("rounds", other)
    new = replay_from(97, 6)
    assert happened(new, "said")[-1][1] == "It is 4" and not problems(new)


@pytest.mark.parametrize("text", [b"}", b"[0, -1],", b"[0, 1], [1, 7, [[]]],"])
def test_a_generator_whose_log_is_damaged_starts_again(scene, ana_on_her_rounds, text):
    calls = ana_on_her_rounds.records[CALLS][:2].copy()
    calls["text"][1] = text
    store_take(
        scene, replace(ana_on_her_rounds, records=ana_on_her_rounds.records | {CALLS: calls})
    )
    new = api.simulate_from(97, 4.5, seed=1)
    assert happened(new, "said")[-1][1].startswith("0 ") and not problems(new)


def test_a_direction_of_the_story_holds_up_its_next_line(scene):
    hall(6, 6)
    api.add_agent("Ana", (0, 0, 0), senses=False)
    api.set_screenplay("Scene: One\nAna: {wait | for: 4}\nAna: Done.")
    old = api.simulate(8)
    assert happened(old, "said")[0][0] > 4
    assert len([*again_from(old, [2.5], 0.2)]) == 1


def test_a_gesture_follows_a_timed_walk_from_any_frame(scene):
    hall(10, 10)
    ana = api.add_agent("Ana", (0, 0, 0), senses=False)
    walk = api.add_gesture(ana, "GO_TO", 0.5, target=api.add_key_location("There", (3, 0, 0)))
    api.add_gesture(ana, "WAVE", 1.5, after=walk)
    old = api.simulate(8)
    ((start, end),) = shown(old, "WAVE")
    for new in again_from(old, (1.5, start - 0.75, start + 0.3)):
        assert np.ravel(shown(new, "WAVE")) == pytest.approx((start, end), abs=0.1)
