"""The order in which settings are made never changes the result."""

from itertools import permutations

import bpy
import cv2
import levels
import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.timing import start_of
from ivihumans.ivihumans_addon.blender.base.units import timeline
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.ground.paint import read_strokes
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import changed_since_take
from ivihumans.ivihumans_addon.blender.pipeline.senses.profiles import read_sets
from ivihumans.ivihumans_addon.blender.pipeline.senses.tagging import held_values
from ivihumans.ivihumans_addon.demos import furniture
from scipy.spatial.distance import pdist
from sets import fresh_scene


def named(name):
    return bpy.data.objects[name]


def bare_set():
    scene = fresh_scene()
    bpy.ops.mesh.primitive_plane_add(size=14)
    api.set_walkable(bpy.context.object)
    bpy.ops.mesh.primitive_plane_add(size=4, location=(9, 0, 0))
    bpy.context.object.name = "Terrace"
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=(0, 3, 0.2))
    bpy.context.object.name = "Phone"
    bpy.ops.object.camera_add(location=(0, -6, 1.6), rotation=(-1.57, 0, 0))
    scene.camera = bpy.context.object
    return scene


def cast():
    """The people come in one order, as a crowd takes the room that single agents left."""
    yield lambda: api.add_agent("Ana", (0, 0, 0), route=["Out"])
    yield lambda: api.add_cue(named("Ana"), "WAVE", start=1.0)
    yield lambda: api.add_line(named("Ana"), "Hello", start=0.5)
    yield lambda: api.populate("Fans", None, density=0.1, route=["Out"], couples=0.3)
    yield lambda: api.add_to_mix(named("Fans"), name="Staff")
    yield lambda: api.populate("Others", None, count=10)
    yield lambda: api.add_entrance("In", (-6, 5, 0), rate=90, route=["Out"])


def settings(scene):
    """Each with the number of `cast`'s steps that it must come after."""
    phone = named("Phone")
    yield 0, lambda: api.set_pre_roll(2)
    yield 0, lambda: setattr(scene, "frame_end", 130)
    yield 0, lambda: setattr(scene, "frame_start", 11)
    yield 0, lambda: setattr(scene.render, "fps", 30)
    yield 0, lambda: api.set_crowd_camera(keep_clear=4)
    yield 0, lambda: api.set_crowd_camera(unseen=False)
    yield 0, lambda: api.build_network(agent_radius=0.25)
    yield 0, lambda: api.set_routing(wall_distance=0.2)
    yield 0, lambda: api.set_walkable(named("Terrace"))
    yield 0, lambda: api.paint([(-3, -3, 0), (-3, 1, 0)], 0.8, "BLOCK")
    yield 0, lambda: api.add_key_location("Out", (6, 0, 0), exit=True)
    yield 0, lambda: api.tag(phone, loudness=10)
    yield 0, lambda: api.key_tag(phone, 30, loudness=80)
    yield 0, lambda: api.key_tag(phone, 70, loudness=None)
    yield 1, lambda: api.set_look(named("Ana"), age=12)
    yield 4, lambda: setattr(named("Fans").ivihumans.agent, "speed", 0.9)
    yield 4, lambda: setattr(named("Fans").ivihumans.agent, "senses", False)
    yield 4, lambda: api.set_look(named("Fans"), body="FEMININE")


def outcome(seed):
    """Of every setting made as early as it can be, or with a seed at any time."""
    scene, random = bare_set(), np.random.default_rng(seed)
    steps = list(enumerate(cast(), 1))
    for after, step in settings(scene):
        steps.append((after + 0.5 if seed is None else random.uniform(after, 9), step))
    for _, step in sorted(steps, key=lambda each: each[0]):
        step()
    take, ana = api.simulate(), named("Ana")
    rows = (ana.ivihumans_bake.cues[0], ana.ivihumans_speech.lines[0])
    return take, [start_of(row, timeline(scene)) for row in rows]


@pytest.fixture(scope="module")
def made_early():
    return outcome(None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_any_order_gives_the_same_take(made_early, seed):
    (expected, _), (take, starts) = made_early, outcome(seed)
    assert take.names == expected.names and len(take.names) > 30
    assert np.array_equal(take.positions, expected.positions, equal_nan=True)
    assert take.events == expected.events
    assert starts == pytest.approx([1.0, 0.5])


@pytest.mark.slow
def test_crowds_that_share_an_area_may_be_made_and_changed_in_any_order():
    steps = {
        "a": lambda: api.populate("Fans", named("Terrace"), count=4, senses=False),
        "b": lambda: api.populate("Staff", named("Terrace"), count=5, senses=False),
        "A": lambda: api.set_crowd(named("Fans"), count=14),
        "B": lambda: api.set_crowd(named("Staff"), couples=0.5),
    }
    found = []
    for order in ("aAbB", "abAB", "baBA", "bBaA"):
        bare_set()
        api.set_walkable(named("Terrace"))
        for step in order:
            steps[step]()
        people = {each.agent.name: each.agent.position for each in members(bpy.context.scene)}
        found.append([people[name] for name in sorted(people)])
    assert not np.ptp(found, axis=0).any() and pdist(found[0]).min() > 0.4


@pytest.mark.parametrize("names", [("Fans", "Staff"), ("Staff", "Fans")])
def test_a_crowd_that_leaves_another_no_room_is_refused_and_changes_nobody(names):
    bare_set()
    api.set_walkable(named("Terrace"))
    _, second = (api.populate(name, named("Terrace"), count=8) for name in names)
    before = [each.agent.position for each in members(bpy.context.scene)]
    with pytest.raises(api.AuthoringError, match="does not fit"):
        api.set_crowd(second, count=40)
    assert np.array_equal([each.agent.position for each in members(bpy.context.scene)], before)


def _furniture(scene):
    api.set_walkable(sets.floor(20, 20))
    bench = furniture.chair().place("Bench", (0, 4, 0))
    bench.scale = (8, 2, 2)
    api.make_smart(bench, "BENCH")
    api.make_smart(sets.box("Machine", (4, 4, 0), (5.8, 5.4, 3.6)), "VENDING_MACHINE")
    api.make_smart(sets.box("Cake", (-4, 4, 0), (-3.4, 4.6, 0.3)), "FOOD")
    api.paint([(-6, -6, 0), (-6, 2, 0)], 0.5, "BLOCK")
    api.populate("Fans", None, density=0.1, seated=0.2, senses=False)


def _court(scene):
    api.add_tennis((2, 0, 0))


def _panorama(scene):
    yard = api.add_panorama("Yard", bpy.data.images.new("Yard", 64, 32), radius=8)
    api.add_agent("Ana", api.panorama_floor(yard, (20, 22)))
    api.paint(api.panorama_floor(yard, [(20, 22), (30, 22)]), 1.0)


def _board(scene):
    cv2.imwrite(path := f"{bpy.app.tempdir}rooms.png", levels.two_rooms())
    api.import_board(path)


@pytest.mark.slow
@pytest.mark.parametrize("build", [_furniture, _court, _panorama, _board])
def test_the_unit_scale_may_be_set_first_or_last(build):
    found = []
    for first in (0.5, 1.0):
        (scene := fresh_scene()).unit_settings.scale_length = first
        build(scene)
        scene.unit_settings.scale_length = 0.5
        take = api.simulate(0.3)
        actions = (each for obj in scene.objects for each in obj.ivihumans_behaviour.actions)
        slots = [(a.name, np.round([s.position for s in a.slots], 3).tolist()) for a in actions]
        found.append((take.positions, sorted(slots), read_strokes(scene)))
    (early, slots, paint), (late, late_slots, late_paint) = found
    assert late == pytest.approx(early, abs=0.002) and late_slots == slots
    for one, other in zip(paint, late_paint, strict=True):
        assert (*one.points.flat, one.radius) == pytest.approx(
            (*other.points.flat, other.radius), abs=0.002
        )


def entering(take):
    return [event.time for event in take.events if event.kind == "entered"]


def test_an_entrance_stays_open_through_a_pre_roll_and_frames_that_are_set_later():
    scene = bare_set()
    scene.frame_end = 24
    api.set_crowd_camera(unseen=False)
    crowd = api.add_entrance("In", (0, 0, 0), rate=60, senses=False)
    api.set_pre_roll(6)
    scene.frame_end = 144
    assert len(entering(take := api.simulate())) >= 4 and max(entering(take)) > 4
    api.set_crowd(crowd, duration=3)
    api.set_pre_roll(1)
    assert len(api.simulate().names) == 3


def test_a_take_is_out_of_date_once_a_crowd_awaits_a_new_layout():
    scene = bare_set()
    scene.frame_end = 12
    crowd = api.populate("Fans", None, count=6, senses=False)
    api.simulate()
    assert not changed_since_take(bpy.context)
    crowd.ivihumans_crowds.count = 9
    assert changed_since_take(bpy.context) == ["the settings of a crowd"]
    assert len(api.simulate().names) == 9 and not changed_since_take(bpy.context)


@pytest.mark.parametrize("work", ["edited", "moved", "locked"])
def test_a_crowd_that_was_worked_on_is_not_laid_out_again(work):
    bare_set()
    crowd = api.populate("Fans", None, count=6, senses=False)
    if work == "edited":
        crowd.data.vertices[0].co = (0, 0, 0)
    elif work == "moved":
        crowd.location.x += 0.01
    else:
        api.simulate(0.2)
        api.lock_agent(crowd)
    before = [vertex.co[:] for vertex in crowd.data.vertices]
    api.set_crowd_camera(keep_clear=7)
    api.simulate(0.2)
    assert [vertex.co[:] for vertex in crowd.data.vertices] == before


def test_an_entry_of_a_mix_follows_its_crowd_until_it_has_its_own():
    scene = bare_set()
    crowd = api.populate("Fans", None, count=8)
    own, following = api.add_to_mix(crowd), api.add_to_mix(crowd)
    own.ivihumans.agent.speed = 1.34
    api.add_profile("Deaf", senses=["SIGHT"])
    api.set_profile(crowd, "Deaf")
    crowd.ivihumans.agent.speed = 3.0
    assert {each.source for each in members(scene) if each.agent.speed > 2} == {crowd, following}
    assert own.ivihumans_senses.profile == following.ivihumans_senses.profile == "Deaf"


def test_a_gesture_that_is_given_a_frame_stays_at_it():
    scene = bare_set()
    api.add_cue(ana := api.add_agent("Ana", (0, 0, 0)), "WAVE", start=1.0)
    ana.ivihumans_bake.cues[0].frame = 61
    scene.render.fps = 30
    assert start_of(ana.ivihumans_bake.cues[0], timeline(scene)) == pytest.approx(2)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("name", "values"), [("loudness", (5, 50, 80)), ("smell", "abc")])
def test_changes_of_a_value_may_be_keyed_in_any_order(scene, name, values, seed):
    random, obj = np.random.default_rng(seed), bpy.data.objects.new("Pot", None)
    scene.collection.objects.link(obj)
    frames = random.choice(np.arange(2, 14), 5, replace=False).tolist()
    changes = {frame: [*values, None][random.integers(4)] for frame in frames} | {0: values[0]}
    for frame in random.permutation(list(changes)).tolist():
        if frame:
            api.key_tag(obj, frame, **{name: changes[frame]})
        else:
            api.tag(obj, **{name: changes[frame]})
    for frame in range(16):
        scene.frame_set(frame)
        expected = changes[max(each for each in changes if each <= frame)]
        assert held_values(obj, read_sets(scene)).get(name) == expected, frame


@pytest.mark.slow
def test_a_boards_corners_may_be_set_before_its_picture(scene, tmp_path):
    cv2.imwrite(str(path := tmp_path / "rooms.png"), levels.two_rooms())
    corners = [(0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98)]
    api.set_board(corners=corners, people=0)
    api.import_board(path)
    assert scene.ivihumans_sketch.corners[:] == pytest.approx(np.ravel(corners))


@pytest.mark.parametrize("motion", [None, "REACH"])
def test_an_actions_kind_may_be_set_at_any_time(motion):
    bare_set()
    calls = [{"kind": "EAT"}, {"duration": 3}, *([{"motion": motion}] if motion else [])]
    for number, order in enumerate(permutations(calls)):
        for options in order:
            api.set_action(named("Phone"), f"Action {number}", **options)
    actions = named("Phone").ivihumans_behaviour.actions
    assert {action.motion for action in actions} == {motion or "EAT"}


@pytest.mark.slow
def test_a_panoramas_people_and_paint_keep_their_pixels_through_any_order(scene):
    yard = api.add_panorama("Yard", bpy.data.images.new("Yard", 64, 32))
    pixels = [(20, 17.5), (20, 17), (40, 22)]
    ana = api.add_agent("Ana", api.panorama_floor(yard, pixels[0]))
    api.paint(api.panorama_floor(yard, pixels[1:]), 0.5)
    (stroke,) = (stroke for obj in scene.objects for stroke in obj.ivihumans.strokes)
    first = {"camera_height": 1.6, "radius": 25, "horizon": 0.5}
    found = []
    for order in permutations({"camera_height": 5, "radius": 90, "horizon": 0.49}.items()):
        for name, value in order:
            api.set_panorama(yard, **{name: value})
        assert ana.location[:] == pytest.approx(api.panorama_floor(yard, pixels[0]), abs=0.01)
        found.append([*(point.co[:] for point in stroke.points), (stroke.radius,) * 3])
        api.set_panorama(yard, **first)
    assert np.ptp(found, axis=0).max() < 0.01
