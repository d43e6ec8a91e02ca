"""Steps and orders that have a partner, follow another's action, or are given to a crowd."""

import numpy as np
import pytest
from furnishings import chair, happened, position, problems, room, snack, subjects
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from serving import answer, latest, party
from sets import box


@pytest.fixture
def pair(scene):
    room()
    return api.add_agent("Ana", (0, 0, 0)), api.add_agent("Bo", (0, 3, 0))


def done(take, verb):
    return [each for each in actions_of(take) if each.verb == verb and each.parent < 0]


def starts(take, verb):
    return {each.agent: each.phases.perform for each in reversed(done(take, verb))}


@pytest.mark.slow
def test_a_step_starts_when_another_agents_has_ended_round_for_round(pair):
    ana, bo = pair
    api.add_step(ana, "WAIT", seconds=2)
    api.add_step(ana, "NOD")
    api.add_step(bo, "WAVE", seconds=0.5, after=ana, after_step=1)
    api.repeat_script(ana), api.repeat_script(bo)
    take = api.simulate(7)
    waits, waves = done(take, "WAIT")[:2], done(take, "WAVE")
    assert [e.phases.perform for e in waves] == pytest.approx(
        [e.phases.end for e in waits], abs=0.1
    )


def test_steps_that_wait_for_each_other_are_refused(pair):
    ana, bo = pair
    api.add_step(ana, "NOD", after=bo)
    with pytest.raises(api.AuthoringError, match="a step that 'Bo' does not have"):
        api.simulate(1)
    api.add_step(bo, "NOD", after=ana)
    with pytest.raises(api.AuthoringError, match="wait for each other"):
        api.simulate(1)


@pytest.mark.slow
def test_a_script_waves_while_it_walks_and_hands_a_thing_to_its_partner(pair):
    ana, bo = pair
    api.add_step(ana, "WAVE", bo, meanwhile=True, parameters={"hand": "LEFT"})
    api.add_step(ana, "PICK_UP", snack("Cup", 3.5, 0))
    api.add_step(ana, "HAND_OVER", partner=bo)
    take = api.simulate(11)
    (wave,), (handing,) = done(take, "WAVE"), done(take, "HAND_OVER")
    assert wave.parameters["hand"] == 0 and position(take, "Ana", wave.phases.end)[0] > 1.5
    assert handing.actors == (0, 1) and subjects(take, "received", "Bo") == ["Cup"]


@pytest.mark.slow
def test_an_order_can_sit_and_another_follow_it(pair):
    ana, bo = pair
    seat = chair("Chair", 2, 0)
    with api.start_run(9) as run:
        run.guide(ana, "SIT", seat, seconds=0.5)
        run.guide(bo, "SAY", text="Comfortable?", after=ana)
    (sat, _), (said, _) = (happened(run.take, kind)[0] for kind in ("sat", "said"))
    assert sat < said < sat + 2.5 and run.take.tracks.posture[-1, 0] == Posture.SEATED
    assert not problems(run.take)


@pytest.mark.slow
def test_an_order_to_walk_waits_for_the_end_of_a_ride(scene):
    room()
    api.set_walkable(box("Landing", (2, -3, 2.8), (6, 3, 3)))
    api.add_link("Lift", (1, 0, 0), (3, 0, 3), "LIFT", speed=2, dwell=1)
    ana = api.add_agent("Ana", (0, 0, 0), route=[api.add_key_location("Top", (5, 0, 3))])
    with api.start_run(12) as run:
        while run.position(ana)[2] < 0.5 and run.time < 8:
            run.advance(0.25)
        run.guide(ana, "WALK", (0, 1, 0))
    assert run.take.positions[-1, 0, 1] > 2 and run.take.positions[-1, 0, 2] > 2.9


@pytest.mark.parametrize("source", ["script", "order", "activity"])
def test_a_share_of_a_crowd_joins_in_over_a_spread_of_time(scene, source):
    room()
    fans = api.add_crowd("Fans", [(i % 8 - 4, i // 8, 0) for i in range(40)], senses=False)
    if source != "order":
        (api.add_step if source == "script" else api.set_activity)(
            fans, "WAVE", share=0.5, spread=2
        )
    with api.start_run(3) as run:
        if source == "order":
            run.guide(fans, "WAVE", share=0.5, spread=2)
    times = list(starts(run.take, "WAVE").values())
    assert 12 < len(times) < 28 and 1.3 < np.ptp(times) <= 2 and not problems(run.take)


def test_by_default_a_crowd_does_not_gesture_as_one_and_an_endless_order_can_be_ended(scene):
    room()
    fans = api.add_crowd("Fans", [(i % 4, i // 4, 0) for i in range(12)], senses=False)
    api.add_step(fans, "NOD")
    with api.start_run(6) as run:
        run.advance(2.5)
        run.guide(fans, "WALK", (-1, 0, 0))
        run.advance(1.5)
        run.guide(fans, "HAND_BACK")
    assert len({round(time * 24) for time in starts(run.take, "NOD").values()}) > 6
    moved = np.abs(np.diff(run.take.positions[[60, 120, -1], :, 0], axis=0))
    assert moved[0].min() > 0.8 and moved[1].max() < 0.1


def test_a_chat_is_heard(scene):
    room()
    api.populate("Talkers", (0, 0, 0), 3, width=3, chatting=1, senses=False)
    api.add_agent("Ana", (4, 0, 0), heading=0.0)
    heard = subjects(api.simulate(3), "heard", "Ana")
    assert heard and all(each.startswith("Talkers") for each in heard)


@pytest.mark.slow
def test_a_remote_mind_queues_actions_and_answers_an_offer(pair):
    ana, bo = pair
    api.add_step(ana, "PICK_UP", snack("Cup", 0.9, 0))
    api.add_step(ana, "HAND_OVER", bo)
    with party() as here:
        mind = here.join("mind", agent="Bo", every=1)
        turn = mind.act("TURN", (0, 0, 0))
        wave = mind.act("WAVE", (0, 0, 1.6), seconds=1, after=turn, hand=0)
        refused = mind.act("FLY"), mind.act("SAY", sound="x.wav"), mind.act("NOD", weight=3)
        while not (offers := here.advance(0.25) or latest(mind)["offers"]):
            assert here.run.time < 6
        mind.answer(offers[0]["id"])
        here.advance(6)
        assert latest(mind)["carrying"] == "Cup" and offers[0]["actors"] == ["Ana", "Bo"]
    reasons = [answer(mind, each) for each in refused]
    assert "no verb 'FLY'" in reasons[0] and "cannot ask" in reasons[1] and "0 to 1" in reasons[2]
    turned, waved = (next(r["action"] for r in mind.results if r["id"] == n) for n in (turn, wave))
    assert (waved["state"], waved["parameters"]) == ("done", {"hand": 0})
    assert waved["phases"][1] == pytest.approx(turned["phases"][3], abs=0.05)


@pytest.mark.parametrize(
    ("verb", "keywords", "message"),
    [
        ("WAVE", {"parameters": {"foot": 1}}, "Wave has no 'foot'. It takes hand"),
        ("WAVE", {"parameters": {"hand": "BOTH"}}, "LEFT or RIGHT"),
        ("EXPRESSION", {"parameters": {"name": "SMUG"}}, "SMILE or"),
        ("CLIP", {"parameters": {"name": "Dance"}}, "a Blender action"),
        ("HAND_OVER", {}, "needs a partner"),
        ("WAVE", {"partner": "Bo"}, "takes no partner"),
    ],
)
def test_a_step_that_does_not_suit_its_verb_is_refused(pair, verb, keywords, message):
    with pytest.raises(api.AuthoringError, match=message):
        api.add_step(pair[0], verb, **keywords)
    assert not api.steps(pair[0])
