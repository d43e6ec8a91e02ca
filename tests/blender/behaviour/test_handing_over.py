"""A joint action, and actions at smart objects that no script or need has asked for."""

import bpy
import numpy as np
import pytest
from furnishings import chair, happened, middle_at, open_claims, problems, room, snack
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.actions.action import Action, Control, State
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from shoots import replay_from


class Live:
    """Ana is agent 0, and Ben agent 1."""

    def __init__(self):
        self.run = Run(bpy.context, 60)
        self.situation = self.run.simulation.situation
        self.actions = self.situation.actions

    def start(self, verb, agent, target=None, **more):
        subject = self.situation.names.index(target) if target else -1
        return self.actions.start(Action(verb, (agent,), subject, **more))

    def play(self, seconds):
        for _ in range(round(24 * seconds)):
            self.run.step(bpy.context)

    def see_out(self, action):
        while not self.actions.status(action).is_over and self.situation.time < 50:
            self.play(1 / 24)
        return self.actions[action]


@pytest.fixture
def live(scene):
    room()
    snack("Bun", -3, 1), snack("Tart", 3, 1), chair("Chair", 3, -2)
    api.add_agent("Ana", (-3, 0, 0)), api.add_agent("Ben", (3, 0, 0))
    live = Live()
    yield live
    live.run.close()


@pytest.mark.slow
def test_a_thing_is_handed_to_someone_who_then_goes_on_with_a_script(scene):
    room()
    bun = snack("Bun", -3, 1)
    ana, ben = api.add_agent("Ana", (-3, 0, 0)), api.add_agent("Ben", (1, 0, 0))
    api.add_key_location("Away", (1, -4, 0), radius=0.2)
    api.add_step(ana, "PICK_UP", bun)
    api.add_step(ana, "HAND_OVER", ben)
    api.add_step(ben, "WAIT", seconds=7)
    api.add_step(ben, "GO_TO", "Away")
    take = api.simulate(16)
    ((moment, thing),) = happened(take, "received", "Ben")
    assert thing == "Bun" and not problems(take)
    assert happened(take, "arrived", "Ben")[0][0] > moment + 2
    assert list(open_claims(take).values()) == ["Ben"]
    api.bake(take)
    around = np.array([middle_at(bun, 1 + 24 * moment + n) for n in range(-20, 20)])
    assert np.linalg.norm(np.diff(around, axis=0), axis=1).max() < 0.08
    assert np.linalg.norm(middle_at(bun, 16 * 24)[:2] - (1, -4)) < 0.7
    api.keep_take("Old")
    for time in (moment - 1.5, moment - 0.3, moment + 0.3):
        api.switch_take("Old")
        again = replay_from(round(24 * time), 11)
        assert len(happened(again, "received")) == 1 and not problems(again), time


def test_a_registered_behaviour_does_any_verb(scene):
    room()
    snack("Bun", -3, 1)
    ana, ben = api.add_agent("Ana", (-3, 0, 0)), api.add_agent("Ben", (-1, 0, 0))

    def fetch(person, target):
        assert not (yield from person.do("SIT"))
        assert (yield from person.do("PICK_UP", "Bun"))
        return (yield from person.do("HAND_OVER", target))

    api.register_behaviour("fetch", fetch)
    api.add_step(ana, "BEHAVIOUR", ben, behaviour="fetch")
    try:
        take = api.simulate(8)
    finally:
        api.unregister_behaviour("fetch")
    assert [thing for _, thing in happened(take, "received", "Ben")] == ["Bun"]
    assert not problems(take)


def test_full_hands_refuse_and_empty_ones_have_nothing_to_give(live):
    nothing = live.actions[live.start("HAND_OVER", 0, "Ben")]
    assert nothing.state == State.FAILED and "carries nothing" in nothing.reason
    for action in [live.start("PICK_UP", 0, "Bun"), live.start("PICK_UP", 1, "Tart")]:
        assert live.see_out(action).state == State.DONE
    offer = live.start("HAND_OVER", 0, "Ben")
    assert live.actions.status(offer) == State.OFFERED
    assert live.see_out(offer).reason == "'Ben' refused."


def test_a_guide_answers_for_the_agent_that_it_has(live):
    live.see_out(live.start("PICK_UP", 0, "Bun"))
    live.situation.claim(1, Control.GUIDED)
    assert live.see_out(live.start("HAND_OVER", 0, "Ben")).state == State.REFUSED
    offer = live.start("HAND_OVER", 0, "Ben")
    live.play(1)
    assert [each.id for each in live.actions.offers_to(1)] == [offer]
    live.actions.answer(offer, 1, True)
    assert live.see_out(offer).state == State.DONE
    assert [live.actions.actor(n).held for n in (0, 1)] == [-1, live.situation.names.index("Bun")]


def test_a_sitter_is_handed_a_thing_without_getting_up(live):
    sitting = live.start("SIT", 1, "Chair", seconds=0.5)
    live.see_out(live.start("PICK_UP", 0, "Bun")), live.see_out(sitting)
    assert live.see_out(live.start("HAND_OVER", 0, "Ben")).state == State.DONE
    assert live.situation.bodies.posture[1] == Posture.SEATED and live.actions.actor(1).held >= 0


def test_a_walk_that_interrupts_sitting_down_waits_for_it_to_end(live):
    live.start("SIT", 1, "Chair")
    while not live.actions.actor(1).seat:
        live.play(1 / 24)
    walk = live.start("GO_TO", 1, points=np.array([[0.0, -4.0, 0.0]]))
    live.play(0.5)
    assert live.actions.is_settling(1)
    assert live.see_out(walk).state == State.DONE
    assert live.situation.bodies.posture[1] == Posture.ON_FOOT
    assert not live.actions.objects.slots.holders


def test_once_the_thing_has_changed_hands_it_is_done_whatever_interrupts(live):
    live.see_out(live.start("PICK_UP", 0, "Bun"))
    giving = live.start("HAND_OVER", 0, "Ben")
    while live.actions.actor(1).held < 0 and live.situation.time < 30:
        live.play(1 / 24)
    live.play(0.2)
    live.start("WANDER", 1)
    approach, perform, release, end = live.actions[giving].phases
    assert live.actions.status(giving) == State.DONE and not live.actions.busy[0]
    assert approach + 1.5 < perform and (release, end) == pytest.approx(
        (perform + 0.9, perform + 1.1), abs=0.05
    )
