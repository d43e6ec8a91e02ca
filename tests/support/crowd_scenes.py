"""Sets, cameras and measures for the tests of crowds."""

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import casts, members
from mathutils import Vector
from sets import floor


def ground(width=20, depth=20, **options):
    api.set_walkable(obj := floor(width, depth, **options))
    return obj


def starts(*crowds):
    """(n, 3) metres."""
    return np.concatenate([c.position for c in casts(bpy.context.scene) if c.source in crowds])


def everybody():
    """All that a run is told of each agent, by name."""
    agents = (member.agent for member in members(bpy.context.scene))
    return {a.name: (a.id, tuple(a.position), a.heading, a.speed, a.height) for a in agents}


def column(name):
    """A point attribute, in the order of the take's agents."""
    return np.concatenate([getattr(cast.points, name) for cast in casts(bpy.context.scene)])


def parties():
    party = column("party")
    return [np.flatnonzero(party == number) for number in np.unique(party[party > 0])]


def least_gap(points):
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    return gaps[np.triu_indices(len(points), 1)].min()


def is_seen(feet, height):
    """By Blender's own projection and rays, at the current frame. In Blender units."""
    scene = bpy.context.scene
    eye = scene.camera.matrix_world.translation
    for share in (0.05, 0.5, 1.0):
        point = Vector(feet) + Vector((0, 0, share * height))
        x, y, depth = world_to_camera_view(scene, scene.camera, point)
        if 0 <= x <= 1 and 0 <= y <= 1 and depth > 0:
            way, depsgraph = point - eye, bpy.context.evaluated_depsgraph_get()
            if not scene.ray_cast(depsgraph, eye, way.normalized(), distance=way.length)[0]:
                return True
    return False


def pops(take):
    """How many appear or vanish, and how many of those are seen to."""
    scene, present = bpy.context.scene, np.isfinite(take.positions[..., 0])
    changes, seen = np.argwhere(present[1:] != present[:-1]), 0
    for frame, agent in changes.tolist():
        feet = take.positions[frame + (not present[frame, agent]), agent]
        for each in (frame, frame + 1):
            scene.frame_set(scene.frame_start + each)
            if is_seen(feet, take.heights[agent] / take.timeline.unit_scale):
                seen += 1
                break
    scene.frame_set(scene.frame_start)
    return len(changes), seen
