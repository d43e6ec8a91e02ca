"""Measure idlers, captured or baked: their sway, whether two move in step, and any loop.

A track is (n, 5, 3) at `RATE`: the hips, the neck, the face and the two hands, in metres for legs
of 0.83 m, from between the feet and along the hips' mean axes (left, back, up).
"""

from itertools import combinations

import bpy
import numpy as np
from ivihumans.ivihumans_addon.core.cast.rigid_parts import PARTS
from ivihumans.ivihumans_addon.core.geometry import turned
from ivihumans.ivihumans_addon.core.motion.live.bvh import read_bvh
from ivihumans.ivihumans_addon.core.motion.pose import EYES, HANDS, UPPER_LEGS, Placement
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX
from mathutils import Vector
from mathutils.bvhtree import BVHTree

RATE = 12
MINUTE = 60 * RATE


def real_idlers(data):
    """ReActIdle's three."""
    tracks = []
    for path in sorted((data / "motion" / "reactidle").glob("*.bvh")):
        bvh = read_bvh(path)
        posed = dict(
            zip(bvh.rig.bones, bvh.matrices(slice(None, None, 2)).swapaxes(0, 1), strict=True)
        )

        def at(name, x=0.0, z=0.0, posed=posed):
            return (posed[name] @ (x, 0, z, 1))[:, :3]

        leg = sum(
            np.linalg.norm(at(a) - at("shin.L"), axis=1).mean() for a in ("thigh.L", "foot.L")
        )
        hips, left = (
            (at("thigh.L") + at("thigh.R")) / 2,
            (at("thigh.L") - at("thigh.R")) * (1, 0, 1),
        )
        points = [
            hips,
            at("neck"),
            at("face", z=0.08),
            at("forearm.L", 0.22),
            at("forearm.R", -0.22),
        ]
        points = np.stack(points, 1) - ((at("foot.L") + at("foot.R")) / 2)[:, None]
        left /= np.linalg.norm(left, axis=1, keepdims=True)
        up = np.broadcast_to((0.0, 1, 0), left.shape)
        tracks.append(points @ np.stack([left, np.cross(up, left), up], -1) * 0.83 / leg)
    return tracks


def track_of(motion):
    """Of an `Animation` at 24 samples a second."""
    at = Placement(motion.physique, motion.poses.rows(slice(None, None, 2))).position
    hips, face = ((at(left) + at(right)) / 2 for left, right in (UPPER_LEGS, EYES))
    return np.stack([hips, at(INDEX["neck"]), face, *map(at, HANDS)], 1) / motion.physique.size


def instanced_tracks(take, count):
    """As Blender shows them, but with the middle of each rigid part for the five points."""
    scene, middles = bpy.context.scene, {}
    scene.ivihumans_instances.most_full_in_viewport = 0
    tracks = np.zeros((len(take.ids), count, PARTS, 3))
    for row in range(count):
        scene.frame_set(1 + 2 * row)
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            if each.is_instance and each.object.type == "MESH":
                number, part = divmod(
                    max(i for i in each.persistent_id if i < 2**31 - 1), PARTS + 1
                )
                if (number, part) not in middles:
                    middles[number, part] = Vector(np.mean(each.object.bound_box, axis=0))
                tracks[number, row, part] = each.matrix_world @ middles[number, part]
    facings = take.tracks.heading[0] + np.pi / 2
    own = zip(tracks - take.positions[0][:, None, None], facings, strict=True)
    return [turned(track, -facing) for track, facing in own]


def sway(track):
    """Metres: the hips' standard deviation from side to side."""
    return float(track[:, 0, 0].std())


def shifts_a_minute(track, least=0.03):
    """Moves of the hips to one side, each back from the last by at least so many metres."""
    low = high = track[0, 0, 0]
    way = count = 0
    for x in track[:, 0, 0].tolist():
        low, high = min(low, x), max(high, x)
        turn = 1 if x - low > least and way <= 0 else -1 if high - x > least and way >= 0 else 0
        if turn:
            way, count, low, high = turn, count + 1, x, x
    return count * MINUTE / len(track)


def _moves(track):
    """Velocities, with each point that moves at all counting alike."""
    moves = np.diff(track, axis=0)
    moves -= moves.mean(axis=0)
    return (moves / np.sqrt((moves**2).sum(axis=2).mean(axis=0) + 1e-8)[:, None]).reshape(
        len(moves), -1
    )


def _likeness(one, other):
    return float((one * other).sum() / np.sqrt((one**2).sum() * (other**2).sum() + 1e-12))


def in_step(one, other):
    """The greatest cross-correlation of two people's velocities, within half a second."""
    one, other, half = _moves(one[:MINUTE]), _moves(other[:MINUTE]), RATE // 2
    middle = one[half:-half]
    return max(abs(_likeness(middle, other[lag:][: len(middle)])) for lag in range(2 * half + 1))


def looping(track):
    """The greatest autocorrelation of someone's velocities, at lags from 2 to 30 s."""
    moves = _moves(track[:MINUTE])
    return max(_likeness(moves[lag:], moves[:-lag]) for lag in range(2 * RATE, 30 * RATE))


def real_pairs(tracks):
    """`in_step` for each two of them, over minutes that begin every 2 s."""
    minutes = [[t[at:] for at in range(0, len(t) - MINUTE, 2 * RATE)] for t in tracks]
    return [in_step(a, b) for one, other in combinations(minutes, 2) for a in one for b in other]


def neighbours(places, count=3):
    """Each person with their nearest few."""
    order = np.argsort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)[:, 1 : count + 1]
    return {tuple(sorted((one, other))) for one, row in enumerate(order.tolist()) for other in row}


def hand_gaps(rig, furniture=()):
    """For each hand as it is now: metres from its skin to the nearest other surface; under 0 in it.

    The body's surface leaves out that arm, and `furniture` is objects.
    """
    depsgraph, gaps = bpy.context.evaluated_depsgraph_get(), []

    def surface(obj):
        mesh = obj.evaluated_get(depsgraph).data
        points = np.array([obj.matrix_world @ each.co for each in mesh.vertices])
        return points, [tuple(face.vertices) for face in mesh.polygons]

    body = next(obj for obj in rig.children if obj.name.endswith("Body"))
    points, faces = surface(body)
    names = [group.name for group in body.vertex_groups]
    owners = [names[max(v.groups, key=lambda g: g.weight).group] for v in body.data.vertices]
    others = [BVHTree.FromPolygons(at.tolist(), own) for at, own in map(surface, furniture)]
    for side in ("left", "right"):
        of_arm = np.array(
            [n.startswith(side) and not n.endswith(("leg", "foot", "toes")) for n in owners]
        )
        of_hand = of_arm & np.array([not n.endswith(("arm", "shoulder")) for n in owners])
        rest = BVHTree.FromPolygons(
            points.tolist(), [f for f in faces if not of_arm[list(f)].any()]
        )
        hand, signed = points[of_hand][:: of_hand.sum() // 150 + 1], []
        for tree in others or [rest]:
            for point in hand.tolist():
                at, normal, _, distance = tree.find_nearest(point)
                inside = np.dot(np.subtract(point, at), normal) < -0.7 * distance
                signed.append(-distance if inside else distance)
        gaps.append(min(signed))
    return gaps
