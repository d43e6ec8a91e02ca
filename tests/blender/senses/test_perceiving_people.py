"""People perceive each other's bodies and acts in real scenes, and react to them."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import chair, room, snack, subjects, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.behaviour.deed_settings import DEEDS
from ivihumans.ivihumans_addon.blender.pipeline.minds.moment import take_moment
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.actions.action import Action


@pytest.mark.slow
@pytest.mark.parametrize(("top", "seen"), [(1.0, True), (1.45, False)])
def test_a_seated_agent_sees_from_over_its_seat_and_is_read_back_there(scene, top, seen):
    room()
    seat = chair("Chair", 0, 0, turn=90)
    sets.box("Partition", (1.2, -4, 0), (1.25, 4, top))
    api.tag(sign := sets.box("Sign", (2.4, -0.15, 1.35), (2.6, 0.15, 1.45)), colour="red")
    for frame, sign.hide_render in ((1, True), (120, False)):
        sign.keyframe_insert("hide_render", frame=frame)
    api.add_step(ana := api.add_agent("Ana", (0.4, 1.2, 0)), "USE", seat, seconds=30)
    take = api.simulate(7)
    assert ("Sign" in subjects(take, "saw")) == seen
    if seen:
        api.bake()
        scene.frame_set(160)
        baked = [
            api.baked_rig(ana).matrix_world @ api.bone(ana, f"{side}_eye").head
            for side in ("left", "right")
        ]
        eyes = take_moment(take, 159 / 24).bodies.eyes[0]
        assert np.linalg.norm(eyes - np.mean(baked, axis=0)) < 0.12


@pytest.mark.slow
def test_a_take_has_the_eyes_of_its_run_and_so_has_an_agent_that_repeats_it(scene):
    def eyes_in_a_run():
        run, eyes = Run(bpy.context, 12.0), []
        while not run.simulation.finished:
            run.step(bpy.context)
            eyes.append(run.simulation.bodies.eyes[0])
        run.close()
        return np.array(eyes)

    room()
    ana = api.add_agent("Ana", (1, -1, 0), height=1.75)
    api.add_step(ana, "USE", chair("Chair", 0, 0), seconds=2)
    api.add_step(ana, "GO_TO", api.add_key_location("Away", (3, -2, 0)))
    live, take = eyes_in_a_run(), api.simulate(12)
    read = [take_moment(take, (step + 1) / 24).bodies.eyes[0] for step in range(len(live))]
    api.lock_agent(ana)
    assert live[:, 2].min() < 1.3 and live[-1, 2] > 1.55
    assert np.abs([read - live, eyes_in_a_run() - live]).max() < 0.04


@pytest.mark.slow
def test_a_chair_is_believed_to_be_where_it_has_been_pulled_to(scene):
    room()
    table("Table", 0, -0.45)
    seat = chair("Chair", 0, 0)
    api.add_step(api.add_agent("Ana", (1.5, 1, 0)), "USE", seat, seconds=30)
    api.add_agent("Bo", (-3, 0, 0))
    run, shifts = Run(bpy.context, 8.0), []
    thing = run.simulation.scenario.subjects.index("Chair")
    while not run.simulation.finished:
        run.step(bpy.context)
        home = run.simulation.stage.centres[thing]
        shifts += [b.position - home for b in run.simulation.minds.beliefs(1) if b.subject == thing]
    run.close()
    assert np.max(shifts, axis=0) == pytest.approx((0, 0.6, 0), abs=0.25)


@pytest.mark.slow
def test_who_says_and_holds_what_is_in_the_log_and_the_mind_view(scene):
    room()
    sets.box("Wall", (-7, 3, 0), (7, 3.1, 2.5))
    cake = snack("Cake", 0.8, 0)
    ana, bo = api.add_agent("Ana", (0, 0, 0)), api.add_agent("Bo", (4, 0.5, 0), np.pi)
    api.add_agent("Cy", (0, 5, 0), -np.pi / 2)
    api.add_step(ana, "USE", cake, action="Pick Up")
    api.add_step(ana, "SAY", text="Mine")
    take = api.simulate(5)
    assert {each[1:] for each in api.observed_at(bo, 82)} == {
        ("Sight", "Ana holds Cake"),
        ("Hearing", 'Ana speaks: "Mine"'),
    }
    assert "Ana holds Cake" in subjects(take, "saw that", "Bo")
    assert [e.subject for e in take.events if e.agent == "Cy" and "that" in e.kind] == [
        "Ana speaks"
    ]


def test_a_chatting_crowd_is_heard_by_someone_with_their_back_to_it(scene):
    room()
    api.populate("Guests", [(-4, -2, 0), (-4, 2, 0)], count=6, width=3, chatting=1, senses=False)
    api.add_agent("Ana", (3, 0, 0))
    take = api.simulate(2)
    assert subjects(take, "heard") and not subjects(take, "heard that")


def onlookers():
    """Ana faces Bo and Cy. Di has her back to all, and Ed is behind a wall."""
    room()
    sets.box("Wall", (-7, 3, 0), (7, 3.1, 2.5))
    places = {"Bo": (4, 1, np.pi), "Cy": (4, -1, np.pi), "Di": (6, 0, 0), "Ed": (1, 5, -np.pi / 2)}
    api.add_profile("Onlooker")
    for name, (x, y, heading) in places.items():
        api.set_profile(api.add_agent(name, (x, y, 0), heading), "Onlooker")
    return api.add_agent("Ana", (0, 0, 0))


def reactions(take):
    return {(e.agent, e.subject) for e in take.events if e.kind == "reacted to"}


@pytest.mark.parametrize(
    ("step", "trigger", "who"),
    [
        ({"verb": "WAVE", "target": "Bo"}, {"someone": "WAVE"}, ["Bo", "Cy"]),
        ({"verb": "WAVE", "target": "Bo"}, {"someone": "WAVE", "at_me": True}, ["Bo"]),
        ({"verb": "WAVE"}, {"someone": "NOD"}, []),
        ({"verb": "SAY", "text": "Help me!"}, {"someone": "SAY"}, ["Bo", "Cy", "Di", "Ed"]),
        (
            {"verb": "SAY", "text": "Help me!"},
            {"someone": "SAY", "matching": "help"},
            ["Bo", "Cy", "Di"],
        ),
        ({"verb": "SAY", "text": "How helpful."}, {"someone": "SAY", "matching": "help"}, []),
        (
            {"verb": "CARRY", "target": "Knife.001"},
            {"someone": "HOLD", "matching": "knife"},
            ["Bo", "Cy"],
        ),
        ({"verb": "CARRY", "target": "Knife.001"}, {"someone": "HOLD", "matching": "cup"}, []),
    ],
)
def test_only_those_who_perceive_a_deed_react_to_it(scene, step, trigger, who):
    ana = onlookers()
    sets.box("Knife.001", (-5, -5, 0), (-4.8, -4.95, 0.02))
    api.add_step(ana, **step)
    api.add_reaction("Onlooker", "WAIT", **trigger)
    assert reactions(api.simulate(1.5)) == {(name, "Ana") for name in who}


@pytest.mark.slow
def test_every_verb_that_shows_can_be_reacted_to(scene):
    verbs = sorted(DEEDS.keys() - {"HOLD", "CLIP", "SIT", "PICK_UP", "PUT_DOWN", "DROP", "EAT"})
    api.set_walkable(sets.box("Floor", (-3, -3, -0.1), (5, 3 * len(verbs), 0)))
    for row, verb in enumerate(verbs):
        api.add_profile(verb)
        api.set_profile(api.add_agent(verb, (2, 3 * row, 0), np.pi), verb)
        api.add_reaction(verb, "WAIT", someone=verb, distance=2.5)
        api.add_agent(f"Actor {row}", (0, 3 * row, 0))
    run = Run(bpy.context, 1.0)
    situation = run.simulation.situation
    for row, verb in enumerate(verbs):
        text = {"text": "Hello"} if verb == "SAY" else {}
        actors, point = (situation.agents[f"Actor {row}"],), np.array([[0.5, 3 * row, 1.2]])
        situation.actions.start(Action(verb, actors, -1, point, 2.0, text, blends=True))
    for _ in range(12):
        run.step(bpy.context)
    run.close()
    assert reactions(run.simulation) == {(v, f"Actor {row}") for row, v in enumerate(verbs)}


@pytest.mark.slow
def test_taking_and_dropping_a_thing_are_seen_however_brief(scene):
    ana = onlookers()
    api.add_step(ana, "USE", snack("Cake", 0.8, 0), action="Pick Up")
    api.add_step(ana, "DROP")
    seen = subjects(api.simulate(5), "saw that", "Cy")
    assert {"Ana picks up Cake", "Ana holds Cake", "Ana drops"} <= set(seen)


@pytest.mark.slow
def test_a_reaction_can_be_to_what_is_pointed_at(scene):
    ana = onlookers()
    api.tag(statue := sets.box("Statue", (3.8, -5, 0), (4.2, -4.6, 1.8)))
    api.add_step(ana, "POINT", statue)
    api.add_reaction("Onlooker", "APPROACH", someone="POINT", to_target=True)
    take = api.simulate(2.5)
    assert subjects(take, "followed a point to") == ["Statue"] * 2
    assert reactions(take) == {("Bo", "Statue"), ("Cy", "Statue")}


def test_a_python_behaviour_is_told_what_its_agent_observes(scene):
    def listen(person, _target):
        yield 0.5
        told[person.name] = person.observed()

    told, ana = {}, onlookers()
    api.add_step(ana, "SAY", text="A long enough line")
    api.register_behaviour("Listen", listen)
    for name in ("Di", "Ed"):
        api.add_step(bpy.data.objects[name], "BEHAVIOUR", behaviour="Listen")
    api.simulate(1)
    api.unregister_behaviour("Listen")
    assert told == {
        "Di": (("Ana", "SAY", None, "A long enough line", "Hearing"),),
        "Ed": (("Ana", "SAY", None, "", "Hearing"),),
    }
