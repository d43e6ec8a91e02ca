"""Furniture for tests of behaviour, and ways to read what was done with it."""

import bpy
import numpy as np
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.smart_objects.journal import entries_of
from ivihumans.ivihumans_addon.demos import furniture
from mathutils import Matrix


def room(size=14):
    api.set_walkable(sets.floor(size, size))


def chair(name, x, y, turn=0):
    """It faces -Y, turned by degrees."""
    obj = furniture.chair().place(name, (x, y, 0), turn=turn)
    api.make_smart(obj, "CHAIR")
    return obj


def table(name, x, y):
    obj = furniture.round_table().place(name, (x, y, 0))
    api.make_smart(obj, "TABLE")
    return obj


def snack(name, x, y):
    """Food on a stand."""
    sets.box(f"{name} stand", (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, 0.9))
    obj = sets.box(name, (x - 0.08, y - 0.08, 0.9), (x + 0.08, y + 0.08, 1.05))
    api.make_smart(obj, "FOOD")
    return obj


def machine(name, x, y):
    obj = sets.box(name, (x - 0.45, y - 0.35, 0), (x + 0.45, y + 0.35, 1.8))
    api.make_smart(obj, "VENDING_MACHINE")
    return obj


def doorway():
    """A wall along x = 0, with a door that is hinged at y = -0.5."""
    sets.box("South wall", (-0.05, -7, 0), (0.05, -0.5, 2.5))
    sets.box("North wall", (-0.05, 0.5, 0), (0.05, 7, 2.5))
    door = sets.box("Leaf", (-0.02, -0.5, 0), (0.02, 0.5, 2.05))
    door.data.transform(Matrix.Translation((0, 0.5, 0)))
    door.location.y = -0.5
    api.make_smart(door, "DOOR")
    return door


def hungry(name="Ana", at=(0, 0, 0), heading=0.0, need="hunger"):
    api.add_need("Human", need, start=80, rise=0)
    return api.add_agent(name, at, heading)


def happened(take, kind, agent=None):
    """The time and the subject of each event of a kind."""
    return [(e.time, e.subject) for e in take.events if e.kind == kind and agent in (None, e.agent)]


def subjects(take, kind, agent=None):
    return [subject for _, subject in happened(take, kind, agent)]


def problems(take):
    return subjects(take, "problem")


def open_claims(take):
    """Who holds what at the end, having checked that nothing was ever held twice."""
    held = {}
    for entry in entries_of(take.records):
        key = (take.subjects[entry.subject], entry.details[:1])
        if entry.what == "claim":
            assert key not in held, (entry, held)
            held[key] = take.names[entry.agent]
        elif entry.what == "release":
            assert held.pop(key) == take.names[entry.agent]
    return held


def position(take, name, seconds):
    frame = min(round(seconds * take.fps), take.frame_count - 1)
    return take.positions[frame, take.names.index(name)]


def middle_at(obj, frame):
    bpy.context.scene.frame_set(int(frame))
    return np.mean([obj.matrix_world @ vertex.co for vertex in obj.data.vertices], axis=0)


def simulate_with(seconds, changes):
    """`changes` maps times to what the author does then, during a live run."""
    from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run

    run, changes = Run(bpy.context, seconds, live=True), dict(changes)
    try:
        while not run.simulation.finished:
            for time in [time for time in changes if time <= run.simulation.time]:
                changes.pop(time)()
                bpy.context.view_layer.update()
            run.step(bpy.context)
    finally:
        run.close()
    return run.keep(bpy.context.scene)
