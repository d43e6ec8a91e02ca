"""Claims, order and phases of actions, on a bare floor."""

import json
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.action import Action, Control, State
from ivihumans.ivihumans_addon.core.actions.crowd import joiners
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.actions.registry import check, verbs
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from solids import Set
from walks import point, scenario_of


def stage(*trips):
    built = Set()
    built.floor((-10, -10), (10, 10))
    simulation = Simulation(scenario_of(built, trips or [[(0, 0)]]), 60)
    return simulation, simulation.situation.actions


def play(simulation, seconds):
    for _ in range(round(24 * seconds)):
        simulation.step()


def go_to(x, y, **more):
    return Action("GO_TO", (0,), points=point((x, y))[None], **more)


@pytest.mark.slow
def test_actions_on_different_parts_run_together():
    simulation, actions = stage()
    left = Action("WAVE", (0,), parameters={"hand": 0})
    ids = [actions.start(each) for each in (go_to(5, 0), Action("WAVE", (0,)), left)]
    play(simulation, 2)
    assert [each.id for each in actions.of(0)] == ids and simulation.bodies.position[0, 0] > 1.5
    play(simulation, 4)
    assert {actions.status(each) for each in ids} == {State.DONE}
    assert simulation.bodies.position[0, :2] == pytest.approx((5, 0), abs=0.15)


def test_a_gesture_that_loses_its_arm_has_its_release():
    simulation, actions = stage()
    wave = actions.start(Action("WAVE", (0,), seconds=10))
    play(simulation, 1)
    actions.start(Action("POINT", (0,), points=point((3, 0, 1))[None]))
    assert actions.status(wave) == State.INTERRUPTED
    assert actions[wave].phases == pytest.approx((0, 0, 1, 1.5), abs=0.05)


def test_a_higher_rank_keeps_its_parts_and_takes_those_of_a_lower():
    simulation, actions = stage()
    own = actions.start(go_to(5, 0))
    order = actions.start(go_to(0, 5, rank=Control.GUIDED))
    late = actions.start(go_to(-5, 0))
    assert [actions.status(each) for each in (own, late)] == [State.INTERRUPTED, State.REFUSED]
    assert "someone else" in actions[late].reason
    play(simulation, 7)
    assert actions.status(order) == State.DONE and simulation.bodies.position[0, 1] > 4.8


def test_a_decider_that_takes_charge_stops_a_lower_walk_but_not_its_wave():
    simulation, actions = stage()
    walk, wave = actions.start(go_to(5, 0)), actions.start(Action("WAVE", (0,)))
    simulation.situation.claim(0, Control.STORY)
    assert (actions.status(walk), actions.status(wave)) == (State.INTERRUPTED, State.PERFORMING)


def test_an_agent_goes_back_to_its_route():
    simulation, actions = stage([(0, 0), (6, 0)])
    play(simulation, 1)
    actions.start(Action("WAIT", (0,), seconds=3))
    play(simulation, 2.9)
    assert simulation.bodies.position[0, 0] < 2
    play(simulation, 6)
    assert [event.kind for event in simulation.events] == ["arrived"]


def test_an_action_starts_when_another_agents_ends():
    simulation, actions = stage([(0, 0)], [(0, 3)])
    walk = actions.start(go_to(3, 0))
    nod = actions.start(Action("NOD", (1,), after=walk))
    later = actions.start(Action("WAVE", (1,), after=nod, delay=0.7))
    play(simulation, 1)
    assert actions.status(nod) == State.WAITING
    play(simulation, 6)
    assert actions[nod].phases.perform == pytest.approx(actions[walk].phases.end)
    assert actions[later].phases.perform == pytest.approx(actions[nod].phases.end + 0.7, abs=0.05)


def test_a_share_of_a_crowd_joins_in_over_the_spread():
    simulation, actions = stage(*([(n % 10 - 5, n // 10 - 5)] for n in range(100)))
    wave = Action("WAVE", at=1.0, share=0.6, spread=2.0)
    ids = actions.start_each(wave, range(100))
    play(simulation, 3.2)
    starts = np.array([actions[each].phases.perform for each in ids])
    assert 45 < len(ids) < 75 and 1 <= starts.min() < 1.2 and 2.8 < starts.max() <= 3
    # Who joins in, and when, does not depend on who else is in the crowd.
    rows, delays = joiners(wave, simulation.bodies.ids[50:], 0)
    later_half = [each for each in ids if actions[each].agent >= 50]
    assert [actions[each].agent - 50 for each in later_half] == rows.tolist()
    assert [actions[each].phases.perform for each in later_half] == pytest.approx(1 + delays)


def test_a_gesture_follows_its_subject():
    simulation, actions = stage([(0, 0)], [(3, -2), (3, 6)])
    actions.start(Action("POINT", (0,), simulation.situation.first_agent + 1, seconds=3))
    play(simulation, 3.5)
    take = simulation.take()
    ((_, cue, *_),) = cues_of(take)
    for time in (0.5, 2.5):
        aim = cue.target_at(time) + take.tracks.origin
        assert aim[:2] == pytest.approx(take.positions[round(24 * time), 1, :2], abs=0.06)


def test_a_failure_says_why_and_frees_the_agent():
    simulation, actions = stage()
    failing = (go_to(50, 0), Action("SIT", (0,)), Action("FOLLOW", (0,), points=np.zeros((1, 3))))
    reasons = [actions[actions.start(each)].reason for each in failing]
    assert reasons == [
        "No ground leads there.",
        "It knows of nothing that offers 'Sit'.",
        "Follow needs an object or an agent.",
    ]
    play(simulation, 0.1)
    assert not simulation.situation.claims[0] and not actions.busy[0]


def test_the_take_and_json_hold_the_same_record():
    simulation, actions = stage([(0, 0)], [(0, 3)])
    walk = actions.start(go_to(2, 0, parameters={"speed": np.float32(2)}, by="Zoë", tag="first"))
    actions.start(Action("SAY", (1,), parameters={"text": "Über there"}, after=walk))
    actions.start(Action("WANDER", (0,), seconds=inf, after=walk))
    play(simulation, 3)
    live = [each.to_data() for each in actions.log.values()]
    stored = actions_of(sound_take(simulation.take().to_bytes()))
    assert len(live) == 3 and [each.to_data() for each in stored] == live
    sent = json.loads(json.dumps(live, allow_nan=False))
    assert [Action.from_data(each).to_data() for each in sent] == live


def test_a_take_opens_whatever_numbers_its_scene_had():
    simulation, actions = stage()
    actions.start(Action("WAVE", (0,), parameters={"weight": 2.0}))
    play(simulation, 0.2)
    assert actions_of(sound_take(simulation.take().to_bytes()))[0].parameters == {"weight": 2.0}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"verb": "FLY"}, "no verb 'FLY'"),
        ({"parameters": {"colour": 1}}, "has no 'colour'"),
        ({"parameters": {"speed": -1}}, "from 0 to 100"),
        ({"parameters": {"speed": "fast"}}, "a finite number"),
        ({"points": None}, "needs a target"),
        ({"points": np.full((1, 3), np.nan)}, "finite points"),
        ({"seconds": np.nan}, "seconds"),
        ({"share": 2}, "from 0 to 1"),
    ],
)
def test_a_senseless_action_is_refused_in_words(change, words):
    check(go_to(1, 1))
    with pytest.raises(AuthoringError, match=words):
        check(replace(go_to(1, 1), **change))


def test_every_verb_can_be_carried_out():
    assert len(verbs()) > 30
    assert all(verb.task or verb.gesture for verb in verbs().values() if verb.listed)
