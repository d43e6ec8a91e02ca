"""Find what is wrong with posed clothes, by Blender's own ray caster."""

from itertools import pairwise, product

import bpy  # noqa: F401  (it brings mathutils)
import numpy as np
from ivihumans.ivihumans_addon.core.actions.registry import verb_named
from ivihumans.ivihumans_addon.core.cast.skinning import posed
from ivihumans.ivihumans_addon.core.geometry import triangle_normals, unit
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.cues import Cue
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, JOINTS, PARTS, Part
from mathutils.bvhtree import BVHTree
from paces import stepped, walk

# Where cameras stand: all round, level and 35 degrees up.
VIEWS = unit(
    np.array([(x, y, z * np.hypot(x, y)) for x, y, z in product((-1, 0, 1), (-1, 0, 1), (0, 0.7))])
)
VIEWS = VIEWS[VIEWS.any(1)].tolist()
_HANDS = [j for j, name in enumerate(JOINTS) if PARTS[j] in (Part.LEFT_HAND, Part.RIGHT_HAND)]
_ENDS = [*_HANDS, *(INDEX[name] for name in ("left_hand", "right_hand", "head"))]


def real_poses(skeleton, girth):
    """Joint angles from the product's own walk and sit."""

    def played(tracks, *cues):
        performer = Performer(3, Physique(skeleton, girth), cues=cues)
        return animate(stepped(tracks), {0: performer}, 5 * 24, 24)[0].poses.angles

    walking = played(walk(6, 0.8 * skeleton.height))[:, 48:80]
    sitting = played(
        walk(6),
        Cue(verb_named("SIT").gesture, 1, 9, np.array([(-0.22, 0, 0.26)]) * skeleton.height),
    )
    apart = walking[INDEX["left_upper_leg"], :, 0] - walking[INDEX["right_upper_leg"], :, 0]
    return {
        "stand": sitting[:, 5],
        "stride": walking[:, apart.argmin()],
        "swing": walking[:, walking[INDEX["right_lower_leg"], :, 0].argmax()],
        "sit": sitting[:, 100],
    }


class Posed:
    def __init__(self, model, angles):
        self.layers = {}
        for name in ("Skin", "Top", "Bottom", "Shoes"):
            pieces = [piece for piece in model.pieces if piece.name == name]
            if pieces:
                whole = type(model)(model.skeleton, tuple(pieces)).whole()
                points = posed(whole, model.skeleton, angles)
                self.layers[name] = whole, points, whole.corners[whole.triangles()[0]]
        self.trees = {
            name: BVHTree.FromPolygons(points.tolist(), triangles.tolist())
            for name, (_, points, triangles) in self.layers.items()
        }
        self.joints, self.turns = model.skeleton.posed(angles)
        self.size = model.skeleton.height / 1.75

    def blocked(self, origin, way, names=None, reach=9.0):
        return any(self.trees[n].ray_cast(origin, way, reach)[0] for n in names or self.trees)

    def poking(self, inner, outer):
        """Bind places and cm² of one layer that show just above the outside of another."""
        if inner not in self.layers or outer not in self.layers:
            return np.zeros((0, 3)), 0.0
        piece, points, triangles = self.layers[inner]
        # Hands rest on clothes, and a belt goes over a shirt.
        triangles = triangles[piece.weights[triangles[:, 0]][:, _ENDS].sum(1) < 0.5]
        normals = triangle_normals(points[triangles])
        ways, centres = unit(normals), points[triangles].mean(1)
        rest, found = self.layers[outer], []
        for row, (centre, way) in enumerate(zip(centres.tolist(), ways, strict=True)):
            _, normal, face, depth = self.trees[outer].ray_cast(centre, -way, 0.02 * self.size)
            if normal is None or np.dot(normal, way) < 0.5 or depth < 1e-4:
                continue
            apart = rest[0].points[rest[2][face]].mean(0) - piece.points[triangles[row]].mean(0)
            touching = np.linalg.norm(apart) > 0.1 * self.size  # such as an arm against the side
            if not touching and not self.blocked(centre + 1e-4 * way, way):
                found.append(row)
        return piece.points[triangles[found]].mean(1), 1e4 * np.linalg.norm(
            normals[found], axis=1
        ).sum() / 2

    def holes(self):
        """Places in the bind pose where the edge of the skin that was left can be seen."""
        piece, points, triangles = self.layers["Skin"]
        _, first, same = np.unique(
            piece.points.round(5), axis=0, return_index=True, return_inverse=True
        )
        corners = first[same.ravel()][triangles]
        edges = np.sort(np.stack([corners, np.roll(corners, 1, 1)], -1).reshape(-1, 2))
        keys, counts = np.unique(edges @ np.array([len(points), 1], np.int64), return_counts=True)
        edges = np.column_stack(np.divmod(keys[counts == 1], len(points)))
        edges = edges[piece.weights[edges[:, 0], INDEX["head"]] < 0.5]
        middles = points[edges].mean(1)
        seen = [
            any(not self.blocked(at + 1e-3 * np.array(way), way) for way in VIEWS) for at in middles
        ]
        return piece.points[edges].mean(1)[np.array(seen, bool)]

    def undressed(self):
        """Directions from inside the hips, the belly and the chest in which there is no cloth."""
        names = [name for name in ("Top", "Bottom") if name in self.trees]
        spine = [INDEX[name] for name in ("hips", "lower_spine", "spine", "lower_chest", "chest")]
        around = np.linspace(0, 2 * np.pi, 12, endpoint=False) + 0.2
        level = np.column_stack([np.sin(around), np.cos(around), 0 * around])
        rays = [
            (self.joints[low] + share * (self.joints[high] - self.joints[low]), way)
            for low, high in pairwise(spine)
            for share in np.arange(0.125, 1.1, 0.125)
            for way in level @ self.turns[low].T
        ]
        return np.array([at for at, way in rays if not self.blocked(at, way, names)]).reshape(-1, 3)
