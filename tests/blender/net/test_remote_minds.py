import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sets
from commands import process
from furnishings import chair, open_claims, problems, room, snack, subjects
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from serving import ROOT, answer, latest, party, within
from shoots import arrivals, events_of, path_of, walker


@pytest.fixture
def yard(scene):
    """Ana faces a crate. Behind her is a cake, and behind a wall a statue."""
    room(20)
    api.tag(sets.box("Crate", (3, -0.5, 0), (4, 0.5, 1)), loudness=70)
    sets.box("Wall", (5, 1, 0), (5.2, 6, 3))
    api.tag(sets.box("Statue", (7, 4, 0), (7.5, 4.5, 1.5)))
    snack("Cake", -4, -3)
    return api.add_agent("Ana", (0, 0, 0))


@pytest.mark.slow
def test_a_mind_learns_only_what_its_agent_perceives(yard):
    api.add_agent("Bo", (0, 2, 0))
    api.add_agent("Cy", (6, 3, 0))
    with party() as here:
        ana, bo = here.join(agent="Ana", every=1), here.join(agent="Bo")
        received, note = [], ana._note
        ana._note = lambda data: (received.append(data), note(data))
        here.advance(1)
        (crate,) = [each for each in latest(ana)["perceived"] if each["name"] == "Crate"]
        assert crate["position"] == [3.5, 0, 0.5] and crate["senses"] == ["Sight", "Hearing"]
        assert crate["properties"]["loudness"] == 70
        hidden, unreal = ana.walk("Statue"), ana.walk("Unicorn")
        bo.say("Look\nbehind you")
        here.advance(1)
        assert answer(ana, hidden) == answer(ana, unreal).replace("Unicorn", "Statue")
        told = latest(ana)
        assert told["heard"] == [{"from": "Bo", "text": "Look behind you"}]
        line = {"who": "Bo", "verb": "SAY", "target": None, "text": "Look behind you"}
        assert told["observed"] == [line | {"sense": "Hearing"}]
        assert [each["doing"] for each in told["perceived"] if each["name"] == "Bo"] == [["SAY"]]
        assert latest(bo)["heard"] == []
        assert here.ask(ana, "watch") == "That is only for guests."
    told = "".join(each for each in received if json.loads(each)["type"] != "result")
    assert "Crate" in told and "Statue" not in told and "Cy" not in told


@pytest.mark.slow
def test_it_walks_looks_uses_and_says(yard):
    chair("Chair", 3, -3)
    with party() as here:
        ana = here.join("mind", agent="Ana", every=1)
        here.advance(1)
        first, second = ana.walk((0, 9, 0)), ana.walk("Crate")
        ana.look((3, 3, 1.6))
        here.advance(3.5)
        now = latest(ana)
        assert (answer(ana, first), answer(ana, second)) == ("interrupted", "done")
        assert 2.1 < now["position"][0] < 2.8 and now["head"][0] > 0.8 and not now["busy"]
        refused = ana.use("Crate"), ana.use("Chair", "Juggle"), ana.drop()
        sitting, said, too_soon = ana.use("Chair", seconds=0.5), ana.say("Ah."), ana.say("Oh.")
        ana.gesture("wave")
        here.advance(9)
        assert [answer(ana, each) for each in (*refused, sitting, said, too_soon)] == [
            "'Crate' offers no action.",
            "'Chair' offers no action 'Juggle'.",
            "It carries nothing.",
            *("done", "done", "It is still speaking."),
        ]
        assert latest(ana)["posture"] == "seated"
        away = ana.walk((1, -4, 0), speed=2)
        here.advance(5)
        nowhere = ana.walk((50, 0, 0))
        here.advance(0.5)
        assert (answer(ana, away), answer(ana, nowhere)) == ("done", "No ground leads there.")
    take = here.run.take
    assert subjects(take, "sat") == subjects(take, "rose from") == ["Chair"]
    assert not open_claims(take)
    assert {given.action.verb for given in cues_of(take)} == {"SAY", "WAVE", "SIT"}


@pytest.mark.slow
def test_control_is_switched_during_a_run(scene):
    room(20)
    chair("Chair", -3, 2)
    walker("Ana", (-8, 0), (6, 0), senses=True)
    with party() as here:
        mind = here.join("mind", agent="Ana", control="autonomous")
        here.advance(2)
        assert latest(mind)["velocity"][0] > 1, "it only perceives"
        assert "guided or direct" in here.ask(mind, "stop")
        assert here.ask(mind, "control", control="guided") == "done"
        mind.use("Chair", seconds=60)
        here.advance(7)
        assert latest(mind)["posture"] == "seated"
        here.run.set_control("mind", "direct")
        here.advance(0.5)
        assert mind.control == "direct" and latest(mind)["posture"] == "seated"
        here.run.set_control("mind", "autonomous")
        here.advance(11)
    take = here.run.take
    kinds = ("guided", "sat", "handed back", "rose from", "arrived")
    assert tuple(event.kind for event in events_of(take, "Ana", *kinds)) == kinds
    assert not open_claims(take) and not problems(take)


@pytest.mark.slow
def test_an_agent_has_one_guide(yard):
    walker("Bo", (0, 4), (-3, 4))
    locked = walker("Locked", (0, 6), (-3, 6))
    api.simulate(5)
    api.lock_agent(locked)
    with party(5) as here:
        first, second = here.join("one", agent="Ana"), here.join("author")
        here.run.guide("Bo", "TAKE_OVER")
        here.advance(0.1)
        assert second.name == "author 2"
        assert here.ask(second, "take", agent="Ana") == "Agent 'Ana' is held by 'one'."
        assert "guided by 'author'" in here.ask(second, "take", agent="Bo")
        assert "locked" in here.ask(second, "take", agent="Locked")
        assert here.ask(second, "take", agent="Di") == "There is no agent 'Di'."
        assert here.ask(second, "take") == "No avatar is free."
        assert here.ask(second, "walk", to=(1, 1, 0)) == "You hold no agent."
        assert here.ask(first, "release") == here.ask(second, "take", agent="Ana") == "done"
        second.walk((0, -2, 0))
        here.advance(3)
    assert np.allclose(path_of(here.run.take, "Ana")[-1], (0, -2, 0), atol=0.3)
    assert "Locked 1" in arrivals(here.run.take, "Locked") and not problems(here.run.take)


SLOW_MIND = """
import random, sys, time
from ivihumans import client
address, agent, seed = sys.argv[1:]
dawdle = random.Random(seed)
time.sleep(dawdle.random() / 5)
with client.connect(address, name=agent) as me:
    me.take(agent, every=3)
    for now in me.turns():
        time.sleep(dawdle.random() / 100)
        people = [each["name"] for each in now["perceived"] if each["is_agent"]]
        me.walk(people[0] if people else (now["time"], len(agent), 0))
        if now["time"] > len(agent):
            break
assert not {"bpy", "numpy"} & set(sys.modules)
"""


@pytest.mark.slow
def test_lockstep_gives_the_same_take_however_the_minds_dawdle(yard):
    walker("Bruno", (4, -5), (-5, -5), senses=True)

    def take(seed):
        with api.serve(7, port=0, lockstep=True, wait_for=2) as run:
            mind = (sys.executable, "-c", SLOW_MIND, run.address)
            with (
                process(*mind, "Ana", seed, token=run.token) as ana,
                process(*mind, "Bruno", -seed, token=run.token) as bruno,
            ):
                run.advance(7, until=within(60))
                assert ana.wait() == bruno.wait() == 0
        return run.take

    first, second = take(1), take(2)
    assert subjects(first, "handed back") == ["Ana", "Bruno"]
    assert np.linalg.norm(path_of(first, "Ana")[-1]) > 1
    assert first.events == second.events and np.array_equal(first.positions, second.positions)


@pytest.mark.slow
def test_the_example_finds_the_cake_and_eats_it(yard):
    example = ROOT / "examples" / "forager.py"
    assert len(example.read_text().splitlines()) <= 20
    with (
        api.serve(120, port=0, lockstep=True) as run,
        process(sys.executable, example, run.address, "Ana", token=run.token) as mind,
    ):
        patient = within(60)
        run.advance(120, until=lambda: patient() or (run.time > 0 and not run.clients))
        assert mind.wait() == 0
        take = run.finish()
    assert subjects(take, "said") == ["Ah, Cake!"] and subjects(take, "ate") == ["Cake"]


@pytest.mark.slow
def test_a_client_in_javascript(yard, node):
    api.add_avatar("Visitor", (0, -6, 0))
    script = Path(__file__).parent / "client.mjs"
    with (
        api.serve(60, port=0, lockstep=True) as run,
        process(*node, script, run.address, token=run.token, stdout=subprocess.PIPE) as child,
    ):
        patient = within(60)
        run.advance(60, until=lambda: patient() or child.poll() is not None)
        assert child.wait() == 0
        report, take = json.load(child.stdout), run.finish()
    assert report["wrong token"] == 4001
    assert report["walked to"] == "Crate" and subjects(take, "said") == ["Voilà: Crate 📦"]
    assert np.allclose(report["Ana as a guest saw her"], path_of(take, "Ana")[-1], atol=0.15)
    assert report["corners of the crate"] == [[3, -0.5, 0], [4, 0.5, 1]]
    assert np.allclose(report["crate after the move"], (3.5, -2, 0.5), atol=1e-5)
    assert subjects(take, "joined", "Visitor") == ["node guest"]
