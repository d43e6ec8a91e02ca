"""A story in a run: its order, its timing, and who faces whom."""

from itertools import pairwise

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.story.activation import Planning
from ivihumans.ivihumans_addon.core.story.director import MoveOn
from ivihumans.ivihumans_addon.core.story.journal import table_of
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import placed
from telling import cues, hall, said, tell, views, when, where
from walks import point, speeds

PAIR = {"Ada": (0, 0), "Ben": (1.5, -1)}
BRANCH = """
Question: Where is the exit?
Ada: Behind you.

Scene: One
Stay: 8
Ada: First.
Ada: Second.
Question: Who made it? | potter
Ada: A potter.
Question: May I see the kiln?
Ada: Of course.
Next: Kiln

Scene: Shop
Next: End
Ada: Shop.

Scene: Kiln
Ada: Kiln.
"""


def off_by(take, time, agent, towards):
    """Degrees between an agent's torso and the way to a point."""
    x, y = np.subtract(towards, where(take, time, agent))
    heading = take.tracks.heading[round(time * 24), agent]
    return abs(np.degrees(np.angle(np.exp(1j * (np.arctan2(y, x) - heading)))))


@pytest.mark.parametrize(
    ("questions", "spoken"),
    [
        ([], "First. Second. Shop."),
        ([(4, "may i see the kiln")], "First. Second. Of course. Kiln."),
        ([(0.2, "the potter?")], "First. A potter. Second. Shop."),
        ([(0.2, "May I see the kiln?")], "First. Of course. Kiln."),
        ([(3, "where is the exit"), (3.1, "potter")], "First. Second. Behind you. A potter. Shop."),
        ([(3, "Is it raining?")], "First. Second. Shop."),
    ],
)
def test_the_story_branches_on_what_the_viewer_says(questions, spoken):
    assert " ".join(said(tell(hall(), BRANCH, questions=questions))) == spoken


@pytest.mark.slow
def test_the_end_of_a_conversation_sets_the_standing_duration_to_zero():
    text = "Scene: One\nAt: Here\nAda: Ask.\n{}Scene: Two\nAda: Onward."
    answer = "Question: Why?\nAda: So.\n"
    places = {"Here": KeyLocation("Here", point((0, 0)), duration=10)}

    def leaves(more, **options):
        return when(tell(hall(), text.format(more), places=places, **options), "Onward")

    assert leaves("") < 1.5
    assert 10.5 < leaves(answer) < 11.5
    assert 3.5 < leaves(answer, questions=[(3, "why")]) < 4.5
    assert 13.5 < leaves(answer + "Question: How?\nAda: Thus.\n", questions=[(3, "why")]) < 14.5
    assert leaves(answer + "Stay: 0\nQuestion: How?\nAda: Thus.\n", questions=[(3, "why")]) < 4.5
    assert 5 < leaves(answer, inputs=lambda t: t > 5 and {"messages": (MoveOn(),)}) < 5.2


def test_a_unit_stands_for_its_duration():
    take = tell(hall(), "Ada: One.\nStay: 3\nAda: Two.")
    assert 3.3 < when(take, "Two") < 4


def test_preconditions_follow_the_world_and_what_was_said():
    text = """
    Scene: Alarm
    When: loudness of Bell is above 60 and not smell of Bell is Smoke
    Ada: Out.
    Scene: Tour
    Ada: Hello.
    If: said dragon or after 100 s
    Ada: Dragons.
    If: viewer near Bell
    Ada: Careful.
    Scene: Last
    When: played Alarm
    Ada: Safe.
    """
    changes = {2: {(2, "loudness"): 80, (2, "smell"): "smoke"}, 6: {(2, "smell"): None}}
    take = tell(
        hall(Bell=(3, 3)),
        text,
        9,
        lambda time: {"properties": changes.get(round(time, 6), {})},
        to_the_end=True,
        camera=(0, -3, 1.6),
        questions=[(0.1, "Any DRAGONS here?")],
    )
    assert said(take) == ["Hello.", "Dragons.", "Out.", "Safe."] and 6 <= when(take, "Out") < 6.2
    assert "Careful." in said(tell(hall(Bell=(3, 3)), text, camera=(2, 2, 1.6)))


@pytest.mark.parametrize("verb", ["noticed", "knows"])
def test_an_agent_speaks_only_of_what_it_has_noticed(verb):
    built = hall(Seen=(3, 0), Hidden=(3, 4))
    built.wall((-2, 2), (6, 2.2))
    text = "".join(f"Scene: {n}\nWhen: Ada {verb} {n}\nAda: {n}.\n" for n in ("Hidden", "Seen"))
    assert said(tell(built, text, 4, to_the_end=True, senses=True)) == ["Seen."]


def test_talk_overlaps_the_walk_and_a_clause_waits_for_its_place():
    text = "Ada: Do come with me, all of you. This is [the vase|Vase|detail]."
    take = tell(hall(Vase=(6, 0)), text, agents={"Ada": (-6, 0)})
    pace, (first, second) = speeds(take), cues(take, "SAY")
    assert first.cue.start < 0.5 and pace[round(first.cue.middle * 24) + 6] > 0.8
    assert second.cue.start > first.cue.end + 4
    assert np.linalg.norm(where(take, second.cue.start) - (6, 0)) < 1.4
    assert pace[round(second.cue.start * 24) + 12 :].max() < 0.1


def test_a_long_talk_is_mostly_given_standing_and_ends_as_the_guide_arrives():
    talk = "Ada: There is a great deal to say before we go anywhere at all.\n" * 4
    take = tell(hall(Vase=(3, 0)), f"{talk}Ada: Here is [a vase|Vase].", agents={"Ada": (-4, 0)})
    *_, last, placed_clause = (given.cue for given in cues(take, "SAY"))
    assert speeds(take)[: round((last.start - 3) * 24)].max() < 0.05
    assert placed_clause.start - last.end < 0.8


@pytest.mark.slow
def test_half_a_sentence_is_not_left_hanging():
    text = "Ada: And if you would all kindly come this way, here is [the vase|Vase]."
    first, second = cues(tell(hall(Vase=(6, 0)), text, agents={"Ada": (-7, 0)}), "SAY")
    assert first.cue.start > 3 and second.cue.start - first.cue.end < 1.2


@pytest.mark.slow
def test_a_question_on_the_way_stops_the_guide_who_then_plans_again():
    text = "Question: And that?\nAda: [That|Bust] is a bust.\nScene: A\nAda: [This|Vase] is a vase."
    built, options = hall(Vase=(7, 0), Bust=(-6, 3)), {"agents": {"Ada": (-3, 0)}}
    take = tell(built, text, questions=[(2, "and that")], **options)
    assert said(take) == ["That is a bust.", "This is a vase."]
    assert np.linalg.norm(where(take, when(take, "bust")) - (-6, 3)) < 2.7
    assert take.positions[: round(when(take, "bust") * 24), 0, 0].max() < 0.5
    assert len(set(table_of(take, "candidates")["time"])) == 3


def test_speakers_take_turns_and_face_each_other():
    text = (
        "Ada: {to Ben} Have you ever been here before?\nBen: Never, in all my long life.\nAda: Oh."
    )
    take = tell(hall(), text, agents={"Ada": (-3, 0), "Ben": (3, 2)})
    turns = cues(take, "SAY")
    assert [given.agent for given in turns] == [0, 1, 0]
    assert all(0.2 < b.cue.start - a.cue.end < 0.6 for a, b in pairwise(turns))
    end = turns[-1].cue.end
    assert 0.9 < np.linalg.norm(where(take, end, 0) - where(take, end, 1)) < 2.6
    assert max(off_by(take, end, one, where(take, end, 1 - one)) for one in (0, 1)) < 25


@pytest.mark.slow
def test_listeners_follow_and_look_at_what_is_pointed_at():
    text = "Audience: Ben, Cy\nAda: Here is [the vase|Vase], which is very old indeed, so they say."
    take = tell(hall(Vase=(5, 3)), text, agents={**PAIR, "Cy": (-1, -1), "Dee": (-3, 3)})
    (reference,) = table_of(take, "references")
    during, after = (
        take.tracks.target[round(t * 24)] for t in (reference["end"], take.seconds - 0.2)
    )
    assert [take.subjects[n] for n in during[1:3]] == ["Vase"] * 2 and during[3] == -1
    assert [take.subjects[n] for n in after[1:3]] == ["Ada"] * 2
    ends = take.positions[-1, :, :2]
    assert np.linalg.norm(ends[1:3] - ends[0], axis=1).max() < 3.5
    assert np.allclose(ends[3], (-3, 3), atol=0.05)


@pytest.mark.parametrize(("x", "hand"), [(-1, 0), (1, 1)])
def test_the_guide_points_with_the_hand_on_the_objects_side(x, hand):
    options = {"agents": {"Ada": (2 * x, 0)}, "camera": (0, -5, 1.6)}
    (given,) = cues(tell(hall(Vase=(0, 0)), "Ada: [This|Vase] is it.", **options), "POINT")
    assert given.cue.side == hand


@pytest.mark.slow
def test_the_guide_steps_out_of_the_view_when_the_viewer_moves():
    text = "Ada: This, and I shall take my time to say so, is [a vase|Vase|detail]."
    options = {"camera": (0, -5, 1.6), "agents": {"Ada": (1, 0)}}
    spot = where(tell(hall(Vase=(0, 0)), text, **options), 9)
    behind_the_guide = {"messages": (views((*5 * spot, 1.6)),)}
    take = tell(hall(Vase=(0, 0)), text, 9, lambda t: t > 1 and behind_the_guide, **options)
    x, y = where(take, table_of(take, "references")["time"][0])
    assert abs(x * spot[1] - y * spot[0]) / np.linalg.norm(spot) > 0.6


@pytest.mark.slow
def test_an_authored_position_in_the_view_is_left_for_the_edge_of_the_view():
    places = {"Mark": KeyLocation("Mark", point((0, -1.5)), candidates=(point((0, -1.5)),))}
    options = {"camera": (0, -5, 1.6), "places": places, "agents": {"Ada": (-4, -1.5)}}
    text = "Ada: {at Mark} [This|Vase] is it."
    x, y = where(tell(hall(Vase=(0, 0)), text, **options), 60)
    assert -1.1 < x < -0.55 and abs(y + 1.5) < 0.4
    unplanned = tell(hall(Vase=(0, 0)), text, planning=Planning(enabled=False), **options)
    assert np.allclose(where(unplanned, 60), (0, -1.5), atol=0.1)


def test_a_cut_needs_no_ground_between():
    built = hall(6, 6)
    built.floor((20, -3), (26, 3))
    text = "Audience: Ben\nAda: Here.\nScene: Far\n{}: Island\nAda: There."
    options = {"agents": PAIR, "places": {"Island": (25, 0)}}
    take = tell(built, text.format("Cut to"), **options)
    assert when(take, "There") < 1.5 and (np.abs(take.positions[-1, :, 0] - 23) < 2.9).all()
    take = tell(built, text.format("At"), **options)
    assert said(take) == ["Here.", "There."]
    assert when(take, "Agent 'Ada' cannot reach 'Island'", "problem") < 1.5


def test_pointing_follows_what_moves_and_the_story_survives_what_is_deleted():
    text = (
        "Ada: [This|Vase] moves, and moves, and goes on moving.\nAda: [This|Vase|detail] has gone."
    )

    def inputs(time):
        return {"pieces": {1: placed(y=0.2 * time) if time < 4 else None}}

    built = hall()
    built.box((1.8, 0, 2), (2.2, 0.4, 2.4), name="Vase", footing=Footing.PASSABLE)
    take = tell(built, text, 20, inputs)
    (given,) = cues(take, "POINT")
    assert np.ptp(given.cue.target[:, 1]) > 0.1
    assert len(said(take)) == 2 and when(take, "'Vase' has gone", "problem")


@pytest.mark.slow
def test_someone_who_is_pointed_at_stays_there():
    take = tell(
        hall(), "Audience: Ben\nAda: Meet [him|Ben].", agents={"Ada": (-5, 0), "Ben": (3, 0)}
    )
    assert np.allclose(take.positions[-1, 1, :2], (3, 0), atol=0.05)
    assert np.linalg.norm(where(take, when(take, "Meet")) - (3, 0)) < 4.5


def test_a_loop_of_empty_scenes_does_not_hang():
    take = tell(hall(), "Scene: A\nNext: B\nScene: B\nNext: A", 0.5)
    assert take.seconds == 0.5
