"""Suitcases, prams, trolleys, canes and wheelchairs as a bake shows them."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.aids.feature import Aids
from ivihumans.ivihumans_addon.blender.features.aids.overlay import outlines
from ivihumans.ivihumans_addon.core.world.aids import WAYS, AidKind
from mathutils import Vector
from rebaking import LOOK, noted
from sets import box, floor

pytestmark = pytest.mark.slow


def traveller(kind, goals=((3.5, 0, 0),), at=(0, 0, 0), **aids):
    route = [api.add_key_location(f"Stop {n}", goal) for n, goal in enumerate(goals)]
    agent = api.add_agent("Ana", at, heading=0, height=1.7, route=route)
    api.set_look(agent, **LOOK, carries="NONE")
    api.set_aids(agent, kind=kind, **aids)
    return agent


def over(frames, *reads):
    """An array for each function, with a row for each frame."""
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        rows.append([np.array(read()) for read in reads])
    return [np.array(column) for column in zip(*rows, strict=True)]


def points_of(obj):
    points = np.empty((len(obj.data.vertices), 3), np.float32)
    obj.data.vertices.foreach_get("co", points.ravel())
    matrix = np.array(obj.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def with_wheels(obj):
    return np.concatenate([points_of(o) for o in (obj, *obj.children_recursive) if o.data])


def knuckle(agent, side):
    rig = api.baked_rig(agent)
    return rig.matrix_world @ rig.pose.bones[f"{side}_middle_proximal"].head


def slip(wheel, frames):
    """The speed of the point of a wheel that is on the ground, as a share of its hub's."""
    (matrices,) = over(frames, lambda: wheel.matrix_world)
    hubs = matrices[:, :3, 3]
    turns = matrices[1:, :3, :3].transpose(0, 2, 1) @ matrices[:-1, :3, :3]
    rolled = np.arctan2(turns[:, 1, 2], turns[:, 1, 1]) * hubs[1:, 2]
    moves, axles = np.diff(hubs, axis=0), matrices[1:, :3, 0]
    rolled *= np.sign((np.cross((0, 0, 1), moves) * axles).sum(axis=1))
    return abs(rolled.sum() / np.linalg.norm(moves, axis=1).sum() - 1)


@pytest.mark.parametrize("kind", ["SUITCASE", "PRAM", "TROLLEY", "WHEELCHAIR"])
def test_it_rolls_through_a_door_with_a_hand_on_it(scene, kind):
    api.set_walkable(floor(14, 14))
    walls = [((-7, 1, 0), (2.5, 1.15, 2.4)), ((3.4, 1, 0), (7, 1.15, 2.4))]
    for wall in walls:
        box("Wall", *wall)
    ana = traveller(kind, [(1.5, 3, 0)], (-1, 0, 0))
    api.simulate(9)
    assert not noted(api.bake)
    body = scene.objects[f"Ana {kind.title()}"]
    points, hand = over(range(12, 216, 4), lambda: with_wheels(body), lambda: knuckle(ana, "left"))
    assert points[-1, :, 1].min() > 1.2
    for low, high in walls:
        assert not ((points > low) & (points < high)).all(axis=-1).any()
    assert abs(points[..., 2].min(axis=1)).max() < 0.012
    gaps = np.linalg.norm(points - hand[:, None], axis=-1).min(axis=1)
    assert gaps[2:25].max() < 0.1
    assert slip(body.children[0], range(30, 50)) < 0.06


def test_the_cane_is_planted_with_the_opposite_foot(scene):
    api.set_walkable(floor(14, 14))
    ana = traveller("CANE", [(6, 0, 0)])
    api.simulate(5)
    api.bake()
    cane, rig = scene.objects["Ana Cane"], api.baked_rig(ana)
    lowest = Vector(min((v.co for v in cane.data.vertices), key=lambda co: co.z))
    feet = (
        lambda s=s: rig.matrix_world @ rig.pose.bones[f"{s}_toes"].head for s in ("left", "right")
    )
    ways = over(range(24, 120), lambda: cane.matrix_world @ lowest, *feet)
    tip, left, right = (np.linalg.norm(np.diff(way, axis=0), axis=1) < 0.006 for way in ways)
    assert 0.45 < tip.mean() < 0.75
    assert (tip == right).mean() > 0.8 > 0.4 > (tip == left).mean()
    assert abs(ways[0][1:][tip, 2]).max() < 0.015


def test_a_pram_waits_while_its_user_sits_and_a_wheelchair_is_not_left(scene):
    api.set_walkable(floor(14, 14))
    bench = box("Bench", (2, 2, 0), (4.4, 2.5, 0.45))
    api.make_smart([bench], "BENCH")
    ana, ben = traveller("PRAM", ()), api.add_agent("Ben", (6, 0, 0))
    api.set_look(ben, **LOOK)
    api.set_aids(ben, kind="WHEELCHAIR")
    for each in (ana, ben):
        api.add_step(each, "SIT", target=bench, seconds=3)
        api.add_step(
            each, "GO_TO", target=api.add_key_location("Off", (3 + 3 * (each == ben), -3, 0))
        )
    take = api.simulate(16)
    api.bake()
    (sat,) = (event for event in take.events if event.kind == "sat")
    assert sat.agent == "Ana"
    pram, frame = scene.objects["Ana Pram"], round(24 * sat.time)
    (places,) = over([frame + 24, frame + 72, 380], lambda: pram.location)
    assert np.allclose(*places[:2], atol=1e-3)
    assert places[2, 1] < -1
    assert np.linalg.norm(take.positions[:, 1] - (3.2, 2.25, 0), axis=1).min() < 1.8
    assert take.positions[-1, 1, 1] < -2


def test_a_gesture_takes_the_free_hand_from_the_handle(scene):
    api.set_walkable(floor(14, 14))
    ana = traveller("PRAM", [(6, 0, 0)])
    api.add_gesture(ana, "WAVE", 1)
    api.simulate(4.5)
    api.bake()
    left, right = over([54, 105], lambda: knuckle(ana, "left"), lambda: knuckle(ana, "right"))
    assert right[0, 2] > 1.4
    assert np.ptp([*left[:, 2], right[1, 2]]) < 0.02


def test_a_crowd_has_its_shares(scene):
    api.set_walkable(floor(30, 30))
    crowd = api.populate("Crowd", count=20)
    api.set_aids(crowd, suitcases=0.2, prams=0.05, canes=0.1)
    take = api.simulate(1)
    rows = take.records[WAYS]
    kinds = rows["kind"][np.unique(rows["agent"], return_index=True)[1]].tolist()
    counts = [kinds.count(kind) for kind in (AidKind.SUITCASE, AidKind.PRAM, AidKind.CANE)]
    assert counts == pytest.approx([4, 1, 2], abs=1)
    assert len(outlines(take, 0.5, np.empty(0))) == len(kinds)
    assert f"{len(kinds) - 1} more as rigs" in Aids().bake(bpy.context, take)[0]


def test_the_artists_work_on_it_is_kept(scene):
    api.set_walkable(floor(14, 14))
    ana = traveller("SUITCASE")
    api.simulate(1)
    api.bake()
    case, leather = scene.objects["Ana Suitcase"], bpy.data.materials.new("Leather")
    case.data.materials[0], case.name = leather, "Hero Case"
    case.modifiers.new("Bevel", "BEVEL")
    before = set(scene.objects.keys())
    api.change(ana, speed=0.9, height=1.85)
    api.simulate(1)
    api.bake()
    assert set(scene.objects.keys()) == before
    assert (leather in case.data.materials[:], len(case.modifiers)) == (True, 1)
    assert len(case.children) == 2
    api.set_aids(ana, kind="CANE")
    api.simulate(1)
    assert "Hero Case" in noted(api.bake)
    assert not case.visible_get()


def cart(scale=1.0):
    """It faces -Y, away from the origin, with a wheel at each corner."""
    body = box("Cart", (-0.25, -0.4, 0.25), (0.25, 0.4, 0.6))
    parts = [box("Bar", (-0.25, 0.55, 0.98), (0.25, 0.58, 1.01))]
    for x, y in ((-0.27, -0.3), (0.27, -0.3), (-0.27, 0.3), (0.27, 0.3)):
        bpy.ops.mesh.primitive_cylinder_add(
            radius=0.15, depth=0.03, location=(x, y, 0.15), rotation=(0, np.pi / 2, 0)
        )
        parts.append(bpy.context.object)
    for part in parts:
        part.parent, part.location = body, part.location - body.location
    body.location.x, body.rotation_euler.z, body.scale = 1.5, 1.0, (scale,) * 3
    return body


def test_the_artists_own_object_is_pushed_by_its_handle(scene):
    api.set_walkable(floor(14, 14))
    own = cart()
    ana = traveller("TROLLEY", [(6, 0, 0)], trolley_object=own)
    before = set(scene.objects.keys())
    take = api.simulate(3)
    assert abs(take.positions[:, 0, 1]).max() < 0.05  # The original is in nobody's way.
    for _ in range(2):
        api.bake()
    bar = scene.objects["Ana Bar"]
    assert bar.data == scene.objects["Bar"].data
    assert own.hide_render
    assert not bar.hide_render
    middle, hand = over([40, 60], lambda: points_of(bar).mean(axis=0), lambda: knuckle(ana, "left"))
    assert abs((hand - middle)[:, [0, 2]]).max() < 0.06
    assert slip(scene.objects["Ana Trolley Wheel 1"], range(40, 60)) < 0.05
    api.clear_bake()
    assert set(scene.objects.keys()) == before
    assert not own.hide_render


def test_an_object_of_the_wrong_size_is_refused(scene):
    api.set_walkable(floor(14, 14))
    traveller("PRAM", pram_object=cart(3))
    with pytest.raises(api.AuthoringError, match=r"handle of 'Cart' is 2.9\d m high.*Scale it"):
        api.simulate(1)
