"""Hands reach from the floor to a high shelf, whatever the proportions."""

import bpy
import numpy as np
import pytest
from footfalls import add_agents, import_character, palm_of, take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from mathutils import Vector
from paces import walk

# The highest goal of each. The knight's shoulders are at 1.1 m, under a head as large again.
HIGHEST = {
    "makehuman_mixamo.glb": 1.9,
    "AnimationLibrary_Godot_Standard.gltf": 2.08,
    "Knight.glb": 1.5,
}


def skin_of(rig):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown = (part.evaluated_get(depsgraph) for part in rig.children if part.vertex_groups)
    points = []
    for part in shown:
        part.data.vertices.foreach_get("co", own := np.empty(3 * len(part.data.vertices)))
        matrix = np.array(part.matrix_world)
        points.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(points)


@pytest.mark.slow
@pytest.mark.parametrize("file", HIGHEST)
def test_a_hand_is_on_its_goal_and_the_toes_on_the_floor(scene, test_data, file):
    agents = add_agents(4, import_character(test_data / "characters" / file))
    goals = np.array([(0.8, 0.3 + 4 * n, z) for n, z in enumerate((0.03, 0.1, 0.9, HIGHEST[file]))])
    sides = ["left", "right"] * 2
    for agent, goal, side in zip(agents, goals, sides, strict=True):
        api.add_cue(agent, "REACH", 1.5, target=goal, hand=side)
    take = take_for(agents, [walk(4, at=(0, 4 * n)) for n in range(4)])
    assert not baking.bake(bpy.context, take).notes
    scene.frame_set(61)
    for agent, goal, side in zip(agents, goals, sides, strict=True):
        skin = skin_of(rig := api.baked_rig(agent))
        if file == "Knight.glb":  # His fist has no fingers, but a bone for what it holds.
            grip = rig.matrix_world @ rig.pose.bones[f"handslot.{side[0]}"].head
            assert np.linalg.norm(grip - Vector(goal)) < 0.07, "of a fist that is 20 cm across"
        else:
            assert np.linalg.norm(skin - goal, axis=1).min() < 0.04, "the grip is off the palm"
            assert np.linalg.norm(palm_of(agent, side) - goal) < 0.02
    assert skin[:, 2].min() == pytest.approx(0, abs=0.02)
