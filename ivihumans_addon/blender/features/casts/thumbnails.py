"""In the worker: render a character's picture for the Asset Browser."""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ....core.motion.pose import LOWER_ARMS, SIGNS, UPPER_ARMS
from ....core.motion.rigs.fitting import Fit

SIZE = 256


def render_thumbnail(collection: Any, armature: Any, fit: Fit, path: Path) -> None:
    """With Cycles, which needs no graphics card. The arms are left lowered."""
    _lower_arms(armature, fit)
    scene: Any = bpy.data.scenes.new("Thumbnail")
    scene.collection.children.link(collection)
    height = fit.physique.skeleton.height
    turn = Matrix.Rotation(math.radians(20), 4, "Z") @ Matrix.Rotation(math.radians(87), 4, "X")
    camera: Any = bpy.data.cameras.new("Camera")
    camera.type, camera.ortho_scale = "ORTHO", 1.06 * height
    scene.camera = bpy.data.objects.new("Camera", camera)
    scene.camera.matrix_world = (
        Matrix.Translation((0, 0, height / 2)) @ turn @ Matrix.Translation((0, 0, 10))
    )
    scene.collection.objects.link(scene.camera)
    for strength, tilt, bearing in ((3.0, 55, -25), (1.2, 80, 70), (2.5, 60, 170)):
        light: Any = bpy.data.lights.new("Sun", "SUN")
        light.energy, light.angle = strength, 0.3
        sun = bpy.data.objects.new("Sun", light)
        sun.rotation_euler = math.radians(tilt), 0, math.radians(bearing)
        scene.collection.objects.link(sun)
    render = scene.render
    render.engine, render.film_transparent, render.filepath = "CYCLES", True, str(path)
    render.resolution_x = render.resolution_y = SIZE
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 24, 2, False
    scene.cycles.transparent_max_bounces = 32  # for hair
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True, scene=scene.name)


def _lower_arms(armature: Any, fit: Fit) -> None:
    for shoulder, elbow, sign in zip(UPPER_ARMS, LOWER_ARMS, SIGNS, strict=True):
        bone = armature.pose.bones[fit.rig.bones[fit.bones[shoulder]]]
        along, down = fit.pivots[elbow] - fit.pivots[shoulder], (0.25 * sign, 0, -1)
        turn = Vector([*along @ fit.axes]).rotation_difference(Vector([*down @ fit.axes]))
        rest = bone.bone.matrix_local.to_quaternion()
        bone.matrix_basis = (rest.inverted() @ turn @ rest).to_matrix().to_4x4()
