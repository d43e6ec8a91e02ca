"""Seeded museum tours in Blender, and what their baked guide hides from the viewer."""

import bpy
import numpy as np
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from mathutils import Vector
from mathutils.bvhtree import BVHTree

VIEWERS = ("still camera", "moving camera", "agent")


def exhibit(name, x, y, side=0.5, level=1.0):
    sets.box(f"{name} plinth", (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, level))
    half = side / 2
    return sets.box(name, (x - half, y - half, level), (x + half, y + half, level + side))


def seeded_tour(seed, viewer, count=3):
    """Exhibits of random size and place. Each has a key location beside it, on a random side."""
    random, rows, spots = np.random.default_rng(seed), [], []
    api.set_walkable(sets.floor(13, 11))
    while len(spots) < count:
        spot = random.uniform((-4.5, -1), (4.5, 3.5))
        if all(np.linalg.norm(spot - other) > 2.6 for other in spots):
            spots.append(spot)
    for number, (x, y) in enumerate(spots):
        exhibit(f"Exhibit {number}", x, y, random.uniform(0.25, 0.9), random.uniform(0.7, 1.3))
        side, far = random.uniform(0, 2 * np.pi), random.uniform(1.0, 1.6)
        api.add_key_location(f"Stop {number}", (x + far * np.cos(side), y + far * np.sin(side), 0))
        depth = random.choice(["introduction", "detail"])
        rows += [f"Scene: {number}", f"At: Stop {number}"]
        rows.append(
            f"Ada: And here is [the next piece|Exhibit {number}|{depth}] of our collection."
        )
    api.add_agent("Ada", (random.uniform(-2, 2), -2.5, 0), senses=False)
    x = random.uniform(-3, 3)
    if viewer == "agent":
        api.set_story(viewer=api.add_agent("Ben", (x, -4, 0), senses=False))
    else:
        camera = sets.add_camera((x, -5, random.uniform(1.3, 2.0)), (0, 1, 1.2))
        for step in range(
            12 if viewer == "moving camera" else 0
        ):  # to and fro at half a metre a second
            camera.location.x = 3 * (-1) ** (step + seed)
            camera.keyframe_insert("location", frame=1 + 288 * step)
    api.set_screenplay("\n".join(rows))


def referring_frames(take):
    """By frame, the object of each clause that refers to one, until the arm has come down."""
    clauses = [given.cue for given in cues_of(take) if given.action.verb == "SAY"]
    frames = {}
    for reference in api.references_of(take):
        clause = next(cue for cue in clauses if cue.start <= reference.start < cue.end)
        first, last = map(take.timeline.frame, (clause.start, max(clause.end, reference.end)))
        frames |= dict.fromkeys(range(round(first), round(last)), reference.object)
    return frames


def blocked_frames(take, every=1):
    """For the referring frames: whether any of 98 lines of sight to the object meets Ada's mesh."""
    scene, objects = bpy.context.scene, bpy.data.objects
    rig, viewer = api.baked_rig(objects["Ada"]), scene.ivihumans_story.viewer
    grid = np.array(list(np.ndindex(5, 5, 5))) / 4
    grid = grid[((grid == 0) | (grid == 1)).any(axis=1)]
    blocked = []
    for frame, name in list(referring_frames(take).items())[::every]:
        scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        eye = scene.camera.matrix_world.translation if viewer is None else eye_of(viewer)
        corners = np.array(
            [objects[name].matrix_world @ Vector(c) for c in objects[name].bound_box]
        )
        aims = [Vector(aim) for aim in corners.min(axis=0) + grid * np.ptp(corners, axis=0)]
        parts = (part for part in rig.children_recursive if part.type == "MESH")
        blocked.append(any(_hides(part, graph, eye, aims) for part in parts))
    return blocked


def eye_of(agent):
    rig = api.baked_rig(agent)
    return (
        sum(
            (rig.matrix_world @ api.bone(agent, f"{s}_eye").head for s in ("left", "right")),
            Vector(),
        )
        / 2
    )


def _hides(part, graph, eye, aims):
    tree, inverse = BVHTree.FromObject(part, graph), part.matrix_world.inverted()
    start = inverse @ eye
    rays = (inverse @ aim - start for aim in aims)
    return any(tree.ray_cast(start, ray, ray.length)[0] is not None for ray in rays)
