"""A small scene to direct, and comparisons of takes."""

import bpy
import numpy as np
import sets
from ivihumans import api


def hall(width=20, depth=12):
    api.set_walkable(sets.floor(width, depth))
    bpy.context.scene.ivihumans_senses.caster = "EMBREE"


def walker(name, start, *stops, senses=False, exit=False, duration=0.0, **options):
    """Its stops are key locations named "<name> 1" and so on. `exit` is for the last."""
    route = [f"{name} {number}" for number in range(1, len(stops) + 1)]
    for title, stop in zip(route, stops, strict=True):
        last = title == route[-1]
        api.add_key_location(title, (*stop, 0), exit=exit and last, duration=duration)
    towards = np.subtract(stops[0], start) if stops else (1, 0)
    options.setdefault("heading", float(np.arctan2(towards[1], towards[0])))
    return api.add_agent(name, (*start, 0), route=route, senses=senses, **options)


def path_of(take, name):
    return take.positions[:, take.names.index(name)]


def events_of(take, name, *kinds):
    return [e for e in take.events if e.agent == name and (not kinds or e.kind in kinds)]


def arrivals(take, name):
    return {event.subject: event.time for event in events_of(take, name, "arrived")}


def speeds_of(take, name):
    return np.linalg.norm(np.diff(path_of(take, name), axis=0), axis=1) * take.fps


def replay_from(frame, seconds=None):
    """Simulate from a frame as after an edit: agents repeat the take, and no checkpoint is used."""
    bpy.context.scene.ivihumans.take["sources"]["step_seconds"] = 0
    return api.simulate_from(frame, seconds)


def differences(old, new):
    """The names of the parts of two takes that are not the same to the last bit."""
    tracks = {name: (vars(old.tracks)[name], vars(new.tracks)[name]) for name in vars(old.tracks)}
    records = {name: (old.records.get(name), new.records.get(name)) for name in old.records}
    pairs = tracks | records | {"records": (sorted(old.records), sorted(new.records))}
    unlike = [name for name, two in pairs.items() if len({np.array(a).tobytes() for a in two}) > 1]
    return unlike + ["events"] * (old.events != new.events)


def key_linearly(owner, path, values):
    """`values` maps frames to values. Keys every few frames make the way between them straight."""
    frames = np.arange(min(values), max(values) + 1, 4)
    columns = np.array(list(values.values()), float).T
    for frame in frames.tolist():
        setattr(owner, path, [np.interp(frame, list(values), column) for column in columns])
        owner.keyframe_insert(path, frame=frame)


def played(obj, frames):
    """(n, 3) where Blender puts an object's origin as these frames are played."""
    places = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        places.append(obj.matrix_world.translation[:])
    return np.array(places)


def reopen(folder):
    path = str(folder / "saved.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    return bpy.context.scene
