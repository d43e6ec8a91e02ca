import csv

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.minds.heat_map import heat_of
from ivihumans.ivihumans_addon.blender.pipeline.minds.shown_set import ShownSet
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.core.perception.display import replay_rays
from ivihumans.ivihumans_addon.core.world.stage import Stage
from ivihumans.ivihumans_addon.demos.kitchen import scene as kitchen
from sets import box, floor


@pytest.fixture
def ana(scene):
    api.set_walkable(floor(20, 20))
    return api.add_agent("Ana", (0, 0, 0))


def subjects(take, kind, agent="Ana"):
    return {event.subject for event in take.events if (event.agent, event.kind) == (agent, kind)}


@pytest.mark.slow
def test_the_kitchen_of_the_paper(scene):
    kitchen.build()
    take = api.simulate()
    for name in ("Lin", "Selma"):
        assert "Refrigerator" in subjects(take, "heard", name) - subjects(take, "saw", name)
    assert "Refrigerator" in subjects(take, "noticed", "Selma") - subjects(take, "noticed", "Lin")
    lin = scene.objects["Lin"]
    in_mind = [item.subject.split()[0] for item in api.mind_at(lin, 110).working]
    assert {"Glass", "Cup"} <= set(in_mind)
    assert api.mind_at(lin, 24 * kitchen.PAN_BURNS + 16).target == "Pan"
    assert api.mind_at(lin, 24 * kitchen.PHONE_RINGS + 16).target == "Telephone"
    # It is the competition that keeps the hum out of her mind.
    for obj in scene.collection.children["Smart objects"].objects:
        if obj.name not in ("Refrigerator", "Stove"):
            api.untag(obj)
    assert "Refrigerator" in subjects(api.simulate(1), "noticed", "Lin")


@pytest.mark.parametrize("caster", ["SCENE", "EMBREE"])
@pytest.mark.parametrize("fps", [6, 60])
def test_what_an_animated_screen_uncovers_is_seen_within_a_second(scene, ana, caster, fps):
    scene.ivihumans_senses.caster, scene.render.fps = caster, fps
    api.tag(box("Statue", (14, -0.2, 0), (14.3, 0.2, 1.7)))
    screen = box("Screen", (12, -2, 0), (12.1, 2, 3))
    screen.keyframe_insert("location", frame=fps)
    screen.location.y = 5
    screen.keyframe_insert("location", frame=fps + 1)
    (saw,) = [event for event in api.simulate(2.2).events if event.kind == "saw"]
    assert 1 - 1 / fps < saw.time < 2 - 1 / fps


@pytest.mark.parametrize("disabled", [False, True])
def test_keyframed_values_are_events(scene, ana, disabled):
    phone = box("Phone", (-3, 0, 1), (-2.8, 0.2, 1.2))
    api.tag(phone, smell="plastic")
    api.key_tag(phone, 25, loudness=70)
    api.key_tag(phone, 49, smell="burning", loudness=None)
    phone.hide_viewport = disabled
    api.add_profile("Cook", wants={"smell": "Burning"})
    api.set_profile(ana, "Cook")
    take = api.simulate(3)
    events = [(event.time, event.kind) for event in take.events if event.kind != "noticed"]
    assert events == [(0, "smelt"), (1, "changed"), (1, "heard"), (2, "changed")]
    parts = [{part[:2] for part in api.mind_at(ana, frame).working[0].parts} for frame in (30, 60)]
    assert ("Hearing", "auditory") in parts[0] - parts[1]
    assert ("Smell", "useful") in parts[1] - parts[0]


def test_the_mind_view_and_the_csv_after_reopening(scene, ana, tmp_path):
    scene.unit_settings.scale_length = 0.5
    sign = box("=Sign, ü", (6, -1, 2), (6.2, 1, 3))
    api.tag(sign, colour="red")
    api.tag(box("Unseen", (-8, -1, 0), (-7, 1, 1)))
    sign.keyframe_insert("location", frame=24)
    sign.location.z = -50
    sign.keyframe_insert("location", frame=25)
    box("Basement", (5, -2, -0.2), (8, 2, -0.1))
    api.simulate(3)
    ana.name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    early, late = (api.mind_at(bpy.data.objects["Renamed"], frame) for frame in (12, 70))
    assert early.target == early.working[0].subject == "=Sign, ü"
    assert [part[:2] for part in early.working[0].parts] == [("Sight", "visual")]
    assert late == (None, (), (), ())
    assert list(heat_of(api.stored_take(), "LOOKED")) == ["=Sign, ü"]
    assert bpy.ops.ivihumans.export_attention(filepath=str(tmp_path / "attention")) == {"FINISHED"}
    with (tmp_path / "attention.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["agent"], row["subject"], row["start_frame"]) == ("Ana", "'=Sign, ü", "1")
    assert 1 <= float(row["noticed_seconds"]) < 2.2
    with pytest.raises(api.AuthoringError, match="Cannot write"):
        api.export_attention(tmp_path / "missing" / "attention.csv")


def test_the_heat_map_finds_an_object_that_was_renamed(scene, ana):
    api.tag(sign := box("Sign", (3, 0, 1), (3.1, 1, 2)))
    take = api.simulate(0.5)
    sign.name = "Poster"
    api.tag(box("Newcomer", (5, 0, 1), (6, 1, 2)))
    shown = ShownSet(Stage(read_scenery(bpy.context).scenery), None)
    shown.follow_renaming(take)
    assert shown.things["Sign"] == shown.things["Poster"]


def test_rays_that_are_cast_again_are_those_of_the_run(scene, ana):
    api.tag(box("Crate", (2, -1, 0), (3, 0, 1)))
    api.add_agent("Bo", (1.5, 0.6, 0), senses=False)
    run = Run(bpy.context, 1.0)
    simulation = run.simulation
    minds, bodies = simulation.minds, simulation.bodies
    for _ in range(9):
        run.step(bpy.context)
    profile, things = minds.roster.profiles[0], minds.subjects.first_agent
    again = replay_rays(profile, bodies, 0, 9, 1.0, minds.sensors.caster, things)
    run.step(bpy.context)
    run.close()
    assert len(set(again.subject)) == 4
    assert np.array_equal(again.subject, minds.sensors.cast.subject[:50])


@pytest.mark.parametrize("caster", ["SCENE", "EMBREE"])
def test_editing_and_deleting_during_a_live_run(scene, ana, caster):
    scene.ivihumans_senses.caster = caster
    radio = box("Radio", (2, -0.2, 1), (2.4, 0.2, 1.4))
    api.tag(radio)
    run = Run(bpy.context, 3.0, live=True)
    for step in range(72):
        if step == 6:
            api.tag(radio, loudness=70)
        if step == 12:
            bpy.data.objects.remove(radio)
        run.step(bpy.context)
    run.close()
    kinds = [event.kind for event in run.keep(scene).events]
    assert kinds == ["saw", "noticed", "changed", "heard", "missed"]
    assert np.isfinite(api.stored_take().tracks.head).all()


@pytest.mark.slow
def test_a_wall_follower_needs_no_ground(scene):
    box("Core", (-2, -2, 0), (2, 2, 2.5))
    for side in (-4.2, 4):
        box("Wall", (side, -4, 0), (side + 0.2, 4, 2.5))
        box("Wall", (-4, side, 0), (4, side + 0.2, 2.5))
    api.add_profile("Mouse", senses=(), follows_walls=True)
    api.set_profile(api.add_agent("Ana", (0, -2.5, 0), heading=-0.5), "Mouse")
    x, y, _ = api.simulate(25).positions[:, 0].T
    assert np.ptp(np.unwrap(np.arctan2(y, x))) > 2 * np.pi
    assert np.maximum(abs(x), abs(y)).max() < 3.8
    assert np.hypot(np.maximum(abs(x) - 2, 0), np.maximum(abs(y) - 2, 0)).min() > 0.2


def test_thermal_vision_and_a_drawn_scan_field_by_buttons_alone(scene, ana):
    do, settings = bpy.ops.ivihumans, scene.ivihumans_senses
    do.edit_senses()
    do.add_property_set()
    settings.sets[-1].name = "Heat"
    do.add_profile()
    profile = settings.profiles[1]
    profile.name = ana.ivihumans_senses.profile = "Snake"
    for _ in range(4):
        do.remove_row(rows="SENSES")
    do.add_sense(preset="CUSTOM")
    profile.senses[0].method = "RAYS"
    do.toggle_sensed_set(property_set="Heat")
    do.add_sense(preset="PREY")
    bpy.ops.mesh.primitive_circle_add(radius=1)
    circle = bpy.context.object
    for vertex in circle.data.vertices:
        vertex.co.y += 0.9
    profile.senses[1].shape, profile.senses[1].outline = "OBJECT", circle
    for name, y in (("Stove", -4), ("Ice", -3), ("Left", 4)):
        api.tag(box(name, (y + 4 if y < 0 else 0, y, 1), (y + 4.3 if y < 0 else 0.3, y + 0.3, 1.5)))
    bpy.context.view_layer.objects.active = scene.objects["Stove"]
    do.add_value(property_set="Heat")
    settings.sets[-1].name, profile.name = "Warmth", "Viper"
    take = api.simulate(0.2)
    assert (subjects(take, "sensed"), subjects(take, "saw")) == ({"Stove"}, {"Left"})
    settings.active_set = len(settings.sets) - 1
    do.remove_property_set()
    assert not subjects(api.simulate(0.2), "sensed")
    bpy.data.objects.remove(circle)
    with pytest.raises(api.AuthoringError, match="Sense 'Prey Scan' takes its shape"):
        api.simulate(0.2)
    do.remove_profile()
    assert subjects(api.simulate(0.2), "saw") == set()
    ana.ivihumans_senses.profile = "Lost"
    with pytest.raises(api.AuthoringError, match="Agent 'Ana' has the profile 'Lost'"):
        api.simulate(0.2)
