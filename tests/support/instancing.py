"""Baking scripted walks as instances, and measuring what Blender then shows and renders."""

import tempfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import paces
from cue_takes import cue_records
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.units import timeline
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_crowd
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.instances.tree import FAR_SHARE, NEAR_TIMES
from ivihumans.ivihumans_addon.blender.pipeline.runs.takes import store_take
from ivihumans.ivihumans_addon.core.cast.rigid_parts import PARTS
from ivihumans.ivihumans_addon.core.motion.signals import spans

FULL, LIGHT, COARSE = "full", "light", "coarse"
MIDDLE = "middle"  # which only realistic people have, and which `shown` counts as full


def add_crowd(count, name="Crowd", **options):
    return new_crowd(bpy.context.scene, name, [(0, n, 0) for n in range(count)], 0.0, **options)


def record(tracks, cues=()):
    """Store a take of the scene's agents, from one `Tracks` each and (column, `Cue`) pairs."""
    scene = bpy.context.scene
    take = paces.take_of([member.agent for member in members(scene)], tracks, timeline(scene))
    take = replace(take, records=cue_records(cues))
    store_take(scene, take)
    return take


def bake_instances(tracks, cues=(), variety=1):
    bpy.context.scene.ivihumans_instances.variety = variety
    return baking.bake(bpy.context, record(tracks, cues), method="INSTANCES")


def add_camera(location, rotation=(np.pi / 2, 0, 0), size=(160, 90), **data):
    """By default it looks along +Y."""
    scene = bpy.context.scene
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = location, rotation
    for name, value in data.items():
        setattr(camera.data, name, value)
    scene.collection.objects.link(camera)
    scene.camera = camera
    scene.render.resolution_x, scene.render.resolution_y = size
    return camera


def show_all(level, pixels):
    """Draw people who are about `pixels` tall at one level of detail."""
    settings = bpy.context.scene.ivihumans_instances
    settings.most_full_in_viewport = 100
    settings.full_above = round(pixels * {FULL: 0, MIDDLE: 0.7, LIGHT: 1.6, COARSE: 10}[level])


def _points(mesh, matrix):
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    matrix = np.array(matrix.copy(), np.float64)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def shown(frame=None):
    """By the number of each instanced person, from 0: their level of detail and world points."""
    if frame is not None:
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    levels, points = {}, {}
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance and each.object.type == "MESH":
            number, part = divmod(max(i for i in each.persistent_id if i < 2**31 - 1), PARTS + 1)
            coarse = each.object.name.split()[-2] == "1"
            levels[number] = FULL if part == PARTS else COARSE if coarse else LIGHT
            points.setdefault(number, []).append(_points(each.object.data, each.matrix_world))
    return {number: (levels[number], np.concatenate(own)) for number, own in points.items()}


def points_of_rig(rig):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes = [obj.evaluated_get(depsgraph) for obj in rig.children if obj.type == "MESH"]
    return np.concatenate([_points(obj.data, obj.matrix_world) for obj in meshes])


def slides(frames):
    """For each full body that walks: its feet's slides, and its lowest point at each frame.

    A slide is how far a foot's contact with z = 0 gets, in metres. The contact is the point that
    moves least, of those that touch at both ends of an interval.
    """
    everyone = [shown(frame) for frame in frames]
    for number in sorted(everyone[0]):
        points = np.array([each[number][1] for each in everyone])
        low = points[:, points[..., 2].min(axis=0) < 0.03]
        # The feet are told apart by which is lifted when.
        lifts = low[..., 2] - low[..., 2].mean(axis=0)
        lateral = np.linalg.svd(lifts - lifts.mean(axis=1, keepdims=True), False)[2][0]
        found = []
        for foot in (low[:, lateral > 0], low[:, lateral < 0]):
            touching = foot[..., 2] < 0.008
            held, moves = touching[1:] & touching[:-1], np.diff(foot[..., :2], axis=0)
            pivots = np.where(held, np.linalg.norm(moves, axis=-1), np.inf).argmin(axis=1)
            slips = moves[np.arange(len(moves)), pivots]
            for first, last in spans(held.any(axis=1)):
                found.append(np.linalg.norm(np.cumsum(slips[first:last], axis=0), axis=1).max())
        yield np.array(found), points[..., 2].min(axis=1)


def use_cycles(samples):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples = "CYCLES", samples
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.max_bounces = 0
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (1, 1, 1)


def rendered(frame):
    """(y, x, 4) linear and premultiplied, on a clear film."""
    scene = bpy.context.scene
    scene.render.film_transparent, scene.render.image_settings.file_format = True, "OPEN_EXR"
    scene.frame_set(int(frame // 1), subframe=frame % 1)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder) / "frame.exr")
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(scene.render.filepath)
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels


def switches(count, realistic=False):
    """Bake walkers, and render them in Cycles on both sides of each switch, at its size.

    Gives the pixels by which their outlines move on average, the change in the picture, and the
    change from one frame to the next.
    """
    api.set_look(add_crowd(count), kind="REALISTIC" if realistic else "GENERATED")
    turns = np.arange(count) * 2.4
    places = np.column_stack([1.3 * np.arange(count) - 1.3 * np.cos(turns), -1.3 * np.sin(turns)])
    ways = zip(turns, places, strict=True)
    tracks = [paces.walk(2, 1.3, heading=turn, at=at) for turn, at in ways]
    for turned in tracks[1::2]:
        turned.head[..., 0] = 0.9
    bake_instances(tracks, variety=count)
    use_cycles(24)
    threshold, found = bpy.context.scene.ivihumans_instances.full_above, {}
    sizes = {(FULL, MIDDLE): NEAR_TIMES, (MIDDLE, LIGHT): 1} if realistic else {(FULL, LIGHT): 1}
    for pair, times in (sizes | {(LIGHT, COARSE): FAR_SHARE}).items():
        pixels = threshold * times
        size = round(pixels / 1.72 * 1.3 * count), round(pixels * 1.25)
        add_camera(
            (0.65 * (count - 1), -10, 0.95), size=size, type="ORTHO", ortho_scale=1.3 * count
        )
        pictures = []
        for level, frame in ((pair[0], 26), (pair[0], 25), (pair[1], 25)):
            show_all(level, pixels)
            assert {own for own, _ in shown(frame).values()} == {FULL if level == MIDDLE else level}
            pictures.append(rendered(frame))
        later, finer, rougher = pictures
        outline = np.hypot(*np.gradient(finer[..., 3])).sum()
        shift = np.abs(finer - rougher)[..., 3].sum() / outline
        found[pair] = shift, *(np.abs(finer - other)[..., :3].sum() for other in (rougher, later))
    return found
