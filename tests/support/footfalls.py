"""Baking scripted walks, and measuring what Blender then plays."""

from typing import NamedTuple

import bpy
import numpy as np
import paces
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import curves_in
from ivihumans.ivihumans_addon.blender.base.units import timeline
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.core.motion import skeleton
from ivihumans.ivihumans_addon.core.motion.rotations import from_matrix, to_angles

PER_FRAME = 5  # so that most samples fall where the bake had none
TOUCHING = 0.005  # metres
_LANES = {paces.stair_height: 100, paces.ramp_height: 200}


def add_agents(count=1, rig=None, height=1.75):
    scene = bpy.context.scene
    agents = [new_agent(scene, f"Agent {n}", (0, n, 0), 0.0, height=height) for n in range(count)]
    for agent in agents if rig else ():
        api.set_rig(agent, rig)
        agent.ivihumans_bake.vary = False
    return agents


def take_for(agents, tracks):
    scene = bpy.context.scene
    known = {member.source: member.agent for member in members(scene)}
    return paces.take_of([known[agent] for agent in agents], tracks, timeline(scene))


def build_course():
    """A floor, a flight of stairs and a ramp, each in its own lane along X."""
    sets.floor(80, 80)
    for lane in _LANES.values():
        sets.box("Hall", (-20, lane - 9, -1), (20, lane + 9, 0))
    for tread in range(paces.TREADS):
        low = (tread * paces.GOING, 95, tread * paces.RISE)
        sets.box("Tread", low, (20, 105, (tread + 1) * paces.RISE))
    corners = [(x, y, z) for x, z in ((0, 0), (4, 1), (20, 1)) for y in (191, 209)]
    sets.mesh_object("Ramp", corners, [(0, 2, 3, 1), (2, 4, 5, 3)])


def pace_tracks(name):
    pace = dict(paces.PACES[name])
    pace["at"] = (pace.get("at", (0, 0))[0], _LANES.get(pace.get("height"), 0))
    return paces.walk(paces.PACE_SECONDS, **pace)


def play(bones, seconds, per_frame=PER_FRAME):
    """(n, b, 4, 4) world matrices of pose bones, with the meshes switched off for speed."""
    scene = bpy.context.scene
    meshes = [obj for obj in scene.objects if obj.type == "MESH" and not obj.hide_viewport]
    for mesh in meshes:
        mesh.hide_viewport = True
    samples = []
    for frame in np.arange(round(seconds * scene.render.fps * per_frame)) / per_frame:
        scene.frame_set(scene.frame_start + int(frame), subframe=frame % 1)
        samples.append([bone.id_data.matrix_world @ bone.matrix for bone in bones])
    for mesh in meshes:
        mesh.hide_viewport = False
    return np.array(samples, np.float64)


def sole_of(foot, toes):
    """The heel in the foot's space, then the ball and the tip in the toes', from the mesh."""
    rig = foot.id_data
    skins = [obj for obj in bpy.context.scene.objects if obj.find_armature() == rig]
    points = []
    for skin in skins:
        local = np.empty((len(skin.data.vertices), 3), np.float32)
        skin.data.vertices.foreach_get("co", local.ravel())
        matrix = np.array(rig.matrix_world.inverted() @ skin.matrix_world)
        points.append(local @ matrix[:3, :3].T + matrix[:3, 3])
    points = np.concatenate(points)
    ankle, ball = np.array(foot.bone.head_local), np.array(toes.bone.head_local)
    up = np.eye(3)[np.abs(np.array(foot.parent.bone.head_local) - ankle).argmax()]
    floor = (points @ up).min()
    ahead = ball - ankle - up * ((ball - ankle) @ up)
    shoe = points[
        (points @ up < floor + 0.25 * (ankle @ up - floor)) & (points[:, 0] * ankle[0] > 0)
    ]
    along = (shoe - ankle) @ ahead / (ahead @ ahead)
    under = ankle + up * (floor - ankle @ up)
    places = [(foot, 0.9 * along.min()), (toes, 1.0), (toes, 0.95 * along.max())]
    return np.array(
        [np.array(b.bone.matrix_local.inverted()) @ [*(under + s * ahead), 1] for b, s in places]
    )


class Footfalls(NamedTuple):
    slides: np.ndarray  # metres for each time that a foot is down
    sinking: float  # metres: the deepest that any point of a sole goes
    hovering: float  # metres: the highest that a foot is while it is still
    supported: float  # the share of the time with a foot down
    cadence: float  # steps a second
    step_length: float


def footfalls(soles, ground, rate):
    """From (n, 2, 3, 3) points of both soles. A slide is how far the contact with the ground moves:
    the greatest distance that it gets from where it began, summed as the foot rolls."""
    heights = soles[..., 2] - ground(soles[..., 0])
    # A point at the very edge of a stair is over either tread.
    edges = [soles[..., 2] - ground(soles[..., 0] + shift) for shift in (-0.003, 0.003)]
    touching = heights < TOUCHING
    slides, landings, hovering = [], [], 0.0
    for side in range(2):
        moves = np.diff(soles[:, side], axis=0)
        lengths = np.linalg.norm(moves, axis=-1)
        held = touching[1:, side] & touching[:-1, side]
        pivots = np.where(held, lengths, np.inf).argmin(axis=1)
        slips = moves[np.arange(len(moves)), pivots, :2]
        down = held.any(axis=1)
        for first, last in np.flatnonzero(np.diff(down, prepend=0, append=0)).reshape(-1, 2):
            slides.append(np.linalg.norm(np.cumsum(slips[first:last], axis=0), axis=1).max())
            if first and last - first > 0.08 * rate:
                landings.append((first / rate, *soles[first, side, 1, :2]))
        still = np.convolve(lengths.min(axis=1) * rate < 0.08, np.ones(9), "same") == 9
        hovering = max(hovering, heights[1:, side].min(axis=1)[still].max(initial=0))
    landings = np.array(sorted(landings)).reshape(-1, 3)
    strides = landings[2:] - landings[:-2]
    return Footfalls(
        np.array(slides),
        float(-np.maximum(*edges).min()),
        float(hovering),
        float(touching.any(axis=(1, 2)).mean()),
        2 / np.median(strides[:, 0]) if len(strides) else 0.0,
        np.median(np.hypot(*strides[:, 1:].T)) / 2 if len(strides) else 0.0,
    )


def measure_feet(agents, grounds, seconds):
    """`Footfalls` for each baked agent, over the ground whose height a function gives from x."""
    names = [f"{side}_{joint}" for side in ("left", "right") for joint in ("foot", "toes")]
    bones = [api.bone(agent, name) for agent in agents for name in names]
    points = np.array([sole_of(*bones[n : n + 2]) for n in range(0, len(bones), 2)])
    matrices = play(bones, seconds).reshape(-1, len(points), 2, 4, 4)[:, :, [0, 1, 1]]
    soles = np.einsum("nfpab,fpb->nfpa", matrices, points)[..., :3]
    rate = bpy.context.scene.render.fps * PER_FRAME
    return [footfalls(soles[:, 2 * n : 2 * n + 2], g, rate) for n, g in enumerate(grounds)]


def walk_the_course(names, rig=None):
    """Bake one agent for each pace. Returns the agents and their `Footfalls` by pace."""
    build_course()
    agents = add_agents(len(names), rig)
    baking.bake(bpy.context, take_for(agents, [pace_tracks(name) for name in names]))
    grounds = [paces.PACES[name].get("height", paces.level) for name in names]
    return agents, dict(zip(names, measure_feet(agents, grounds, paces.PACE_SECONDS), strict=True))


def kept_share(rig, frames):
    """The keys of the curves that move, against one on every frame."""
    counts = np.array([len(c.keyframe_points) for c in curves_in(rig.animation_data.action)])
    return counts[counts > 1].mean() / frames


def import_character(path):
    before = set(bpy.data.objects)
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
    elif path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    return next(obj for obj in set(bpy.data.objects) - before if obj.type == "ARMATURE")


def joint_angles(agent, seconds):
    """(n, j, 3) of a built-in human, worked back from its bones by the skeleton's own functions."""
    bones = [api.bone(agent, joint) for joint in skeleton.JOINTS]
    rests = np.array([bone.bone.matrix_local for bone in bones])[:, :3, :3]
    bind = skeleton.skeleton_of(1.75).posed(skeleton.BIND_ANGLES)[1]
    turns = play(bones, seconds)[..., :3, :3] @ rests.transpose(0, 2, 1) @ bind
    return to_angles(from_matrix(turns[:, skeleton.PARENTS].transpose(0, 1, 3, 2) @ turns))


def palm_of(agent, side):
    """The middle of the grip: 0.89 of the way from wrist to knuckle, and a third of it inwards."""
    names = ("hand", "index_proximal", "middle_proximal", "little_proximal")
    bones = [api.bone(agent, f"{side}_{name}") for name in names]
    wrist, index, middle, little = (b.id_data.matrix_world @ b.head for b in bones)
    along = ((index + little) / 2 - wrist).normalized()
    inwards = along.cross(index - little).normalized() * (1 if side == "left" else -1)
    return np.array(wrist + (middle - wrist).length * (0.89 * along + inwards / 3))
