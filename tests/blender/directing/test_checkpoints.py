"""Restoring a run at any step, and running on, gives the take of a run that never stopped."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import chair, doorway, machine, snack, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.simulation import Simulation
from shoots import differences, hall, key_linearly


def scripts():
    """With a door, a seat, a prop, a line, and a behaviour that is a user's generator."""

    def dither(person, _target):
        for turn in range(3):
            goal = person.position + np.append(person.random.uniform(-1, 1, 2), 0)
            arrived = yield from person.walk_to(goal)
            person.set("turns", person.get("turns") + arrived)
            yield from person.say(f"Turn {turn} at {person.time:.2f}", 0.3)

    hall(14, 14)
    doorway()
    api.register_behaviour("dither", dither)
    ana, bo = api.add_agent("Ana", (-3, 0, 0)), api.add_agent("Bo", (3, -3, 0))
    api.add_step(ana, "USE", snack("Bun", -2, 0), action="Pick up")
    api.add_step(ana, "USE", chair("Chair", 2, 1), seconds=1)
    api.add_step(bo, "BEHAVIOUR", behaviour="dither")
    api.repeat_script(bo)
    return 12, {"opened", "picked up", "sat", "said"}


def needs_and_reactions():
    hall(12, 12)
    api.add_need("Human", "hunger", start=(80, 90))
    api.add_reaction("Human", "FLEE", ("loudness", ">=", 80), seconds=1, chance=0.8, distance=20)
    alarm = sets.box("Alarm", (4, 4, 0), (4.3, 4.3, 1))
    for frame, loudness in ((1, 0), (119, 0), (120, 95), (140, 0)):
        api.key_tag(alarm, frame, loudness=loudness)
    api.set_action(snack("Bun", 0.5, 0), "Eat", duration=1.5)
    table("Table", -2, 2), chair("Chair", -2, 3), machine("Machine", 3, 3)
    for number in range(3):
        api.add_agent(f"Diner {number}", (-1, number - 1.5, 0))
    return 8, {"ate", "reacted to"}


def crowds_and_lifts():
    """A cart rolls through them, and they come and go out of shot."""
    hall(12, 10)
    sets.add_camera((0, -9, 2))
    api.set_walkable(sets.box("Landing", (4, -2, 2.8), (9, 2, 3)))
    api.add_link("Lift", (3, 0, 0), (5, 0, 3), "LIFT", speed=2, dwell=1)
    api.add_key_location("Top", (7, 0, 3), exit=True)
    api.add_key_location("Gate", (-5, 4, 0), exit=True)
    api.populate("Riders", (1, 0, 0), count=5, route=["Top"], senses=False)
    api.populate("Strollers", (-3, -1, 0), count=10, couples=0.3, chatting=0.3)
    api.add_entrance("Door", (-5, -4, 0), rate=60, route=["Gate"], senses=False)
    cart = sets.box("Cart", (-0.5, -0.3, 0), (0.5, 0.3, 1))
    key_linearly(cart, "location", {1: (-2, 4, 0), 121: (-2, -3, 0)})
    api.set_pre_roll(0.5)
    return 8, {"boarded", "entered"}


def story():
    hall(10, 8)
    sets.add_camera((0, -3.8, 1.6))
    api.tag(sets.box("Vase", (-2.7, 1.8, 0), (-2.3, 2.2, 1.2)))
    for name, x in (("Ada", 0), ("Ben", 1.5)):
        api.set_voice(api.add_agent(name, (x, -1, 0)), "SILENT")
    api.set_screenplay(
        "Audience: Ben\n\nScene: Hall\nAda: {wave} Welcome. This is [a vase|Vase].\n\n"
        "Question: Is it old? | old\n    Ada: It is.\n    Ben: So it is.\n"
    )
    api.ask("old", frame=60)
    return 10, {"began", "was asked", "said"}


def tennis():
    api.add_tennis()
    return 7, {"hit", "said"}


@pytest.fixture
def unregistered():
    yield
    api.register_behaviour("dither", print)
    api.unregister_behaviour("dither")


@pytest.mark.parametrize("build", [scripts, needs_and_reactions, crowds_and_lifts, story, tennis])
@pytest.mark.slow
def test_a_run_goes_on_exactly_from_any_checkpoint(scene, unregistered, monkeypatch, build):
    seconds, kinds = build()
    random, inputs, checkpoints = np.random.default_rng(len(build.__name__)), [], []
    run = Run(bpy.context, seconds, seed=3)
    simulation = run.simulation
    steps = (random.uniform((0, 0.4, 0.7), (0.4, 0.7, 1)) * simulation.step_count).astype(int)
    step = Simulation.step
    monkeypatch.setattr(Simulation, "step", lambda *both: inputs.append(both[1]) or step(*both))
    try:
        while not simulation.finished:
            if simulation.steps_done in steps:
                checkpoints.append(simulation.checkpoint())
            run.step(bpy.context)
    finally:
        run.close()
    whole = simulation.take()
    assert kinds <= {event.kind for event in whole.events}
    for number in random.permutation(len(checkpoints)):
        simulation.restore(checkpoints[0])  # so that the next is restored forwards
        simulation.restore(checkpoints[number])
        for each in inputs[simulation.steps_done :]:
            step(simulation, each)
        assert not differences(whole, simulation.take()), f"from step {checkpoints[number].step}"
