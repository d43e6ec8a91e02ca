"""Sets assembled from other people's files."""

import bpy
import numpy as np

# The level was made for people 2 m tall, and its stairs rise nearly 1.5 m a step.
LEVEL_SIZES = {"agent_radius": 0.6, "agent_height": 2.0, "max_step": 1.5}


def level(data):
    bpy.ops.wm.obj_import(filepath=str(data / "levels" / "nav_test.obj"))
    return bpy.context.selected_objects[0]


def _placer(folder, scale):
    """Each model is imported once, and placed as a collection instance."""
    models = {}

    def place(name, x, y, quarter_turns=0, z=0):
        if name not in models:
            bpy.ops.import_scene.gltf(filepath=str(folder / f"{name}.gltf"))
            models[name] = bpy.data.collections.new(name)
            for obj in bpy.context.selected_objects:
                obj.users_collection[0].objects.unlink(obj)
                models[name].objects.link(obj)
        empty = bpy.data.objects.new(name, None)
        empty.instance_type, empty.instance_collection = "COLLECTION", models[name]
        empty.location, empty.scale = np.multiply((x, y, z), scale), (scale,) * 3
        empty.rotation_euler.z = quarter_turns * np.pi / 2
        bpy.context.scene.collection.objects.link(empty)

    return place


def restaurant(data):
    """A dining room to the south and a kitchen to the north, joined by a doorway at x = 0."""
    place = _placer(data / "kits" / "restaurant", 0.75)
    for x in (-8, -4, 0, 4, 8):
        for y in (-6, -2, 2, 6):
            place("floor_kitchen", x, y, z=-0.5)
        place("wall_doorway" if x == 0 else "wall", x, 0)
    for x in (-6, 0, 6):
        place("table_round_A", x, -4.5)
        place("chair_A", x - 2, -4.5, 1)
        place("chair_A", x + 2, -4.5, 3)
    for x, name in zip((-6, -4, -2, 4), ("fridge_A", "stove_multi", "oven", "crate"), strict=True):
        place(name, x, 6.5)
    place("kitchentable_A_large", 0, 3.5)


def street(data):
    """A road along X, with a car on it and a row of buildings to each side."""
    place = _placer(data / "kits" / "city", 5)
    for x, letter in zip((-2, 0, 2), "ABC", strict=True):
        place("road_straight", x, 0, 1)
        place(f"building_{letter}", x, 2)
        place("base" if x == 0 else "building_D", x, -2, 2)
    place("car_sedan", 0, 0.3, 1, z=0.13)
    place("bench", 0, -2, z=0.1)
    place("streetlight", 0.7, -1.2, z=0.1)
