"""Idle life: a minute of 50 people waiting beside real idlers, resting hands, and the cost."""

import os
from collections.abc import Iterator
from functools import partial
from time import process_time
from unittest import mock

import bpy
import idlers
import numpy as np
import sets
from furnishings import chair, room, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.packs import VARIABLE
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.idling.habits import CHOICES
from ivihumans.ivihumans_addon.core.motion.idling.planning import plan_idling
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique
from ivihumans.ivihumans_addon.core.motion.skeleton import skeleton_of
from outside_data import DATA

from .figure import Figure, under

RESTS = {
    "stands": ("FOLD_ARMS", "CLASP", "HANDS_BEHIND", "HANDS_ON_HIPS"),
    "sits": ("LEAN_BACK", "ELBOWS"),
}


def run() -> Iterator[Figure]:
    real = idlers.real_idlers(DATA)
    limits = max(idlers.real_pairs(real)), max(map(idlers.looping, real))
    for name, measure, unit in (
        ("sway", idlers.sway, "m"),
        ("shifts", idlers.shifts_a_minute, "a minute"),
    ):
        yield from (
            Figure(f"Real idler {n + 1}: {name}", measure(t), unit) for n, t in enumerate(real)
        )
    yield Figure("Real idlers: most in step", limits[0])
    yield Figure("Real idlers: most like a loop", limits[1])
    yield from _waiting()
    with mock.patch.dict(os.environ, {VARIABLE: str(DATA)}):
        yield from _hands("REALISTIC" if (DATA / "makehuman").is_dir() else "GENERATED")


def _rhythms(who: str, tracks: list[np.ndarray], places: np.ndarray) -> Iterator[Figure]:
    pairs = [idlers.in_step(tracks[a], tracks[b]) for a, b in idlers.neighbours(places)]
    loops = [*map(idlers.looping, tracks)]
    yield Figure(f"{who}: in step, median of {len(pairs)} pairs", float(np.median(pairs)))
    yield under(f"{who}: most in step", max(pairs), "", 0.5)
    yield Figure(f"{who}: like a loop, median", float(np.median(loops)))
    yield under(f"{who}: most like a loop", max(loops), "", 0.5)


def _waiting() -> Iterator[Figure]:
    sets.fresh_scene()
    room(14)
    crowd = api.populate("Waiting", (0, 0, 0), 50, width=12, activity="WAIT", senses=False)
    api.set_look(crowd, kind="GENERATED")
    take = api.simulate(60)
    places, body = take.positions[0], Physique(skeleton_of(1.75))
    cast = {column: Performer(id_, body) for column, id_ in enumerate(take.ids)}
    plan = partial(plan_idling, take.tracks, allowed=CHOICES)
    lively = {c: Performer(p.id, body, idles=plan(c, p)) for c, p in cast.items()}
    tracks = [*map(idlers.track_of, animate(take.tracks, lively, 1440, 24).values())]
    yield from _rhythms("50 rigs", tracks, places)
    for name, measure, unit in (
        ("sway", idlers.sway, "m"),
        ("shifts", idlers.shifts_a_minute, "a minute"),
    ):
        values = [*map(measure, tracks)]
        yield from (Figure(f"50 rigs: {f.__name__} {name}", f(values), unit) for f in (min, max))
    gaps = np.sort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)[:, 1]
    yield Figure("Least gap between two who wait", gaps.min(), "m")

    bpy.context.scene.ivihumans_instances.variety = 4
    api.bake(method="INSTANCES")
    yield from _rhythms("50 instances", idlers.instanced_tracks(take, idlers.MINUTE), places)
    api.change(crowd, count=4)
    api.simulate(60)
    seconds = []
    for on in (False, False, True):  # the first warms up
        api.clear_bake()
        api.set_idle_life(crowd, idle_life=on)
        start = process_time()
        api.bake(method="RIGS")
        seconds.append(process_time() - start)
    yield Figure(
        "Baking rigs that wait, with idle life against without", seconds[2] / seconds[1], "x"
    )


def _hands(kind: str) -> Iterator[Figure]:
    for build, label in ((-1, "slight"), (1, "heavy")):
        gaps = {}
        for posture, poses in RESTS.items():
            sets.fresh_scene()
            room()
            top = table("Table", 0, -0.6) if posture == "sits" and chair("Chair", 0, 0) else None
            agent = api.add_agent("A", (0, 0, 0.46 * bool(top)), -np.pi / 2, senses=False)
            api.set_look(agent, kind=kind, build=build, carries="NONE")
            api.set_idle_life(agent, idle_poses=())
            for number, pose in enumerate(poses):
                api.add_gesture(agent, "POSE", 3 * number, 3, parameters={"pose": pose})
            api.simulate(3 * len(poses))
            api.bake()
            for number, pose in enumerate(poses):
                bpy.context.scene.frame_set(72 * number + 37)
                gaps[pose] = idlers.hand_gaps(api.baked_rig(agent), [top] * (pose == "ELBOWS"))
        for pose, own in gaps.items():
            yield Figure(
                f"Hands, {label} body, {pose}: furthest off", 100 * max(own, key=abs), "cm"
            )
