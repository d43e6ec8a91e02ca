"""Locked agents, and simulating again from a frame."""

import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import warnings_in
from ivihumans.ivihumans_addon.blender.pipeline.senses.authoring import stored_profile
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.perception.read_records import Recollection
from ivihumans.ivihumans_addon.core.perception.sensors import Sensors
from ivihumans.ivihumans_addon.core.perception.survey import survey
from ivihumans.ivihumans_addon.core.take import Take
from shoots import (
    arrivals,
    differences,
    events_of,
    hall,
    path_of,
    reopen,
    replay_from,
    speeds_of,
    walker,
)


def story_of(take, name, until):
    """All that a take holds of an agent before a time, by names and not by indices."""
    column, tracks, minds = take.names.index(name), take.tracks, Recollection(take.records)
    rows = tracks.times < until - 0.01
    told = [
        getattr(tracks, track)[rows, column].tobytes()
        for track in ("root", "heading", "head", "phase", "posture", "gaze")
    ]
    told.append([take.subjects[target] for target in tracks.target[rows, column] if target >= 0])
    told.append([event for event in events_of(take, name) if event.time < until - 0.01])
    cues = [given.cue for given in cues_of(take) if given.agent == column]
    told.append([repr(cue) for cue in cues if cue.start < until])
    for time in np.arange(0, until - 0.01, 0.25):
        mind = minds.mind_at(column, time)
        told.append([repr((take.subjects[item.subject], *item[1:])) for item in mind.working])
        told.append([repr((take.subjects[known.subject], *known[1:])) for known in mind.remembered])
        told.append([take.subjects[subject] for subject in mind.perceived])
    return told


@pytest.fixture
def cast(scene):
    hall()
    api.tag(sets.box("Jukebox", (-5, 2, 0), (-4, 3, 1.5)), loudness=65)
    api.tag(sets.box("Vase", (3, -3, 0), (3.5, -2.5, 1.5)))
    api.set_pre_roll(0.5)
    return (
        walker("Ana", (-8, 0), (-5, 0), (7, 0), senses=True, duration=0.5),
        walker("Bo", (6, 1), (-6, 1), senses=True),
    )


def first_take(bo):
    with api.start_run(14) as run:
        run.advance(1)
        run.guide(bo, "WAVE")
        run.guide(bo, "HAND_BACK")
    return run.take


@pytest.mark.slow
def test_the_survey_names_the_senses_that_an_agent_had_at_the_time(cast, scene):
    ana, bo = cast
    first_take(bo)
    api.add_profile("Bat")
    for sense in stored_profile(scene, "Bat").senses:
        sense.name = f"Sonar for {sense.name}"
    api.set_profile(ana, "Bat")
    new = api.simulate_from(97, 8)
    rows = survey(Recollection(new.records), new.tracks, new.seconds)
    own = rows.agent == new.names.index("Ana")
    by_sonar = np.char.startswith(rows.senses[own].astype(str), "Sonar")
    assert by_sonar.tolist() == (rows.start[own] > 3.99).tolist()
    assert by_sonar.any() and not by_sonar.all()


@pytest.mark.slow
def test_all_before_the_frame_stays_whatever_has_changed(cast, scene):
    ana, bo = cast
    walker("Cy", (8, 4), (0, 4), senses=True)
    old = first_take(bo)
    bpy.data.batch_remove([scene.objects["Jukebox"], scene.objects["Cy"]])
    sets.box("A Wall", (1, -1.5, 0), (1.2, 0.4, 2))
    ana.location.x += 1.3
    ana.ivihumans.agent.speed = 1.7
    api.add_profile("Short sight")
    api.set_sense("Short sight", "Vision", distance=3)
    api.set_profile(ana, "Short sight")
    api.set_pre_roll(1.5)
    walker("Abe", (0, -5), (5, -5))
    new = Take.from_bytes(api.simulate_from(97, 14, seed=5).to_bytes())

    for name in ("Ana", "Bo"):
        assert story_of(new, name, 4) == story_of(old, name, 4)
        assert np.abs(np.diff(speeds_of(new, name)[90:110])).max() < 0.3, "no stumble at the cut"
    assert any(e.subject == "Jukebox" for e in events_of(new, "Ana", "noticed"))
    assert np.abs(path_of(new, "Ana")[:, 1]).max() > 0.5, "round the new wall"
    assert [e.subject for e in events_of(new, "Ana", "arrived")] == ["Ana 1", "Ana 2"]
    assert np.isnan(path_of(new, "Abe")[:96]).all() and "Abe 1" in arrivals(new, "Abe")
    assert not events_of(new, "Cy")
    later = Recollection(new.records).mind_at(new.names.index("Bo"), 5.0)
    assert "Jukebox" not in [new.subjects[subject] for subject in later.perceived]

    third = api.simulate_from(145, 14, seed=6)
    assert story_of(third, "Ana", 6) == story_of(new, "Ana", 6)


def test_with_nothing_changed_it_goes_on_exactly_as_it_did(cast, scene, tmp_path):
    scene.render.fps = 30
    old = api.simulate(14)
    with api.start_run(10, from_frame=20) as run:  # which leaves the checkpoints whole
        run.guide(cast[0], "GO_TO", (0, 4, 0))
        run.advance(1)
        run.cancel()
    assert not differences(old, api.simulate_from(75, 14))
    api.simulate_from(200, 8)
    reopen(tmp_path)
    assert not differences(old, api.simulate_from(1 + 8 * 30, 14)), "longer, with no checkpoint"


def test_orders_are_kept_up_to_the_frame_and_none_after(cast):
    with api.start_run(6) as run:
        run.advance(1)
        run.guide(cast[1], "GO_TO", (6, 5, 0))
        run.advance(3)
        run.guide(cast[1], "HAND_BACK")
    new = api.simulate_from(49, 6)
    assert np.array_equal(new.positions[:96], run.take.positions[:96])
    assert [event.kind for event in events_of(new, "Bo", "guided", "handed back")] == ["guided"]


def test_a_behaviour_that_does_otherwise_a_second_time_leaves_the_past_alone(cast):
    goals = [(0, 4, 0), (0, -4, 0), (0, -4, 0)]
    api.register_behaviour("stray", lambda person, _: person.walk_to(goals.pop(0)))
    api.add_step(cast[0], "BEHAVIOUR", behaviour="stray")
    try:
        old, new = api.simulate(4), api.simulate_from(49, 4)
    finally:
        api.unregister_behaviour("stray")
    assert np.array_equal(new.positions[:49], old.positions[:49])
    assert speeds_of(new, "Ana").max() < 1.6


def test_after_a_seed_is_changed_it_goes_on_much_as_it_did(cast, scene):
    scene.render.fps = 30
    old = api.simulate(14)
    for frame in (75, 200):  # standing at its first stop, and on its way
        api.keep_take()
        api.switch_take("Take 1")
        new = api.simulate_from(frame, 14, seed=1)
        assert np.array_equal(new.positions[:frame], old.positions[:frame])
        assert np.abs(new.positions - old.positions).max() < 0.4
        assert arrivals(new, "Ana") == pytest.approx(arrivals(old, "Ana"), abs=0.3)


def test_minds_remember_the_take_without_sensing_it_again(cast, scene, monkeypatch):
    old, sense, steps = api.simulate(10), Sensors.sense, []
    monkeypatch.setattr(Sensors, "sense", lambda *all_: steps.append(all_[1]) or sense(*all_))
    walker("Abe", (0, -5), (5, -5), senses=True)
    new = api.simulate_from(1 + 9 * 24, 10)
    assert len(steps) <= 4 * 24

    def remembered(take):
        mind = Recollection(take.records).mind_at(take.names.index("Bo"), 9.5)
        return {take.subjects[each.subject]: each.age for each in mind.remembered}

    assert remembered(old)["Vase"] > 3.5
    assert remembered(new)["Vase"] == remembered(old)["Vase"]


def test_a_stop_that_is_renamed_is_not_visited_again(cast, scene):
    api.simulate(14)
    scene.objects["Ana 1"].name = "First"
    assert list(arrivals(api.simulate_from(150, 14), "Ana")) == ["Ana 1", "Ana 2"]


@pytest.mark.slow
def test_the_rest_go_round_a_locked_agent(cast, scene):
    ana, bo = cast
    old = first_take(bo)
    api.lock_agent(bo)
    bo.name, bo.ivihumans.agent.speed = "Renamed", 0.5
    for y in (0.9, 1.1):
        walker(f"Oncoming {y}", (-3 - 10 * (y - 0.9), y), (8, 3 * y))
    api.set_pre_roll(3)
    new = api.simulate(14, seed=3)
    assert np.allclose(path_of(new, "Renamed"), path_of(old, "Bo"), rtol=0, atol=1e-6)
    assert [e[2:] for e in events_of(new, "Renamed")] == [e[2:] for e in events_of(old, "Bo")]
    assert len(cues_of(new)) == 1
    others = np.delete(new.positions, new.names.index("Renamed"), axis=1)
    assert np.linalg.norm(others - path_of(new, "Renamed")[:, None], axis=2).min() > 0.45

    api.lock_agent(bo, False)
    api.lock_agent(ana)
    assert story_of(api.simulate(14, seed=4), "Ana", 14) == story_of(new, "Ana", 14)


@pytest.mark.slow
def test_a_locked_agent_goes_on_by_itself_past_the_takes_end(cast):
    short = api.simulate(5)
    api.lock_agent(cast[0])
    long = api.simulate(16)
    assert np.array_equal(path_of(long, "Ana")[:120], path_of(short, "Ana"))
    assert list(arrivals(long, "Ana")) == ["Ana 1", "Ana 2"]


def test_a_ride_is_repeated_to_its_end_and_who_has_left_stays_away(scene):
    hall(8, 8)
    api.set_walkable(sets.box("Landing", (6, -2, 1.8), (12, 2, 2)))
    api.add_link("Escalator", (3, 0, 0), (7, 0, 2), speed=1.5)
    api.add_key_location("Top", (10, 0, 2))
    api.add_agent("Ana", (1, 0, 0), route=["Top"], senses=False)
    walker("Bo", (-1, 2), (-3, 2), exit=True)
    old = api.simulate(9)
    new = replay_from(73, 9)
    assert 0.3 < old.positions[72, 0, 2] < 1.7
    assert np.nanmax(np.abs(new.positions - old.positions)) < 0.3
    assert np.array_equal(np.isnan(new.positions), np.isnan(old.positions))
    assert [e[1:] for e in new.events] == [e[1:] for e in old.events]


@pytest.mark.slow
def test_what_cannot_be_repeated_is_named(cast, scene):
    with pytest.raises(api.AuthoringError, match="no take"):
        api.simulate_from(10)
    api.lock_agent(cast[0])
    take = api.simulate(2)
    assert "'Ana' is locked but was not in the take" in warnings_in(take.events)[0]
    assert not warnings_in(api.simulate(2).events)
    for frame, fault in ((500, "from frame 1 to 49"), (np.nan, "finite"), (49, "Nothing comes")):
        with pytest.raises(api.AuthoringError, match=fault):
            api.simulate_from(frame, 2)
    scene.frame_start = 10
    with pytest.raises(api.AuthoringError, match="first frame"):
        api.simulate(2)
