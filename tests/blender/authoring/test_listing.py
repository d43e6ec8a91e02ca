"""Whatever the API adds can be listed, changed and removed."""

import re
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import bpy
import numpy as np
import pytest
import sets
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.listing import Listing

WAVE = str(Path(__file__).parents[1] / "keeping" / "formats" / "wave.bvh")


@pytest.fixture
def s(scene):
    """What the cases refer to."""
    floor = sets.floor()
    api.set_walkable(floor)
    api.add_profile("Guest")
    return SimpleNamespace(
        floor=floor,
        box=sets.box("Box", (3, 3, 0), (3.5, 3.5, 1)),
        door=api.add_key_location("Door", (4, 0, 0), exit=True),
        ana=api.add_agent("Ana", (-4, 0, 0)),
        action=bpy.data.actions.new("Move"),
        picture=bpy.data.images.new("Picture", 64, 32),
        other_picture=bpy.data.images.new("Other", 64, 32),
    )


def crowd(s):
    return bpy.data.objects.get("Folk") or api.populate("Folk", count=6)


def member(s, number):
    return f"{crowd(s).name}.{['one', 'two', 'three'].index(number) + 1:04}"


def panorama(s):
    return bpy.data.objects.get("Yard") or api.add_panorama("Yard", s.picture)


def folder_of_one_file():
    (folder := Path(bpy.app.tempdir, "cast")).mkdir(exist_ok=True)
    (folder / "walk.fbx").write_text("damaged")
    return folder


class Case(NamedTuple):
    add: Callable  # from the set and a name
    changes: Callable  # from the set
    refused: dict
    owner: Callable | None = None


def ana(s):
    return s.ana


def guest(s):
    return "Guest"


CASES = {
    "agents": Case(
        lambda s, name: api.add_agent(name, (0, 0, 0)),
        lambda s: (
            {"name": "Cy", "location": (1, 2, 0), "heading": 1.0, "route": ["Door"]}
            | {"speed": 2.0, "height": 1.5, "loop": True, "rig": humanoid()}
        ),
        {"speed": -1},
    ),
    "crowds": Case(
        lambda s, name: api.populate(name, count=3),
        lambda s: (
            {"name": "Cy", "count": 5, "area": s.floor, "route": ["Door"], "speed": 2.0}
            | {
                "profile": "Guest",
                "look": {"seed": 0, "kind": "REALISTIC", "finish": "WHITE", "detail": "LIGHT"},
                "activity": "ROUTE",
            }
        ),
        {"count": 90_000},
    ),
    "mix": Case(
        lambda s, name: api.add_to_mix(crowd(s), name=name),
        lambda s: {"share": 3.0, "children": True, "profile": "Guest", "name": "Cy"},
        {"share": -1},
        crowd,
    ),
    "crowd_strokes": Case(
        lambda s, name: api.paint_crowd(crowd(s), [(len(name), 0, 0), (0, 2, 0)], 2),
        lambda s: {"points": [(-3, -3, 0), (-4, -3, 0)], "radius": 0.5, "erase": True},
        {"radius": -1},
        crowd,
    ),
    "member_edits": Case(
        lambda s, name: api.move_member(member(s, name), (0.1, 0, 0)),
        lambda s: {"offset": (0, 0.25, 0), "hidden": True},
        {"member": "Ana"},
    ),
    "key_locations": Case(
        lambda s, name: api.add_key_location(name, (0, 0, 0), candidates=[(1, 0, 0)]),
        lambda s: (
            {"location": (1, 1, 0), "facing": 2.0, "candidates": [(2, 1, 0), (2, 2, 0)]}
            | {"radius": 2.0, "exit": True}
        ),
        {"radius": 0},
    ),
    "links": Case(
        lambda s, name: api.add_link(name, (0, 0, 0), (2, 0, 0)),
        lambda s: {"start": (0, 1, 0), "kind": "LIFT", "dwell": 5.0},
        {"end": "upstairs"},
    ),
    "strokes": Case(
        lambda s, name: api.paint([(0, 0, 0), (1, 0, 0)], 0.5, "BLOCK"),
        lambda s: {"points": [(1, 1, 0), (2, 2, 0), (3, 2, 0)], "radius": 1.0, "kind": "AVOID"},
        {"cost": 0},
    ),
    "steps": Case(
        lambda s, name: api.add_step(s.ana, "WAIT", seconds=1),
        lambda s: {"verb": "GO_TO", "target": s.door, "frame": 50, "speed": 2.0},
        {"speed": "fast"},
        ana,
    ),
    "clips": Case(
        lambda s, name: api.add_clip(s.ana, "WALK", bpy.data.actions.new(name)),
        lambda s: {"role": "RUN", "action": s.action, "rig": humanoid()},
        {"role": "FLY"},
        ana,
    ),
    "gestures": Case(
        lambda s, name: api.add_gesture(s.ana, "WAVE", len(name)),
        lambda s: {"act": "POINT", "start": 2.5, "duration": 3.0, "target": s.box, "hand": "LEFT"},
        {"weight": 2},
        ana,
    ),
    "lines": Case(
        lambda s, name: api.add_line(s.ana, name, 1) and api.lines(s.ana)[-1],
        lambda s: {"text": "Good night", "start": 2.5},
        {"start": "soon"},
        ana,
    ),
    "streams": Case(
        lambda s, name: api.add_stream(s.ana, WAVE),
        lambda s: {"frame": 30, "parts": {"HEAD"}, "loop": True, "message": "BYTES"},
        {"path": "missing.bvh"},
        ana,
    ),
    "needs": Case(
        lambda s, name: api.add_need("Guest", name),
        lambda s: {"name": "thirst", "start": (10, 20), "explores": False},
        {"rise": (1, 2, 3)},
        guest,
    ),
    "goals": Case(
        lambda s, name: api.add_goal("Guest", name),
        lambda s: {"goal": ("carried.portions", "<=", 3)},
        {"goal": ("seen", ">", 3)},
        guest,
    ),
    "reactions": Case(
        lambda s, name: api.add_reaction("Guest", "FLEE", event="DROPPED"),
        lambda s: {"response": "WATCH", "on": ("loudness", ">=", 70), "event": None, "chance": 0.5},
        {"chance": 7},
        guest,
    ),
    "profiles": Case(
        lambda s, name: api.add_profile(name),
        lambda s: {"name": "Cy", "capacity": 2, "wants": {"smell": "coffee"}},
        {"name": "Guest"},
    ),
    "senses": Case(
        lambda s, name: api.set_sense("Guest", name),
        lambda s: {"sets": ["smell"], "heuristics": {"visual": (3, "MAXIMUM")}, "distance": 4.0},
        {"walls": "MELT"},
        guest,
    ),
    "property_sets": Case(
        lambda s, name: api.add_property_set(name),
        lambda s: {"name": "heat", "text": True, "high": 7.0},
        {"falloff": "STEEP"},
    ),
    "actions": Case(
        lambda s, name: api.set_action(s.box, name),
        lambda s: (
            {"slots": [(1, 2, 0, 1.5)], "conditions": [("object.hot", ">=", 1)]}
            | {
                "effects": [("hunger", "+=", -5)],
                "duration": 9.0,
                "clip": s.action,
                "motion": "CLIP",
            }
        ),
        {"duration": -1},
        lambda s: s.box,
    ),
    "states": Case(
        lambda s, name: api.set_state(s.box, **{name: 1}),
        lambda s: {"name": "cold", "value": 4.0},
        {"value": "hot"},
        lambda s: s.box,
    ),
    "questions": Case(
        lambda s, name: api.ask(name, frame=10),
        lambda s: {"text": "Why?", "frame": 40},
        {"frame": "soon"},
    ),
    "casts": Case(
        lambda s, name: api.add_cast(name, folder_of_one_file()),
        lambda s: {"name": "Cy", "folder": "//people", "largest_texture": 512},
        {"largest_texture": 0},
    ),
    "posed_people": Case(
        lambda s, name: api.add_posed_person(name, (0, 0, 0)),
        lambda s: {"name": "Cy", "location": (1, 2, 0), "heading": 1.0, "stance": "WALKING"},
        {"doing": "FLY"},
    ),
    "panoramas": Case(
        lambda s, name: api.add_panorama(name, s.picture),
        lambda s: {"picture": s.other_picture, "heading": 1.0, "camera_height": 1.2, "sun": 0.1},
        {"projection": "FLAT"},
    ),
    "marks": Case(
        lambda s, name: api.mark_panorama(panorama(s), name, (20, 24)),
        lambda s: {"name": "Clock", "distance": 3.0},
        {"thickness": -1},
        panorama,
    ),
}
# Calls that add, with what lists, changes and removes their work in place of a listing of its own.
OTHERWISE = {
    "add_avatar": "agents",
    "add_crowd": "crowds",
    "add_entrance": "entrances",
    "add_to_tour": "screenplay",
    "add_tennis": "remove_tennis",
    "add_fix_layer": "baked_rig",  # an ordinary NLA layer of the rig
}


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [rounded(each) for each in value]
    return round(value, 4) if isinstance(value, float) else value


def values(item):
    return rounded(api.values_of(item))


def test_every_call_that_adds_is_in_the_table():
    listings = {
        name: each for name in api.__all__ if isinstance(each := getattr(api, name), Listing)
    }
    assert listings.keys() == CASES.keys()
    covered = {each.add for each in listings.values()}
    adding = (name for name in api.__all__ if re.match("add_", name))
    assert {name for name in adding if getattr(api, name) not in covered} == OTHERWISE.keys()
    assert all(hasattr(api, name) for name in OTHERWISE.values())


@pytest.mark.filterwarnings("ignore:walk.fbx is left out")
@pytest.mark.parametrize(
    "kind",
    [pytest.param(k, marks=[pytest.mark.slow] * (k in ("casts", "posed_people"))) for k in CASES],
)
def test_it_is_listed_changed_and_removed(s, kind):
    case = CASES[kind]
    owner = [case.owner(s)] if case.owner else []

    def listed():
        return getattr(api, kind)(*owner)

    earlier = listed()
    added = [case.add(s, name) for name in ("one", "two", "three")]
    new = [each for each in listed() if each not in earlier]
    first, second, third = added if added[0] else new
    assert {first, second, third} == set(new)
    before, neighbour, changes = values(second), values(third), case.changes(s)

    with pytest.raises(api.AuthoringError):
        api.change(second, **changes | case.refused)
    with pytest.raises(api.AuthoringError, match="no setting 'colur'"):
        api.change(second, **changes, colur=1)
    assert values(second) == before

    api.remove(first)
    api.change(second, **changes)
    assert rounded(changes) != {name: before[name] for name in changes}
    assert (values(second), values(third)) == (before | rounded(changes), neighbour)
    api.change(second, **api.values_of(second))  # so every keyword can be stored as it is read
    assert values(second) == before | rounded(changes)

    api.remove(second)
    assert set(listed()) == {*earlier, third}
    with pytest.raises(api.AuthoringError, match="has been removed"):
        api.change(second, **changes)


def test_a_run_follows_changed_reordered_and_removed_steps(s):
    wait = api.add_step(s.ana, "WAIT", seconds=30)
    walk = api.add_step(s.ana, "GO_TO", s.box)
    line = api.add_step(s.ana, "SAY", text="Goodbye.")
    api.remove(wait)
    api.change(walk, target="Door", speed=3)
    api.reorder(line, 0)
    assert api.steps(s.ana) == [line, walk] and walk.target == s.door
    take = api.simulate(7)
    happened = [(each.kind, each.subject) for each in take.events]
    assert happened.index(("said", "Goodbye.")) < happened.index(("arrived", "Door"))


def test_a_changed_agent_walks_as_one_that_was_added_so(s):
    wanted = {"location": (-2, 2, 0), "heading": 2.0, "speed": 2.0, "route": ["Door"]}
    api.change(s.ana, **wanted)
    changed = api.simulate(1).positions
    api.remove(s.ana)
    api.add_agent("Ana", **wanted)
    assert np.ptp(changed[:, 0, 0]) > 0.3
    assert api.simulate(1).positions == pytest.approx(changed, abs=1e-3)


def test_the_people_of_a_removed_entry_stay_in_the_crowd(s):
    api.remove(api.add_to_mix(crowd(s), share=2))
    assert api.mix(crowd(s)) == [crowd(s)] and len(crowd(s).data.vertices) == 6


def test_a_crowd_follows_its_changed_and_removed_strokes(s):
    folk = api.populate("Folk", [(-3, 3, 0), (3, 3, 0)], 8)
    api.paint_crowd(folk, [(-3, -3, 0), (3, -3, 0)], 1)
    first, second = api.crowd_strokes(folk)
    api.remove(first)
    api.change(second, points=[(-3, -2, 0), (3, -2, 0)])
    with pytest.raises(api.AuthoringError):
        api.remove(second)
    ys = [(folk.matrix_world @ each.co).y for each in folk.data.vertices]
    assert ys == pytest.approx([-2] * 8, abs=1.01) and api.crowd_strokes(folk) == [second]


def test_entrances_and_crowds_of_given_positions_are_crowds(s):
    gate, pair = api.add_entrance("Gate", (0, 0, 0), 20), api.add_crowd("Pair", [(0, 2, 0)] * 2)
    api.change(gate, rate=40, area=(2, 2, 0))
    api.change(pair, speed=2, route=["Door"])
    assert api.entrances() == [gate] and set(api.crowds()) == {gate, pair}
    assert (values(gate)["rate"], values(pair)["speed"], len(pair.data.vertices)) == (40, 2, 2)


def test_a_row_is_followed_through_what_the_panels_do(scene, s):
    api.add_profile("Host")
    need = api.add_need("Host", "hunger")
    api.remove(api.profiles()[1])
    scene.ivihumans_senses.profiles["Host"].name = "Owner"
    api.change(need, pressing=33)
    assert api.needs("Owner") == [need] and need.pressing == 33


def test_a_row_of_a_duplicate_is_its_own(scene, s):
    step = api.add_step(s.ana, "WAIT", seconds=1)
    scene.collection.objects.link(twin := s.ana.copy())
    api.change(api.steps(twin)[0], seconds=9)
    assert step.seconds == 1


def test_tags_are_listed(s):
    api.tag(s.box, smell="coffee", loudness=60)
    assert api.smart_objects() == [s.box]
    assert api.tags_of(s.box) == {"smell": "coffee", "loudness": 60}


def test_what_was_not_added_is_refused(s):
    with pytest.raises(api.AuthoringError, match="'Box' is nothing that IViHumans adds"):
        api.remove(s.box)
    with pytest.raises(api.AuthoringError, match="order of agents"):
        api.reorder(s.ana, 0)
