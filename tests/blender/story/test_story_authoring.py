"""Writing a story in a scene, and running it as scenes really are."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon import demos
from ivihumans.ivihumans_addon.blender.base.keyframes.curves import channels_of
from ivihumans.ivihumans_addon.blender.features.story.cameras import bake_cameras
from ivihumans.ivihumans_addon.blender.features.story.overlay import shown_plan
from ivihumans.ivihumans_addon.blender.features.story.reading import read_planning
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.story.activation import PAPER
from mathutils import Matrix
from shoots import replay_from
from telling import cues, said, when, where

TOUR = """\
Audience: Ben

Scene: Hall
At: Door
Stay: 3

Ada: Welcome. This is [a vase|Vase].

Question: And the bust? | marble
    Ada: [The bust|Bust|detail] is new.
    Ben: So it is.
    Next: End

Scene: Shop
When: not said "no thanks" and "loudness" of "Vase" is below "40" or "Ben" near "Bust"

Ada: Do visit the shop.
"""
BRANCH = ["Welcome.", "This is a vase.", "The bust is new.", "So it is."]


def spoken(take):
    return [(given.agent, given.cue.name, round(given.cue.start, 3)) for given in cues(take, "SAY")]


def pointed(take):
    return sorted(round(given.cue.start, 3) for given in cues(take, "POINT"))


@pytest.mark.slow
def test_the_panels_and_the_screenplay_tell_the_same_story(museum, tmp_path):
    api.set_screenplay(TOUR.replace("Ada", "ada").replace("\n", "\r\n"))
    written = api.simulate_story()
    assert said(written) == [*BRANCH[:2], "Do visit the shop."]
    assert museum.frame_end == written.frame_count
    api.story_to_panels()
    bpy.data.texts.remove(museum.ivihumans_story.screenplay)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "tour.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tour.blend"))
    assert api.screenplay() == TOUR
    bpy.data.objects["Ada"].name, bpy.data.objects["Door"].name = "Zoë", "Way in"
    assert spoken(api.simulate()) == spoken(written)
    bpy.data.objects["Vase"].name = "Old vase"
    assert api.check_story() == [
        "Scene 'Hall', unit 1, line 1: there is no object 'Vase'. Did you mean 'Old vase'?"
    ]


def test_a_story_is_built_with_the_panels_operators(museum):
    operators, settings = bpy.ops.ivihumans, museum.ivihumans_story
    operators.add_story_row(rows="STORY_SCENES")
    operators.add_story_row(rows="STORY_LINES")
    first, second = settings.scenes[0].conversations[0].lines
    first.text, second.text = "Goodbye.", "Here is a bust."
    operators.refer_to_object(target="Bust", words="A BUST", detail=True)
    operators.add_direction(direction="pause", seconds=0.5)
    operators.move_row(rows="STORY_LINES", by=-1)
    operators.add_row(rows="SCENE_CONDITIONS")
    operators.check_story()
    assert "words that the viewer says are missing" in settings.mistakes[0].name
    operators.remove_row(rows="SCENE_CONDITIONS", index=0)
    operators.story_to_screenplay()
    assert settings.screenplay.as_string() == (
        "Scene: Scene 1\n\nAda: {pause 0.5} Here is [a bust|Bust|detail].\nAda: Goodbye.\n"
    )
    operators.new_screenplay()
    assert api.check_story() == [] and len(bpy.data.texts) == 2


@pytest.mark.slow
def test_another_unit_scale_and_frame_rate_give_the_same_tour(museum):
    api.set_screenplay(TOUR)
    api.ask("marble", frame=1 + 5 * 24)
    plain = api.simulate_story()
    for obj in museum.objects:
        obj.matrix_world = Matrix.Scale(100, 4) @ obj.matrix_world
    museum.unit_settings.scale_length, museum.render.fps, museum.frame_start = 0.01, 30, 101
    museum.ivihumans_story.questions[0].frame = 101 + 5 * 30
    scaled = api.simulate_story()
    assert said(plain) == BRANCH and spoken(scaled) == spoken(plain)
    assert scaled.positions[-1] / 100 == pytest.approx(plain.positions[-1], abs=0.05)


@pytest.mark.slow
def test_an_empty_an_instance_and_a_parent_can_be_shown(museum):
    kit = bpy.data.collections.new("Kit")
    sets.box("Part", (-0.3, -0.3, 1), (0.3, 0.3, 1.6), kit)
    for name, at in (("Spot", (-4, -3, 1.5)), ("Copy", (4, -3, 0)), ("Group", (0, 0, 0))):
        museum.collection.objects.link(empty := bpy.data.objects.new(name, None))
        empty.location, empty.empty_display_size = at, 0.3
    objects = bpy.data.objects
    objects["Copy"].instance_type, objects["Copy"].instance_collection = "COLLECTION", kit
    objects["Bust"].parent = objects["Group"]
    api.set_screenplay("Ada: [Spot]. [Copy]. [Group]. And [Ben].")
    take = api.simulate_story()
    aims = [given.cue.target[0] + take.tracks.origin for given in cues(take, "POINT")]
    assert np.allclose(aims[:3], [(-4, -3, 1.5), (4, -3, 1.3), (3, 1, 1.25)], atol=0.01)
    assert np.linalg.norm(aims[3][:2] - take.positions[-1, 1, :2]) < 0.1


@pytest.mark.slow
def test_a_live_run_takes_questions_and_shows_its_plan(museum):
    api.set_screenplay(TOUR)
    museum.ivihumans_story.show_plan = True
    with pytest.raises(api.AuthoringError, match="No story is running"):
        api.ask("Why?")
    run = Run(bpy.context, 16, live=True)
    try:
        while not run.simulation.finished:
            run.step(bpy.context)
            if run.simulation.steps_done == 60:
                assert api.open_questions() == ["And the bust?"]
                assert shown_plan(museum)[0]["chosen"].sum() == 1
                bpy.context.window_manager.ivihumans_question = "is that MARBLE"
    finally:
        run.close()
    take = run.keep(museum)
    assert said(take) == BRANCH and when(take, "MARBLE", "was asked") == 2.5
    museum.frame_set(round(take.timeline.frame(when(take, "is new"))))
    candidates, ways = shown_plan(museum)
    (chosen,) = candidates["point"][candidates["chosen"]]
    assert len(candidates) == 20 and np.allclose(ways["point"][-1], chosen, atol=0.05)
    assert np.linalg.norm(where(take, when(take, "is new") + 1) - chosen[:2]) < 0.2


@pytest.mark.slow
def test_simulating_from_a_frame_goes_on_with_the_story(museum):
    api.set_screenplay(TOUR)
    api.ask("marble", frame=30)
    first = api.simulate_story()
    museum.ivihumans_story.questions.clear()  # The take remembers that it was asked.
    for time in (when(first, "is new") - 1.5, when(first, "is new") + 0.2):
        again = replay_from(round(first.timeline.frame(time)))
        assert said(again) == BRANCH and len(pointed(again)) == 2
        assert when(again, "So it is") == pytest.approx(when(first, "So it is"), abs=0.3)
        assert [each.object for each in api.references_of(again)] == ["Vase", "Bust"]
    api.set_screenplay(TOUR.replace("So it is", "Is it"))
    assert said(api.simulate_from(40))[-1] == "Is it."
    api.set_screenplay(TOUR.replace("Welcome", "Hello"))
    with pytest.raises(api.AuthoringError, match=r"has changed at 0\.0 s"):
        api.simulate_from(40)


@pytest.mark.slow
@pytest.mark.parametrize("locked", ["Ada", "Ben"])
def test_the_others_keep_their_turns_with_a_locked_speaker(museum, locked):
    api.set_screenplay(TOUR)
    api.ask("marble", frame=30)
    first = api.simulate_story()
    museum.ivihumans_story.questions.clear()
    api.lock_agent(bpy.data.objects[locked])
    again = api.simulate(seed=5)
    assert sorted(spoken(again)) == sorted(spoken(first)) and pointed(again) == pointed(first)
    assert again.positions[-1] == pytest.approx(first.positions[-1], abs=0.6)


@pytest.mark.slow
def test_a_viewer_who_is_an_agent_comes_along_and_asks_aloud(museum):
    api.set_screenplay(TOUR.replace("Audience: Ben", ""))
    api.set_story(viewer=bpy.data.objects["Ben"])
    api.ask("And the bust?", frame=100)
    turns = sorted(cues(api.simulate_story(), "SAY"), key=lambda given: given.cue.start)
    assert [given.agent for given in turns if "the bust?" in given.cue.name] == [1]
    assert all(a.cue.end <= b.cue.start + 0.05 for a, b in pairwise(turns))


@pytest.mark.slow
def test_a_recorded_line_is_timed_by_its_recording(museum, test_data):
    recording = next((test_data / "speech").glob("*.wav"))
    api.set_screenplay(f"Ada: See [this|Vase]. And [that|Bust]. {{sound: {recording}}}")
    api.story_to_panels()
    assert museum.ivihumans_story.scenes[0].conversations[0].lines[0].sound == str(recording)
    take = api.simulate_story()
    (given,) = cues(take, "SAY")
    assert given.cue.sound == str(recording) and len(api.references_of(take)) == 2
    line = api.line_of(bpy.data.objects["Ada"], "x", recording)
    assert given.cue.duration == pytest.approx(line.seconds)
    api.set_screenplay("\nAda: Hello. {sound: //missing.wav}")
    assert api.check_story()[0].startswith("Line 2: Agent 'Ada': There is no recording")


def test_planning_takes_the_papers_preset_and_refuses_nonsense(museum):
    api.set_planning("PAPER", candidates=7)
    planning = read_planning(museum)
    assert planning.detail == pytest.approx(PAPER.detail)
    assert (planning.candidates, planning.tie_break, planning.stages) == (7, 0, False)
    for call, message in (
        (lambda: api.set_planning(alpha=2), "alpha must be from 0 to 1"),
        (lambda: api.set_planning(detail=(1, 2)), "detail must be 4 numbers"),
        (lambda: api.set_story(viewer=museum.camera), "is an agent"),
        (lambda: api.set_story(camera="DOLLY"), "PAN or CUT"),
        (lambda: api.set_front(museum.camera, "UP"), "-Y, Y"),
        (lambda: api.set_screenplay("Ada: [x"), "Line 1"),
        (lambda: api.ask(" ", 1), "not empty"),
        (api.simulate_story, "There is no story"),
    ):
        with pytest.raises(api.AuthoringError, match=message):
            call()
    api.set_screenplay("# Ada: All of this is a note.")
    assert "nobody has a line" in api.check_story()[0]
    api.add_crowd("Class", np.zeros((101, 3)))
    api.set_screenplay("Audience: class\nAda: Hello.")
    assert "at most 100 listeners" in api.check_story()[0]
    api.set_screenplay("Ada: Hello.")
    api.set_planning(detail=(1, 0.5, 2, 3))
    assert "must rise" in api.check_story()[0]


@pytest.mark.slow
def test_the_guide_demo_takes_its_branch_and_ends_in_time(scene):
    demos.build("guide")
    for name in ("Ada", "Ben", "Mei"):
        bpy.data.objects[name].ivihumans.agent.senses = False
        bpy.data.objects[name].ivihumans_speech.voice = "SILENT"
    take = api.simulate()
    assert [each.scene for each in api.scenes_of(take)][2:] == ["The fossil", "Goodbye"]
    assert when(take, "story", "ended") and "problem" not in {event.kind for event in take.events}
    assert bake_cameras(scene, take) == [] and len(bpy.data.cameras) > 3
    lenses = [curve for action in bpy.data.actions for curve in channels_of(action).fcurves]
    keys = [key for c in lenses if c.data_path == "lens" for key in c.keyframe_points]
    assert min(key.co.y for key in keys) > 16  # No shot takes in half the room.


def test_a_speaker_takes_up_its_route_when_the_story_is_over(museum):
    api.set_route(bpy.data.objects["Ada"], [api.add_key_location("Home", (3, -3, 0))])
    api.set_screenplay("At: Door\nAda: I shall stay until I have said all of this.")
    take = api.simulate(8)
    assert np.allclose(where(take, when(take, "story", "ended")), (0, -1), atol=0.2)
    assert when(take, "Home", "arrived") > when(take, "story", "ended")
