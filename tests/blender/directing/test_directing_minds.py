"""Repeating and guiding agents that sit, carry and react."""

import bpy
import numpy as np
import pytest
from furnishings import chair, happened, open_claims, problems, snack, subjects
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from shoots import hall, path_of, replay_from


@pytest.fixture
def ana(scene):
    """She fetches a bun, sits for a while, and walks on."""
    hall(14, 14)
    ana = api.add_agent("Ana", (-4, 0, 0))
    api.add_step(ana, "USE", snack("Bun", -1, 0), action="Pick up")
    api.add_step(ana, "USE", chair("Chair", 2, 2), seconds=4)
    api.add_step(ana, "GO_TO", api.add_key_location("End", (5, -2, 0)))
    return ana


def acts(take):
    return [given.action.verb for given in cues_of(take)]


@pytest.mark.slow
def test_a_script_goes_on_from_any_frame_with_nothing_done_twice(ana):
    old = api.simulate(22)
    api.keep_take("Old")
    reach, sitting = (given.cue for given in cues_of(old))
    for time in (reach.start + 0.3, sitting.start + 0.3):
        api.switch_take("Old")
        new = replay_from(round(time * 24), 22)
        assert acts(new) == acts(old), time
        for kind in ("picked up", "sat", "rose from", "arrived"):
            assert subjects(new, kind) == subjects(old, kind), (time, kind)
        assert open_claims(new) == open_claims(old) and not problems(new)
        assert np.linalg.norm(np.diff(path_of(new, "Ana"), axis=0), axis=1).max() * 24 < 1.6


def curve(*points):
    data = bpy.data.curves.new("Way", "CURVE")
    spline = data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.ravel([(*point, 0, 1) for point in points]))
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new("Way", data))
    return obj


def test_each_verb_is_done_once_and_for_its_time_whatever_the_frame(scene):
    hall(10, 10)
    ana, bo = (api.add_agent(name, (0, y, 0), senses=False) for name, y in (("Ana", 0), ("Bo", 2)))
    api.set_voice(ana, "SILENT")
    api.add_step(ana, "SAY", text="Hello there.")
    api.add_step(ana, "WAVE")
    ana.ivihumans_behaviour.steps[1].meanwhile = True
    api.add_step(ana, "GO_TO", api.add_key_location("There", (1.5, 0, 0)))
    api.add_step(ana, "WAIT", seconds=2)
    api.add_step(ana, "FOLLOW_CURVE", curve((1.5, 0), (4, 0), (4, 3), (3, 3), (3, -2)))
    api.add_step(ana, "POINT", bo, seconds=1)
    old = api.simulate(15)
    api.keep_take("Old")
    for frame in (8, 30, 96, 200, 280):
        api.switch_take("Old")
        new = api.simulate_from(frame, 15, seed=1)
        assert acts(new) == acts(old) and len(acts(old)) == 3, frame
        assert subjects(new, "arrived") == subjects(old, "arrived") and not problems(new), frame
        assert cues_of(new)[-1].cue.start == pytest.approx(cues_of(old)[-1].cue.start, abs=0.6)


def test_what_is_renamed_stays_in_hand_and_under_its_sitter(ana, scene):
    old = api.simulate(22)
    scene.objects["Bun"].name, scene.objects["Chair"].name = "Roll", "Stool"
    new = api.simulate_from(round((happened(old, "sat")[0][0] + 2) * 24), 22)
    assert acts(new) == acts(old) and subjects(new, "rose from") == ["Stool"]
    assert open_claims(new) == {("Roll", (-1,)): "Ana"} and not problems(new)


@pytest.mark.slow
def test_a_locked_agent_keeps_its_seat(ana):
    old = api.simulate(22)
    api.lock_agent(ana)
    rival = api.add_agent("Bo", (4, -1, 0), heading=2, delay=happened(old, "sat")[0][0])
    api.add_step(rival, "USE", ana.ivihumans_behaviour.steps[1].target, seconds=1)
    new = api.simulate(22)
    assert open_claims(new)["Chair", (0,)] == "Bo"
    assert (new.tracks.posture == Posture.SEATED).sum(axis=1).max() == 1
    assert subjects(new, "sat", "Bo") == ["Chair"]


@pytest.mark.slow
def test_a_guided_sitter_gets_up_is_reacted_to_and_goes_back(ana):
    api.add_profile("Shy")
    api.add_reaction("Shy", "WATCH", ("loudness", ">=", 50), seconds=2)
    api.set_profile(api.add_agent("Bo", (5, 4, 0), heading=np.pi), "Shy")
    sat = happened(api.simulate(14), "sat")[0][0]
    with api.start_run(34) as run:
        run.advance(sat + 2)
        run.guide(ana, "GO_TO", (2, -2, 0), speed=2.2)
        run.advance(6)
        assert np.allclose(run.position(ana), (2, -2, 0), atol=0.3)
        run.guide(ana, "SAY", text="Look at me!")
        run.advance(1)
        run.guide(ana, "HAND_BACK")
    assert subjects(run.take, "reacted to", "Bo") == ["Ana"]
    assert subjects(run.take, "sat") == ["Chair", "Chair"]
    assert subjects(run.take, "arrived") == ["End"]
    steps = np.linalg.norm(np.diff(path_of(run.take, "Ana"), axis=0), axis=1) * 24
    assert steps.max() > 2 and steps[round((sat + 9) * 24) :].max() < 1.5
