"""The camera, the lamps and the render settings of a demo."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Vector

from .modelling import Point, linear

FPS = 24


@contextmanager
def collection(name: str) -> Iterator[bpy.types.Collection]:
    """What is made inside the block goes into a new collection."""
    context: Any = bpy.context
    group = bpy.data.collections.new(name)
    context.scene.collection.children.link(group)
    layer = context.view_layer
    layer.active_layer_collection = layer.layer_collection.children[group.name]
    yield group
    layer.active_layer_collection = layer.layer_collection


def _aimed(name: str, data: Any, eye: Point, target: Point) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    obj.location = eye
    obj.rotation_euler = (Vector(eye) - Vector(target)).to_track_quat("Z", "Y").to_euler()
    bpy.context.collection.objects.link(obj)
    return obj


def add_camera(eye: Point, target: Point, lens: float, level: bool = False) -> bpy.types.Object:
    """The scene's camera, which the viewport then looks through.

    A level one shifts its lens to the target, so that uprights stay upright.
    """
    data = bpy.data.cameras.new("Camera")
    data.lens = lens
    if level:
        sight = Vector(target) - Vector(eye)
        data.shift_y = sight.z / sight.xy.length * lens / data.sensor_width
        target = (target[0], target[1], eye[2])
    camera = bpy.context.scene.camera = _aimed("Camera", data, eye, target)
    for area in bpy.context.screen.areas if bpy.context.screen else ():
        if area.type == "VIEW_3D":
            view: Any = area.spaces.active
            view.region_3d.view_perspective, view.region_3d.view_camera_zoom = "CAMERA", 10
    return camera


def add_sun(direction: Point, strength: float, colour: int) -> None:
    data: Any = bpy.data.lights.new("Sun", "SUN")
    data.energy, data.color, data.angle = strength, linear(colour), math.radians(1.5)
    _aimed("Sun", data, [-8 * part for part in direction], (0, 0, 0))


def add_soft_light(
    name: str, location: Point, target: Point, size: float, watts: float, colour: int
) -> None:
    """A round lamp that the camera does not see."""
    data: Any = bpy.data.lights.new(name, "AREA")
    data.shape, data.size, data.energy, data.color = "DISK", size, watts, linear(colour)
    _aimed(name, data, location, target).visible_camera = False


def add_downlight(name: str, location: Point, size: float, watts: float, colour: int) -> None:
    add_soft_light(name, location, (location[0], location[1], location[2] - 1), size, watts, colour)


def frame_at(seconds: float) -> int:
    return 1 + round(seconds * FPS)


def set_format(seconds: float) -> None:
    """The film's length, frame rate and size: 640 x 360, and twice that finished."""
    scene: Any = bpy.context.scene
    scene.unit_settings.scale_length = 1.0
    scene.frame_start, scene.frame_end, scene.frame_step = 1, round(seconds * FPS), 1
    scene.frame_current = 1
    render = scene.render
    render.fps, render.fps_base = FPS, 1.0
    render.resolution_x, render.resolution_y, render.resolution_percentage = 1280, 720, 50


def set_film(seconds: float, sky: int, sky_strength: float = 0.5) -> None:
    """The format, the sky, and a look for both Workbench and Cycles."""
    set_format(seconds)
    scene: Any = bpy.context.scene
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.exposure = 0.7  # Workbench's lamps are dim, and cannot be turned up.

    world = scene.world = bpy.data.worlds.new("Sky")
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    tree: Any = world.node_tree
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*linear(sky), 1.0)
    background.inputs["Strength"].default_value = sky_strength
    world.color = [channel / 2 for channel in linear(sky)]

    display, shading = scene.display, scene.display.shading
    display.render_aa = "5"
    shading.light, shading.color_type = "STUDIO", "MATERIAL"
    shading.studio_light = "paint.sl"
    # Cavities stand in for shadows, which take four times as long without a graphics card.
    shading.show_cavity, shading.cavity_type = True, "WORLD"
    shading.cavity_ridge_factor, shading.cavity_valley_factor = 0.0, 1.2
    display.matcap_ssao_distance = 0.35

    cycles = scene.cycles
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 5, 3, 3
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.film_exposure, cycles.adaptive_threshold = 1.2, 0.05
    cycles.use_light_tree = False  # It pays only among many more lamps.
