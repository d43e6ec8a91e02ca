"""Measure two people's contact on their baked rigs and meshes, as Blender evaluates them."""

import bpy
import numpy as np
import sets
from furnishings import chair
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.cast.players import record_of
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.motion.live.bvh import read_bvh
from mathutils import Vector
from mathutils.bvhtree import BVHTree

_MIXAMO = {"hand": "Hand", "index": "HandIndex1", "middle": "HandMiddle1", "little": "HandPinky1"}


def gestures(take, verb):
    return [action for action in actions_of(take) if action.verb == verb and action.shown]


def go_to(seconds):
    """The nearest whole frame, as a film has no others."""
    bpy.context.scene.frame_set(1 + round(24 * seconds))


def joint(rig, name):
    return rig.matrix_world @ rig.pose.bones[name].head


def _hand_bone(rig, side, part):
    own = f"{side}_hand" if part == "hand" else f"{side}_{part}_proximal"
    theirs = side.title() + _MIXAMO[part]
    return joint(rig, next(b.name for b in rig.pose.bones if b.name.endswith((own, theirs))))


def skin(rig):
    """The (v, 3) points and the faces of all that an armature moves."""
    graph, points, faces = bpy.context.evaluated_depsgraph_get(), [], []
    for obj in (o for o in rig.children_recursive if o.type == "MESH" and not o.hide_render):
        mesh, first = obj.evaluated_get(graph).data, sum(map(len, points))
        own = np.empty(3 * len(mesh.vertices), np.float32)
        mesh.vertices.foreach_get("co", own)
        matrix = np.array(obj.matrix_world)
        points.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
        faces += [[first + corner for corner in face.vertices] for face in mesh.polygons]
    return np.concatenate(points), faces


def tree_of(rig):
    points, faces = skin(rig)
    return BVHTree.FromPolygons(points.tolist(), faces)


def palm(rig, side="right"):
    """The skin in the middle of a palm, and the way that it faces."""
    wrist, index, middle, little = (_hand_bone(rig, side, part) for part in _MIXAMO)
    facing = (middle - wrist).cross(index - little).normalized() * (1 if side == "left" else -1)
    inside = wrist.lerp(middle, 0.6)
    point, *_ = tree_of(rig).ray_cast(inside, facing, 0.04)
    return point or inside, facing


def palm_gap(one, other, sides=("right", "right")):
    """Metres between the middles of two palms, and degrees by which they fail to face."""
    (first, facing), (second, faced) = palm(one, sides[0]), palm(other, sides[1])
    return (first - second).length, np.degrees(facing.angle(-faced))


def gaze_error(one, other):
    """Degrees between where one's eyes point and the other's eyes."""
    eyes = [(joint(r, "left_eye") + joint(r, "right_eye")) / 2 for r in (one, other)]
    bone = one.pose.bones["left_eye"]
    return np.degrees((one.matrix_world.to_3x3() @ bone.vector).angle(eyes[1] - eyes[0]))


def overlap(one, other):
    """The metres by which the deepest point of one's skin is inside the other, and where it is.

    A point is inside if the first surface that it meets in each of six directions faces away.
    """
    (points, _), (theirs, faces) = skin(one), skin(other)
    tree = BVHTree.FromPolygons(theirs.tolist(), faces)
    points = points[((points > theirs.min(axis=0)) & (points < theirs.max(axis=0))).all(axis=1)]
    ways, worst = [Vector(way) for way in np.vstack([np.eye(3), -np.eye(3)])], (0.0, None)
    for point in map(Vector, points[:: 1 + len(points) // 3000]):
        *_, depth = tree.find_nearest(point, 0.15)
        if depth and depth > worst[0]:
            hits = ((tree.ray_cast(point, way)[1], way) for way in ways)
            if all(normal and normal.dot(way) > 0 for normal, way in hits):
                worst = depth, point
    return worst


def rigs_of(take):
    scene = bpy.context.scene
    return {name: record_of(scene, id_).rig for name, id_ in zip(take.names, take.ids, strict=True)}


def _person(name, place, heading, who, look):
    """`who` is a height, or an armature."""
    if not isinstance(who, float):
        return api.add_agent(name, place, heading, rig=who, senses=False)
    agent = api.add_agent(name, place, heading, height=who, senses=False)
    api.set_look(agent, age=6 if who < 1.4 else 35, **look)
    return agent


def stage_pairs(cases, **look):
    """A lane for each (verb, asker, partner, whether that sits). They are "A0", "B0" and so on."""
    api.set_walkable(sets.floor(16, 8 * len(cases)))
    for lane, (verb, first, second, sits) in enumerate(cases):
        y = 3.5 * lane
        if sits:
            chair(f"Chair {lane}", 1, y, turn=-90)
        asker = _person(f"A{lane}", (-2, y, 0), 0.0, first, look)
        partner = _person(f"B{lane}", (1, y, 0.45) if sits else (2, y, 0), np.pi, second, look)
        if verb == "HAND_OVER":
            sets.box("Stand", (-2.9, y - 0.2, 0), (-2.5, y + 0.2, 0.7))
            folder = sets.box(f"Folder {lane}", (-2.75, y - 0.16, 0.7), (-2.52, y + 0.16, 0.715))
            api.set_action(folder, "Pick up", kind="PICK_UP", duration=1)
            api.add_step(asker, "PICK_UP", folder)
        api.add_step(asker, verb, partner)
        if verb == "HOLD_HANDS":
            api.add_step(asker, "GO_TO", api.add_key_location(f"End {lane}", (7.5, y, 0), 0.3))


def _gap_to_thing(rig, thing):
    """From the nearest of a hand's skin, within a palm's breadth of the middle of the palm."""
    points, _ = skin(rig)
    hand = points[np.linalg.norm(points - palm(rig)[0], axis=1) < 0.045]
    corners = [thing.matrix_world @ vertex.co for vertex in thing.data.vertices]
    tree = BVHTree.FromPolygons(corners, [face.vertices[:] for face in thing.data.polygons])
    return min(tree.find_nearest(point)[3] for point in hand)


def measure_lane(take, lane, verb, samples=4):
    """The worst metres between the palms, or of overlap in a hug; and degrees of gaze, or NaN."""
    one, other = (rigs_of(take)[f"{who}{lane}"] for who in "AB")
    own = next(g for g in gestures(take, verb) if take.names[g.agent] == f"A{lane}")
    _, start, _, end = own.phases
    closes = own.parameters.get("closes", 0)
    first, last = {
        "SHAKE_HANDS": (0.6, 1.65),
        "HIGH_FIVE": (0.85, 0.85),
        "HAND_OVER": (0.9, 0.9),
        "HOLD_HANDS": (1.5, 4.5),
        "HUG": (closes + 0.55, closes + 1.9),
    }[verb]
    assert start + last < min(end, take.seconds)
    gaps, errors = [], []
    for time in start + np.unique(np.linspace(first, last, samples)):
        go_to(time)
        if verb == "HUG":
            gaps += [overlap(one, other)[0], overlap(other, one)[0]]
        elif verb == "HAND_OVER":
            gaps += [_gap_to_thing(rig, bpy.data.objects[f"Folder {lane}"]) for rig in (one, other)]
        else:
            gaps.append(
                palm_gap(one, other, ("right", "left" if verb == "HOLD_HANDS" else "right"))[0]
            )
        if verb not in ("HUG", "HOLD_HANDS") and "left_eye" in other.pose.bones:
            errors += [gaze_error(one, other), gaze_error(other, one)]
    return max(gaps), max(errors, default=np.nan)


def handshake_shape(wrists, feet, rate):
    """From (2, n, 3) wrists and middles of the feet: seconds clasped, the pump, and the stance."""
    apart = np.linalg.norm(wrists[0] - wrists[1], axis=1)
    clasped = np.flatnonzero(apart < apart.min() + 0.05)
    heights = wrists[:, clasped, 2].mean(axis=0)
    return {
        "seconds clasped": np.ptp(clasped) / rate,
        "seconds to the top of the pump": heights.argmax() / rate,
        "metres of the pump": heights.max() - np.median(heights),
        "metres between the feet": np.linalg.norm((feet[0] - feet[1])[clasped, :2], axis=1).min(),
    }


def captured_handshake(test_data):
    wrists, feet = [], []
    for name in ("18_01", "19_01"):
        bvh = read_bvh(test_data / "motion" / "cmu" / f"{name}.bvh")
        places = 0.056444 * bvh.matrices(slice(1, None))[..., [2, 0, 1], 3]
        of = {each.name: places[:, index] for index, each in enumerate(bvh.joints)}
        wrists.append(of["RightHand"])
        feet.append((of["LeftFoot"] + of["RightFoot"]) / 2)
    return handshake_shape(np.array(wrists), np.array(feet), 1 / bvh.frame_time)


def baked_handshake(take, lane=0):
    rigs, rows = [rigs_of(take)[f"{who}{lane}"] for who in "AB"], []
    _, start, _, end = gestures(take, "SHAKE_HANDS")[0].phases
    for time in np.arange(start, end, 1 / 24):
        go_to(time)
        rows.append(
            [[joint(rig, n) for n in ("right_hand", "left_foot", "right_foot")] for rig in rigs]
        )
    wrists, left, right = np.array(rows).transpose(2, 1, 0, 3)
    return handshake_shape(wrists, (left + right) / 2, 24)
