"""Laying crowds out."""

import re

import bpy
import numpy as np
import pytest
import shapely
from crowd_scenes import column, everybody, ground, least_gap, parties, starts
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members, mix_of
from ivihumans.ivihumans_addon.blender.pipeline.human.building import look_of
from sets import add_camera, box, mesh_object


def curve(points):
    data = bpy.data.curves.new("Curve", "CURVE")
    data.dimensions, spline = "3D", data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for point, at in zip(spline.points, points, strict=True):
        point.co = (*at, 0, 1)
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new("Curve", data))
    return obj


def distances(shape, points):
    return shapely.distance(shape, shapely.points(points[:, :2]))


def test_the_ground_is_filled_evenly_round_what_stands_on_it(scene):
    ground()
    box("Kiosk", (-3, -3, 0), (3, 3, 2))
    points = starts(api.populate("Crowd", density=1.0))
    assert len(points) == pytest.approx(19.6**2 - 6.4**2, rel=0.04)
    assert distances(shapely.box(-3, -3, 3, 3), points).min() > 0.17
    assert least_gap(points) > 0.499 and np.abs(points[:, 2]).max() < 0.01
    assert np.histogram2d(*points.T[:2], 2)[0].min() > 0.2 * len(points)


def test_an_object_is_filled_by_its_faces_as_it_is_placed_and_on_its_storey(scene):
    ground()
    ground(z=3, name="Upstairs")
    outline = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)]
    patch = mesh_object("Patch", [(*at, 0) for at in outline], [range(6)])
    patch.hide_render, patch.location, patch.scale = True, (-1, -2, 3), (2, 2, 2)
    points = starts(api.populate("Crowd", patch, density=2))
    assert len(points) == pytest.approx(40, abs=4) and np.allclose(points[:, 2], 3, atol=0.01)
    assert distances(shapely.Polygon(2 * np.array(outline) - (1, 2)), points).max() < 1e-4


def test_a_curve_is_filled_along_its_length(scene):
    ground()
    line = [(-8, -8), (8, -8), (8, 8)]
    points = starts(api.populate("Crowd", curve(line), 60, width=2))
    assert len(points) == 60 and 0.8 < distances(shapely.LineString(line), points).max() < 1.001
    assert 20 < (points[:, 0] > 7).sum() < 42


def test_paint_adds_and_erases_and_moves_with_the_crowd(scene):
    ground()
    crowd = api.populate("Crowd", [(-6, 0, 0), (6, 0, 0)], density=1, width=4)
    api.paint_crowd(crowd, [(0, 0, 0), (0, 6, 0)], 1)
    api.paint_crowd(crowd, [(0, 0, 0)], 3, erase=True)
    strokes = [shapely.LineString(line) for line in ([(-6, 0), (6, 0)], [(0, 0), (0, 6)])]
    shape = (strokes[0].buffer(2) | strokes[1].buffer(1)) - shapely.Point(0, 0).buffer(3)
    assert len(starts(crowd)) == pytest.approx(shape.area, rel=0.1)
    assert distances(shape, starts(crowd)).max() < 0.01
    crowd.location.y -= 5
    api.set_crowd(crowd)
    assert distances(shape, starts(crowd) + np.array([0, 5, 0])).max() < 0.01


@pytest.mark.parametrize("groups", [{}, {"families": 0.5, "chatting": 0.4}])
def test_too_many_are_refused_with_a_number_that_then_fits_exactly(scene, groups):
    ground(8, 6)
    api.add_agent("Ana", (0, 0, 0))
    before = (len(bpy.data.objects), len(bpy.data.meshes))
    with pytest.raises(api.AuthoringError, match="'Crowd' does not fit") as refusal:
        api.populate("Crowd", count=10**12, mix=[{}, {}], **groups)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == before
    room = int(re.search(r"room for (\d+) people", str(refusal.value))[1])
    assert 4 < room / (7.6 * 5.6) < 4.8
    crowd = api.populate("Crowd", count=room, **groups)
    people = everybody()
    assert len(people) == room + 1 and least_gap(np.array([p[1] for p in people.values()])) > 0.4
    with pytest.raises(api.AuthoringError, match=f"room for {room} people"):
        api.set_crowd(crowd, count=room + 1)
    assert everybody() == people and crowd.ivihumans_crowds.count == room
    with pytest.raises(api.AuthoringError, match="to the m²") as refusal:
        api.set_crowd(crowd, density=9)
    api.set_crowd(crowd, density=float(re.search(r"\(([\d.]+) to", str(refusal.value))[1]))


def test_adding_or_regenerating_a_crowd_leaves_the_others_as_they_were(scene):
    ground()
    first = api.populate("First", count=150, couples=0.3)
    alone = everybody()
    api.set_crowd(first)
    assert everybody() == alone
    second = api.populate("Second", count=200)
    old = starts(second)
    api.set_crowd(second, seed=4)
    api.add_to_mix(second)
    assert not np.array_equal(old[:20], starts(second)[:20])
    assert alone.items() <= everybody().items() and len(everybody()) == 350
    assert least_gap(starts(*scene.objects)) > 0.499


def test_a_mix_is_dealt_by_its_shares_and_keeps_its_looks_and_one_route(scene):
    ground()
    api.add_profile("Tourist")
    api.add_key_location("Gate", (9, 0, 0))
    suits = {"share": 3, "look": {"top": "SUIT"}}
    crowd = api.populate("Crowd", count=200, mix=[suits, {"name": "Guests", "profile": "Tourist"}])
    guests = mix_of(scene, crowd)[1]
    assert (len(starts(crowd)), len(starts(guests))) == (150, 50)
    api.set_crowd(guests, share=2)
    assert (len(starts(crowd)), len(starts(guests))) == (120, 80)
    api.set_route(guests, ["Gate"])
    young = api.add_to_mix(guests, children=True)
    api.set_crowd(crowd, families=0.5, seed=2)
    assert (crowd.ivihumans_look.top, guests.ivihumans_senses.profile) == ("SUIT", "Tourist")
    people = members(scene, lambda obj: (len(obj.ivihumans.agent.route),))
    assert {each.agent.route for each in people} == {(1,)} and len(starts(young)) > 20
    assert all((each.source == young) == (each.agent.height < 1.42) for each in people)
    bpy.context.view_layer.objects.active = young
    bpy.ops.ivihumans.remove_from_mix()
    assert len(everybody()) == 200 and len(mix_of(scene, crowd)) == 2
    bpy.ops.ivihumans.remove_marker()
    assert not everybody()


def test_groups_have_their_shares_and_families_have_children(scene):
    ground(40, 40)
    crowd = api.populate("Crowd", count=400, couples=0.2, families=0.3, chatting=0.25)
    points, role, people = starts(crowd), column("role"), members(scene)
    chats = [party for party in parties() if role[party[0]] == 1]
    couples = [party for party in parties() if role[party[0]] == 0 and len(party) == 2]
    families = [party for party in parties() if role[party[0]] == 0 and len(party) > 2]
    for groups, wanted in ((couples, 80), (families, 120), (chats, 100)):
        assert wanted - 5 < sum(map(len, groups)) <= wanted
        assert max(np.ptp(points[party], axis=0).max() for party in groups) < 1.7
    for family in families[:5]:
        ages = [look_of(crowd, people[i].agent.id, people[i].agent.height).age for i in family]
        assert min(ages[:2]) > 18 and max(ages[2:]) < 12
    for chat in chats:
        inwards = (points[chat].mean(axis=0) - points[chat])[:, :2] @ (1, 1j)
        headings = np.array([people[i].agent.heading for i in chat])
        assert np.cos(np.angle(inwards) - headings).min() > 0.99


def test_editing_the_vertices_changes_nobody_else(scene):
    ground()
    bpy.context.view_layer.objects.active = crowd = api.populate("Crowd", count=20, families=0.5)
    before = everybody()
    import bmesh

    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(crowd.data)
    first, second, *_ = mesh.verts
    mesh.verts.new((9, 9, 0), second)
    mesh.verts.remove(first)
    bmesh.update_edit_mesh(crowd.data)
    bpy.context.view_layer.update()
    edited = everybody()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert everybody() == edited and edited.pop("Crowd.0021")[1] == (9, 9, 0)
    assert edited == {name: each for name, each in before.items() if name != "Crowd.0001"}


def test_members_carry_their_objects_settings(scene):
    options = {"loop": True, "delay": 2.5, "senses": False, "any_exit": True}
    api.add_agent("Ana", (1, 2, 3), 0.5, 1.5, height=1.25, **options)
    ((agent, *_),) = members(scene)
    wanted = {"name": "Ana", "heading": 0.5, "speed": 1.5, "height": 1.25}
    assert {name: getattr(agent, name) for name in wanted | options} == pytest.approx(
        wanted | options
    )


def test_centimetres_give_the_same_crowd(scene):
    layouts = []
    for scale in (1, 100):
        bpy.data.batch_remove(list(bpy.data.objects))
        scene.unit_settings.scale_length = 1 / scale
        ground(20 * scale, 20 * scale)
        add_camera((0, 0, 1.6 * scale), (0, scale, 0))
        api.set_crowd_camera(keep_clear=3)
        line = curve([(-8 * scale, 0), (8 * scale, 0)])
        layouts.append(starts(api.populate("Crowd", line, density=0.5, couples=0.5)))
    assert np.allclose(*layouts, atol=1e-3) and np.hypot(*layouts[0].T[:2]).min() > 3


def test_nobody_is_put_where_the_route_cannot_be_walked_from(scene):
    ground()
    ground(name="Island").location.x = 30
    api.add_key_location("Gate", (0, 0, 0))
    assert starts(api.populate("Crowd", count=80, route=["Gate"]))[:, 0].max() < 10


@pytest.mark.parametrize(
    ("area", "settings", "message"),
    [
        (None, {}, "needs a count or a density"),
        (None, {"count": 0}, "count must be from 1"),
        (None, {"count": 2.5}, "whole number"),
        (None, {"density": float("nan")}, "finite"),
        (None, {"count": 5, "density": 1}, "only one"),
        (None, {"count": 5, "couples": 0.6, "families": 0.6}, "more than 1"),
        (None, {"count": 5, "activity": "JUGGLE"}, "activity must be one of ROUTE"),
        (None, {"count": 5, "mix": [{}, {"profile": "Nobody's"}]}, "no profile"),
        (None, {"count": 5, "mix": [{"children": True}]}, "no adults"),
        (None, {"rate": 1e5, "duration": 3600}, "at most 500,000"),
        ("Lawn", {"count": 5}, "'Lawn', which the scene lacks"),
        ((50, 0, 0), {"count": 5}, "no ground in its area"),
        (7, {"count": 5}, "list of points"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(scene, area, settings, message):
    ground(4, 4)
    with pytest.raises(api.AuthoringError, match=message):
        api.populate("Crowd", area, **settings)
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 1


def test_a_crowd_is_the_same_after_saving_and_a_duplicate_is_another(scene, tmp_path):
    ground()
    api.populate("Crowd", [(-5, 0, 0), (5, 0, 0)], 20, couples=0.5, mix=[{}, {}], senses=False)
    before = api.simulate(seconds=1).positions
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "crowd.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "crowd.blend"))
    api.set_crowd(crowd := bpy.data.objects["Crowd"])
    assert np.array_equal(api.simulate(seconds=1).positions, before)
    people, twin = everybody(), crowd.copy()
    bpy.context.scene.collection.objects.link(twin)
    twin.location.y += 6
    api.set_crowd(twin, count=7)
    assert people.items() <= everybody().items() and starts(twin)[:, 1].min() > 4.4
    assert len({person[0] for person in everybody().values()}) == 27


def test_a_crowd_whose_area_is_deleted_still_runs_and_says_why_it_cannot_be_laid_out(scene):
    ground()
    crowd = api.populate("Crowd", line := curve([(-5, 0), (5, 0)]), 5, senses=False)
    scene.collection.objects.unlink(line)
    assert len(api.simulate(seconds=1).names) == 5
    with pytest.raises(api.AuthoringError, match="'Crowd' has no object to fill"):
        api.set_crowd(crowd, count=6)


@pytest.mark.slow
@pytest.mark.parametrize("thing", ["kiosk", "agent"])
def test_what_is_put_on_someone_later_is_as_if_it_had_been_first(scene, thing):
    crowd = api.populate("Visitors", area := ground(), count=40)
    before = starts(crowd)
    box("Bin", (100, 0, 0), (101, 1, 1))
    api.simulate(0.1)
    assert np.array_equal(starts(crowd), before)
    if thing == "kiosk":
        box("Kiosk", before[0] - (1.5, 1.5, 0), before[0] + (1.5, 1.5, 2))
    else:
        api.add_agent("Ana", before[0])
    api.simulate(0.1)
    after = starts(crowd)
    assert np.linalg.norm(after - before[0], axis=1).min() > (1.5 if thing == "kiosk" else 0.45)
    api.remove(crowd)
    assert np.array_equal(starts(api.populate("Visitors", area, count=40)), after)


@pytest.mark.slow
def test_an_entrance_may_be_beyond_a_door_that_people_duck_through(scene):
    ground()
    box("Beam", (-0.1, -50, 1.7), (0.1, 50, 2.5))
    api.add_key_location("Out", (2, 0, 0), exit=True)
    api.add_entrance("In", (-2, 0, 0), rate=60, route=["Out"])
    assert any(event.kind == "left" for event in api.simulate(6).events)
