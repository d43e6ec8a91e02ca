"""A take is out of date after any change that would alter it, and after no other."""

import bpy
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import changed_since_take
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness_cache import (
    compare_take,
    stale_notice,
)
from sets import add_camera, box, fresh_scene
from shading import glass, material
from shoots import hall, reopen, walker


def named(name):
    return bpy.data.objects[name]


def key(obj, path, values):
    for frame, value in values.items():
        setattr(obj, path, value)
        obj.keyframe_insert(path, frame=frame)


@pytest.fixture(scope="module")
def recorded_file(tmp_path_factory):
    scene = fresh_scene()
    scene.frame_end = 48
    hall(8, 6)
    walker("Ana", (-3, 0), (3, 0), senses=True, exit=True)
    bo = walker("Bo", (-3, 2), (3, 2), senses=True)
    api.tag(box("Radio", (0, -2, 0), (0.3, -1.7, 1)), loudness=60)
    api.add_step(bo, "LOOK_AT", named("Radio"), seconds=1)
    box("Crate", (0, 1, 0), (0.5, 1.5, 1))
    box("Hill", (300, 0, 0), (310, 10, 10))
    key(box("Gate", (2, -2, 0), (2.1, -1, 2)), "location", {1: (2, -1.5, 1), 40: (2, -2, 1)})
    add_camera((0, -8, 2))
    api.simulate()
    path = tmp_path_factory.mktemp("recorded") / "recorded.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


@pytest.fixture
def recorded(scene, recorded_file):
    bpy.ops.wm.open_mainfile(filepath=str(recorded_file))
    return bpy.context.scene


def dent(_scene):
    named("Crate").data.vertices[0].co *= 0.5


def blink(_scene):
    key(named("Gate"), "hide_render", {1: False, 11: True, 13: False})


def drive(_scene):
    named("Gate").driver_add("rotation_euler", 2).driver.expression = "(frame - 1) / 20"


CHANGES = [
    ("the set", dent),
    ("the set", lambda s: named("Crate").data.materials.append(glass())),
    ("the set", lambda s: api.tag(named("Crate"))),
    ("the set's animation", lambda s: key(named("Gate"), "location", {40: (2, 0, 1)})),
    ("the set's animation", blink),
    ("the set's animation", drive),
    ("the set's animation", lambda s: setattr(s.render, "fps", 30)),
    ("the set's animation", lambda s: api.key_tag(named("Radio"), 30, loudness=60)),
    ("the senses", lambda s: api.tag(named("Radio"), loudness=90)),
    ("the senses", lambda s: setattr(s.ivihumans_senses.profiles[0].senses[0], "distance", 2)),
    ("what agents do", lambda s: api.add_step(named("Ana"), "WAIT", seconds=2)),
    ("what agents do", lambda s: api.make_smart([named("Crate")], "CHAIR")),
    ("the agents", lambda s: setattr(named("Bo").ivihumans.agent, "senses", False)),
    ("the ground's sizes", lambda s: api.build_network(agent_radius=0.3)),
    ("the search for routes", lambda s: setattr(s.ivihumans.ground, "wall_distance", 0)),
    ("the pre-roll", lambda s: api.set_pre_roll(1)),
    ("the camera", lambda s: setattr(s.camera.data, "lens", 20)),
    ("the camera", lambda s: key(s.camera.data, "lens", {1: 50, 30: 20})),
    ("the seed", lambda s: setattr(s.ivihumans, "seed", 4)),
    ("the end frame", lambda s: setattr(s, "frame_end", 100)),
]


@pytest.mark.parametrize(("part", "change"), CHANGES)
def test_a_change_is_named(recorded, part, change):
    change(recorded)
    assert part in changed_since_take(bpy.context)


def reorder(scene):
    for obj in reversed(list(scene.objects)):
        for group in obj.users_collection:
            group.objects.unlink(obj)
        scene.collection.objects.link(obj)
        obj.name = f"{900 - len(scene.collection.objects)} {obj.name}"


@pytest.mark.slow
def test_what_alters_nothing_leaves_it_current(recorded, tmp_path):
    harmless = [
        lambda s: s.frame_set(30),
        lambda s: bpy.ops.object.light_add(),
        lambda s: named("Crate").data.materials.append(material(lambda n: n("Emission"))),
        lambda s: setattr(named("Crate"), "hide_viewport", True),
        lambda s: named("Gate").hide_set(True),
        lambda s: setattr(named("Crate").modifiers.new("Off", "SUBSURF"), "show_render", False),
        lambda s: key(named("Gate"), "color", {1: (1, 0, 0, 1), 9: (0, 1, 0, 1)}),
        lambda s: setattr(s.camera.data.dof, "use_dof", True),
        lambda s: setattr(s.render, "resolution_percentage", 50),
        lambda s: api.add_cue(named("Ana"), "WAVE", 0.5),
        lambda s: api.drag_path(named("Ana"), 24, (-2, 0.2, 0)),
        lambda s: api.lock_agent(named("Bo")),
        lambda s: api.bake(),
        lambda s: setattr(s, "frame_end", 30),
        reorder,
        lambda s: reopen(tmp_path),
    ]
    for number, change in enumerate(harmless):
        change(recorded)
        assert changed_since_take(bpy.context) == [], number


def test_what_nobody_can_sense_does_not_count(recorded):
    recorded.camera = None
    api.simulate()
    named("Hill").location.x += 50
    assert changed_since_take(bpy.context) == []
    named("Hill").location.x = 15
    assert changed_since_take(bpy.context) == ["the set"]


def test_an_edited_take_goes_out_of_date_and_comes_back(recorded):
    api.drag_path(named("Ana"), 24, (-2, 0.2, 0))
    named("Crate").location.x += 1
    assert "a change to the set." in compare_take(bpy.context)
    named("Crate").location.x -= 1
    assert compare_take(bpy.context) == ""


@pytest.mark.slow
def test_the_bake_button_finds_that_its_take_is_out_of_date(recorded):
    named("Crate").location.x += 1
    assert not stale_notice(recorded)
    bpy.ops.ivihumans.bake()
    assert "a change to the set." in stale_notice(recorded)


@pytest.mark.slow
def test_physics_counts_by_its_settings_and_not_by_its_cache(recorded):
    crate = bpy.context.view_layer.objects.active = named("Crate")
    crate.location.z = 6
    bpy.ops.rigidbody.object_add()
    api.simulate()
    assert changed_since_take(bpy.context) == []
    recorded.gravity.z = -2
    assert "the set's animation" in changed_since_take(bpy.context)


@pytest.mark.slow
def test_comparing_keeps_the_selection_and_what_is_not_yet_keyed(recorded):
    api.bake()
    rig = api.bone(named("Ana"), "head").id_data
    rig.select_set(True)
    lamp = bpy.data.lights.new("Lamp", "POINT")
    recorded.collection.objects.link(bpy.data.objects.new("Lamp", lamp))
    key(lamp, "energy", {1: 5})
    recorded.frame_set(20)
    lamp.energy, named("Gate").location.z = 70, 3
    compare_take(bpy.context)
    assert rig.select_get() and recorded.frame_current == 20
    assert (lamp.energy, named("Gate").location.z) == (70, 3)


BEHAVIOUR = """
PAUSE = 0.5
def pause():
    return PAUSE
def idle(person, target):
    log.append(person.time)
    yield pause() * 2
"""


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("* 2", "* 3", True),
        ("PAUSE = 0.5", "PAUSE = 0.6", True),
        ("return PAUSE", "return -PAUSE", True),
        ("def idle", "# Lets time pass.\n\ndef idle", False),
    ],
)
def test_an_edit_of_a_behaviours_code_counts(scene, old, new, counts):
    def register(name, source):
        exec(source, scope := {"log": []})
        api.register_behaviour(name, scope["idle"])

    scene.frame_end = 6
    hall(4, 4)
    api.add_step(api.add_agent("Ana", (0, 0, 0)), "BEHAVIOUR", behaviour="Idle")
    for name in ("Idle", "Spare"):
        register(name, BEHAVIOUR)
    api.simulate()
    for name in ("Idle", "Spare"):
        register(name, BEHAVIOUR.replace(old, new))
    changed = changed_since_take(bpy.context)
    for name in ("Idle", "Spare"):
        api.unregister_behaviour(name)
    assert changed == ["the behaviour 'Idle'"] * counts
    assert not changed_since_take(bpy.context)


@pytest.mark.slow
def test_baking_says_when_the_take_is_out_of_date(recorded, recwarn):
    api.bake(agents=[named("Ana")])
    assert not [each for each in recwarn if each.category is UserWarning]
    dent(recorded)
    with pytest.warns(UserWarning, match="out of date: it is from before a change to the set"):
        api.bake(agents=[named("Ana")])
