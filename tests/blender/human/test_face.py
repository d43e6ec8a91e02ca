"""What a camera in front of the face sees, found with Blender's own ray casting."""

import bpy
import numpy as np
import pytest
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent
from ivihumans.ivihumans_addon.blender.pipeline.human.building import build_look, look_of, set_look
from mathutils import Vector

ARKIT = """eyeBlinkLeft eyeLookDownLeft eyeLookInLeft eyeLookOutLeft eyeLookUpLeft eyeSquintLeft
eyeWideLeft eyeBlinkRight eyeLookDownRight eyeLookInRight eyeLookOutRight eyeLookUpRight
eyeSquintRight eyeWideRight jawForward jawLeft jawRight jawOpen mouthClose mouthFunnel mouthPucker
mouthLeft mouthRight mouthSmileLeft mouthSmileRight mouthFrownLeft mouthFrownRight mouthDimpleLeft
mouthDimpleRight mouthStretchLeft mouthStretchRight mouthRollLower mouthRollUpper mouthShrugLower
mouthShrugUpper mouthPressLeft mouthPressRight mouthLowerDownLeft mouthLowerDownRight
mouthUpperUpLeft mouthUpperUpRight browDownLeft browDownRight browInnerUp browOuterUpLeft
browOuterUpRight cheekPuff cheekSquintLeft cheekSquintRight noseSneerLeft noseSneerRight tongueOut
"""


@pytest.fixture(params=[("FEMININE", "NONE", 80), ("MASCULINE", "FULL", 25)], ids=["woman", "man"])
def face(scene, request):
    agent = new_agent(scene, "Ana", (0, 0, 0), 0)
    set_look(agent, **dict(zip(("body", "beard", "age"), request.param, strict=True)))
    rig, *_ = build_look("Ana", look_of(agent, 1, 1.75), scene.collection, 1.0)
    return next(child for child in rig.children if child.data.shape_keys)


def seen(face, centre, size, **shapes):
    """The vertex groups and materials that rays find in a window about a point."""
    for key in face.data.shape_keys.key_blocks:
        key.value = shapes.get(key.name, 0)
    shown = face.evaluated_get(bpy.context.evaluated_depsgraph_get())
    found = []
    for x in np.linspace(-size[0], size[0], 15):
        for z in np.linspace(-size[1], size[1], 31):
            hit, _, _, index = shown.ray_cast(centre + Vector((x, -1, z)), (0, 1, 0))
            assert hit
            polygon = shown.data.polygons[index]
            group = shown.data.vertices[polygon.vertices[0]].groups[0].group
            material = face.data.materials[polygon.material_index]
            found.append((face.vertex_groups[group].name, material.name.split()[1]))
    return found


@pytest.mark.slow
def test_it_has_all_52_arkit_shapes_at_rest_and_each_moves_its_own_side(face):
    basis, *keys = face.data.shape_keys.key_blocks
    assert sorted(key.name for key in keys) == sorted(ARKIT.split())
    rest = np.array([point.co for point in basis.data])
    for key in keys:
        assert key.value == 0
        moves = np.array([point.co for point in key.data]) - rest
        size = np.linalg.norm(moves, axis=1)
        assert 0.001 < size.max() < 0.04, key.name
        side = key.name.endswith("Left") - key.name.endswith("Right")
        if side:
            slides = key.name in ("jawLeft", "jawRight", "mouthLeft", "mouthRight")
            assert side * (moves if slides else rest)[size.argmax(), 0] > 0, key.name


def test_a_blink_hides_that_eye_alone(face):
    eye = face.parent.data.bones["left_eye"].head_local

    def showing(**shapes):
        return sum(group == "left_eye" for group, _ in seen(face, eye, (0.018, 0.012), **shapes))

    assert showing(eyeWideLeft=1) > showing() > showing(eyeBlinkLeft=0.5) > 30
    assert showing(eyeBlinkLeft=1) == 0
    assert showing(eyeBlinkRight=1) == showing()


def test_the_lips_are_shut_until_the_jaw_opens(face):
    mouth = Vector((0, 0, face.parent.data.bones["left_eye"].head_local.z - 0.078))

    def inside(**shapes):
        found = seen(face, mouth, (0.02, 0.018), **shapes)
        return sum(material in ("Mouth", "Gloss") for _, material in found)

    assert inside() == 0
    assert inside(jawOpen=1) > 120
    assert inside(jawOpen=0.6, mouthClose=0.6) == 0
