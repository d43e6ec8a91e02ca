"""What must never happen in the diner, checked on a take from its tracks and events."""

import bpy
import numpy as np
import shapely
from ivihumans.ivihumans_addon.core.actions.smart_objects.journal import entries_of
from ivihumans.ivihumans_addon.core.actions.smart_objects.moved_things import (
    handled_objects,
    placed_at,
)
from ivihumans.ivihumans_addon.core.world.bodies import Posture

ACTS = {"sat", "picked up", "put down on", "used", "ate", "queued at"}
LEARNING = {"saw", "heard", "smelt", "felt", "was told of", "knew of", "was sent to"}
SOLID = ("Table", "Booth", "Stool", "Counter", "Jukebox", "Sideboard")
STAFF = {"Flo", "Sam", "Gus"}
LONGEST_CLAIM = 120  # seconds; a meal takes about 30
LONGEST_STILL = 150  # a line is given up after about 120
LONGEST_VISIT = 300


def footprints():
    solid = [o for o in bpy.context.scene.objects if o.type == "MESH" and o.name.startswith(SOLID)]
    points = ([(obj.matrix_world @ v.co).xy for v in obj.data.vertices] for obj in solid)
    return {o.name: shapely.multipoints(p).convex_hull for o, p in zip(solid, points, strict=True)}


def slot_faults(take):
    faults, held = [], {}
    for entry in entries_of(take.records):
        key = (take.subjects[entry.subject], entry.details[:1])
        if entry.what == "claim":
            faults += [f"{key} claimed twice at {entry.time:.0f} s"] * (key in held)
            held[key] = entry
        elif entry.what == "release":
            held.pop(key)
    for key, entry in held.items():
        gone = take.tracks.posture[-1, entry.agent] == Posture.ABSENT
        if gone or take.seconds - entry.time > LONGEST_CLAIM:
            faults.append(f"{key} left claimed by {take.names[entry.agent]}")
    # Whatever the claims say, two people must not be in one seat.
    seated = take.tracks.posture[::12] == Posture.SEATED
    behind = -0.38 * np.stack(
        [np.cos(take.tracks.heading[::12]), np.sin(take.tracks.heading[::12])], -1
    )
    hips = np.where(seated[..., None], take.tracks.root[::12, :, :2] + behind, np.nan)
    first, second = np.triu_indices(len(take.names), 1)
    if (np.linalg.norm(hips[:, first] - hips[:, second], axis=-1) < 0.3).any():
        faults.append("two people in one seat")
    return faults


def stuck(take):
    faults, places = [], take.positions[::24, :, :2]
    for column, name in enumerate(take.names):
        track = places[:, column][np.isfinite(places[:, column, 0])]
        if name not in STAFF and len(track) > LONGEST_VISIT:
            faults.append(f"{name} stayed for {len(track)} s")
        if name != "Sam" and len(track) > LONGEST_STILL:
            spans = np.lib.stride_tricks.sliding_window_view(track, LONGEST_STILL, axis=0)
            faults += [f"{name} stood still"] * bool(np.ptp(spans, axis=2).max(axis=1).min() < 0.5)
    return faults


def through_furniture(take, furniture):
    """A chair counts where it has been pulled to."""
    rows, columns = np.nonzero(take.tracks.posture[::2] == Posture.ON_FOOT)
    places = (take.tracks.root[2 * rows, columns] + take.tracks.origin)[:, :2]
    moved, faults = {name: thing for thing, name in handled_objects(take.records).items()}, []
    for name, outline in furniture.items():
        own = places
        if name in moved:
            shifts = placed_at(take.records, moved[name], take.tracks.times[::2]).shift
            own = places - shifts[rows, :2]
        inside = shapely.contains_xy(outline.buffer(0.1), *own.T)
        faults += [f"a body within 0.1 m of {name}, at {at}" for at in places[inside][:1]]
    return faults


def unperceived(take):
    known, faults = set(), []
    for event in take.events:
        if event.kind in LEARNING:
            known.add((event.agent, event.subject))
        elif event.kind in ACTS and (event.agent, event.subject) not in known:
            faults.append(f"{event.agent} {event.kind} {event.subject} without knowing of it")
    return faults


def audit(take, furniture):
    return {
        "slots used twice or left claimed": slot_faults(take),
        "people stuck": stuck(take),
        "people through furniture": through_furniture(take, furniture),
        "acts on what was never perceived": unperceived(take),
        "problems reported": [e.subject for e in take.events if e.kind == "problem"],
    }
