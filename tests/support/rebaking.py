"""Baking scripted walks, and the notes that a bake gives."""

import warnings

import bpy
from instancing import record
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from paces import walk

LOOK = {"detail": "LIGHT", "top": "SWEATER", "hair": "SHORT", "hair_colour": (0.1, 0.05, 0.02)}


def noted(call, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call(*arguments, **options)
    return " ".join(str(each.message) for each in caught if each.category is UserWarning)


def bake(speed=1.2, cues=(), seconds=1, **options):
    """Everyone walks. Returns the notes."""
    count = len(members(bpy.context.scene))
    take = record([walk(seconds, speed, at=(0, n)) for n in range(count)], cues)
    return noted(api.bake, take, **options)


def add_agent(name="Ana", **look):
    agent = api.add_agent(name, (0, 0, 0), height=1.7)
    api.set_look(agent, **LOOK | look)
    return agent


def human(who):
    rig = api.baked_rig(who)
    return rig, next(each for each in rig.children if "Body" in each.name)


def duplicate(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]
    bpy.ops.object.duplicate()
    return bpy.context.object


def reopen(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"))


def append_to_a_new_file(folder, prepare=lambda: None):
    """All of the scene's objects, as one collection."""
    scene, shot = bpy.context.scene, bpy.data.collections.new("Shot")
    for each in scene.collection.children:
        shot.children.link(each)
    for each in scene.collection.objects:
        shot.objects.link(each)
    bpy.data.libraries.write(str(folder / "shot.blend"), {shot})
    bpy.ops.wm.read_homefile(use_empty=True)
    prepare()
    bpy.ops.wm.append(directory=str(folder / "shot.blend/Collection"), filename="Shot")


def forget_roles():
    """Leave a bake with only the marks that the first release gave it."""
    first = {"baked", "written", "covered", "displaced", "ids", "stock", "markers"}
    for block in bpy.data.user_map():
        for key in [k for k in list(block.keys()) if k.startswith("ivihumans_")]:
            if key.removeprefix("ivihumans_") not in first and not hasattr(block, key):
                del block[key]
    bpy.context.scene.ivihumans_bake.made.clear()
