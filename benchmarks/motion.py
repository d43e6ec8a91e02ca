"""Feet, joints, hands and keys, measured on baked armatures, and the cost of baking."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import bpy
import footfalls
import numpy as np
import paces
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.keyframes.curves import (
    Curve,
    assign_action,
    new_action,
    write_curves,
)
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.keys import Keys
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique
from ivihumans.ivihumans_addon.core.motion.skeleton import LIMITS, skeleton_of
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure, under
from .measuring import alone, best_time

MAKEHUMAN = DATA / "characters" / "makehuman_mixamo.fbx"


def run() -> Iterator[Figure]:
    yield from _course("Built-in human", None)
    if MAKEHUMAN.exists():
        yield from _course("MakeHuman", MAKEHUMAN)
    yield from _simulated_feet()
    yield from _reach()
    yield from _batches()
    yield from _writing()
    yield from _hundred()


def _feet(who: str, results: list[footfalls.Footfalls]) -> Iterator[Figure]:
    slides = 100 * np.concatenate([feet.slides for feet in results])
    yield under(f"{who}: mean slide of a planted foot, {len(slides)} steps", slides.mean(), "cm", 1)
    yield under(f"{who}: worst slide", slides.max(), "cm", 2)
    off = 100 * max(max(feet.sinking, feet.hovering) for feet in results)
    yield under(f"{who}: furthest that a sole sinks or hovers", off, "cm", 2)


def _course(who: str, path: Path | None) -> Iterator[Figure]:
    fresh_scene()
    rig = footfalls.import_character(path) if path else None
    agents, results = footfalls.walk_the_course(list(paces.PACES), rig)
    yield from _feet(f"{who}, {len(results)} paces", list(results.values()))
    shares = [footfalls.kept_share(api.baked_rig(a), paces.PACE_SECONDS * 24) for a in agents]
    yield under(f"{who}: keys kept of moving channels, worst pace", 100 * max(shares), "%", 50)
    if path:
        return
    walk = results["1.34 m/s"]
    for name, value, unit, human in (
        ("Cadence", walk.cadence, "steps/s", 1.85),
        ("Step length", walk.step_length, "m", 0.72),
    ):
        met = abs(value / human - 1) < 0.1
        yield Figure(f"{name} at 1.34 m/s and 1.75 m", value, unit, f"{human} ± 10%", met)
    past = 0.0
    for pace, agent in zip(results, agents, strict=True):
        if pace in ("4.0 m/s", "turn on the spot", "downstairs fast"):
            angles = footfalls.joint_angles(agent, 3)[:, 1:]
            over = np.maximum(angles - LIMITS[1:, :, 1], LIMITS[1:, :, 0] - angles)
            past = max(past, over[:, LIMITS[1:, :, 1] > LIMITS[1:, :, 0]].max())
    yield Figure("Furthest that a joint passes a limit", np.degrees(past), "°", "0", past <= 0)


def busy_hall(count: int, seconds: float) -> tuple[list[Any], Any]:
    """People who cross a hall again and again, avoiding and glancing at each other."""
    fresh_scene()
    radius = 1.6 * count**0.5
    api.set_walkable(sets.floor(4 * radius, 4 * radius))
    ring = [
        (radius * np.cos(a), radius * np.sin(a), 0) for a in np.arange(count) / count * 2 * np.pi
    ]
    for number, place in enumerate(ring):
        api.add_key_location(f"Place {number}", place)
    agents = [
        api.add_agent(
            f"Agent {n}",
            place,
            heading=n / count * 2 * np.pi + np.pi,
            route=[f"Place {(n + k * (count // 3 + 1)) % count}" for k in (1, 2, 4)],
            loop=True,
        )
        for n, place in enumerate(ring)
    ]
    return agents, api.simulate(seconds, seed=1)


def _simulated_feet() -> Iterator[Figure]:
    agents, take = busy_hall(12, 12)
    api.bake(take)
    results = footfalls.measure_feet(agents, [paces.level] * len(agents), take.seconds)
    yield from _feet("12 simulated people", results)


def _reach() -> Iterator[Figure]:
    yield from _reach_of("Built-in human", None)
    if MAKEHUMAN.exists():
        yield from _reach_of("MakeHuman", MAKEHUMAN)


def _reach_of(name: str, file: Path | None) -> Iterator[Figure]:
    scene, random = fresh_scene(), np.random.default_rng(0)
    agents = footfalls.add_agents(20, file and footfalls.import_character(file))
    angles, far = random.uniform(-np.pi, np.pi, 20), random.uniform(0.35, 1.4, 20)
    heights = np.linspace(0.03, 1.9, 20)
    goals = np.column_stack([far * np.cos(angles), far * np.sin(angles), heights])
    sides = ["left", "right"] * 10
    for agent, goal, side in zip(agents, goals, sides, strict=True):
        api.add_cue(agent, "REACH", 2.5, target=goal, hand=side)
    baking.bake(bpy.context, footfalls.take_for(agents, [paces.walk(5)] * 20))
    scene.frame_set(85, subframe=0.3)
    palms = [footfalls.palm_of(agent, side) for agent, side in zip(agents, sides, strict=True)]
    worst = 100 * np.linalg.norm(palms - goals, axis=1).max()
    yield under(f"{name}: palm from its goal, worst of 20 from floor to shelf", worst, "cm", 2)


def _batches() -> Iterator[Figure]:
    for count, seconds in ((100, 1), (30, 30)):
        tracks = paces.together(*(paces.walk(seconds, 1 + n / count, 0.2) for n in range(count)))
        cast = {n: Performer(n, Physique(skeleton_of(1.6 + n / 400))) for n in range(count)}
        pose = partial(animate, tracks, count=48 * seconds, rate=48)
        singly = sum(best_time(partial(pose, {n: each}), 2) for n, each in cast.items())
        name = f"Posing {count} agents for {seconds} s at once, against one by one"
        yield Figure(name, singly / best_time(partial(pose, cast), 2), "times")


def _writing() -> Iterator[Figure]:
    """The same keys both ways: the rotations of 20 bones on each of 720 frames."""
    fresh_scene()
    (agent,) = footfalls.add_agents()
    baking.bake(bpy.context, footfalls.take_for([agent], [paces.walk(1)]))
    rig = api.baked_rig(agent)
    bones, frames = rig.pose.bones[:20], np.arange(1, 721, dtype=np.float32)
    values = np.random.default_rng(0).random((len(bones), 4, len(frames)), np.float32)
    curves = [
        Curve(
            bone.path_from_id("rotation_quaternion"), index, bone.name, Keys(frames, row, 0 * row)
        )
        for bone, rows in zip(bones, values, strict=True)
        for index, row in enumerate(rows)
    ]

    def in_bulk() -> None:
        action = new_action("Bulk", rig)
        assign_action(rig.animation_data, action)
        write_curves(action, curves)

    def one_by_one() -> None:
        rig.animation_data.action = None
        for bone, rows in zip(bones, values, strict=True):
            for frame, rotation in zip(frames.tolist(), rows.T.tolist(), strict=True):
                bone.rotation_quaternion = rotation
                bone.keyframe_insert("rotation_quaternion", frame=frame, group=bone.name)

    fast, slow = best_time(in_bulk, 5), best_time(one_by_one, 2)
    yield Figure("Keys written by the bake", values.size / fast, "keys/s")
    yield Figure("Against keyframe_insert", slow / fast, "times", "100", slow / fast >= 100)


def _bake_hundred() -> tuple[float, ...]:
    _, take = busy_hall(100, 30)
    start = perf_counter()
    keys = baking.bake(bpy.context, take).keys
    seconds = perf_counter() - start
    return seconds, keys


def _hundred() -> Iterator[Figure]:
    seconds, keys, peak = alone(_bake_hundred)
    yield under(f"100 agents for 30 s: build, animate and bake {keys:,.0f} keys", seconds, "s", 30)
    yield under("Peak memory of that process, with Blender and the simulation", peak, "GB", 1.5)
