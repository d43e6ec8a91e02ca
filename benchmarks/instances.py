"""The crowd bake: memory, file size, frame changes, feet, and the switch to lighter bodies."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, process_time
from unittest import mock

import bpy
import instancing
import numpy as np
import paces
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.packs import VARIABLE
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure, under
from .measuring import alone, best_time

MANY, SECONDS, SOME, RENDERED = 10_000, 30, 500, 5000
_BAKED = 20  # of the rigs that instances are compared with


def _frame_change() -> float:
    """Seconds."""
    scene = bpy.context.scene
    return best_time(lambda: [scene.frame_set(frame) for frame in (4, 8, 12)], 2) / 3


def _counterflow(count: int) -> None:
    """Two square crowds that walk through each other, towards a camera at head height."""
    side = int(np.ceil(np.sqrt(count / 2)))
    api.set_walkable(sets.floor(3.2 * side + 60, 1.4 * side + 10))
    grid = np.stack(np.divmod(np.arange(count // 2), side), axis=1) * 1.3 - (0, 0.65 * side)
    grid += np.random.default_rng(0).uniform(-0.3, 0.3, grid.shape)
    for name, way in (("East", 1), ("West", -1)):
        api.add_key_location(name, (way * (1.5 * side + 20), 0, 0), radius=8)
        places = np.column_stack([-way * (grid[:, 0] + 2), grid[:, 1], 0 * grid[:, 0]])
        api.add_crowd(f"Going {name}", places, route=[name], senses=False)
    eye = (-4, -0.65 * side - 3, 2.5)
    instancing.add_camera(eye, (1.45, 0, 0), size=(1920, 1080), lens=35)


def _bake_many() -> tuple[float, ...]:
    fresh_scene()
    _counterflow(MANY)
    take = api.simulate(SECONDS)
    start = perf_counter()
    baked = baking.bake(bpy.context, take)
    seconds = perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "many.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
        size = path.stat().st_size
    return seconds, size / 1e6, _frame_change(), len(baked.rigs)


def _many() -> Iterator[Figure]:
    seconds, size, change, rigs, peak = alone(_bake_many)
    name = f"{MANY:,} agents for {SECONDS} s"
    yield Figure(f"{name}: Auto bake, with {rigs:.0f} rigs", seconds, "s")
    yield under(f"{name}: peak memory of simulating, baking and saving", peak, "GB", 2)
    yield under(f"{name}: uncompressed .blend, with the take", size, "MB", 200)
    yield Figure(f"{name}: frame change", 1000 * change, "ms")


def _copied_rigs() -> None:
    """Baking them all would take a minute. Copies share meshes, which can only flatter them."""
    scene = fresh_scene()
    _counterflow(_BAKED)
    rigs = baking.bake(bpy.context, api.simulate(0.5), method="RIGS").rigs.values()
    for rig, parts in [(rig, rig.children) for rig in rigs] * (SOME // _BAKED - 1):
        double = rig.copy()
        scene.collection.objects.link(double)
        for part in (part.copy() for part in parts):
            part.parent = part.modifiers["Armature"].object = double
            scene.collection.objects.link(part)
    bpy.context.view_layer.update()


def _against_armatures() -> Iterator[Figure]:
    settings = fresh_scene().ivihumans_instances
    _counterflow(SOME)
    take = api.simulate(0.5)
    baking.bake(bpy.context, take, method="INSTANCES")
    quick = _frame_change()
    settings.most_full_in_viewport = settings.most_full
    full = sum(level == instancing.FULL for level, _ in instancing.shown(1).values())
    fine = _frame_change()
    _copied_rigs()
    slow = _frame_change()
    name = f"Frame change, {SOME} agents"
    yield Figure(f"{name}: armatures", 1000 * slow, "ms")
    yield Figure(f"{name}: instances", 1000 * quick, "ms")
    yield Figure(
        f"{name}: instances against armatures", slow / quick, "times", "10", slow > 10 * quick
    )
    yield Figure(f"{name}: the same with a render's {full} full meshes", slow / fine, "times")


def _slides(name: str, last_frame: int) -> Iterator[Figure]:
    instancing.add_camera((0, -60, 1))
    instancing.show_all(instancing.FULL, 0)
    slides = 100 * np.concatenate([each for each, _ in instancing.slides(range(1, last_frame))])
    yield Figure(f"Slide of an instance's planted foot, {name}: mean", slides.mean(), "cm")
    yield Figure(f"Slide of an instance's planted foot, {name}: worst", slides.max(), "cm")


def _feet() -> Iterator[Figure]:
    fresh_scene()
    speeds = (0.45, 0.8, 1.15, 1.34, 1.6, 3.0)
    api.set_look(instancing.add_crowd(len(speeds)), detail="LIGHT")
    instancing.bake_instances([paces.walk(4, speed) for speed in speeds], variety=2)
    yield from _slides("straight ahead at 0.45 to 3 m/s", 96)

    fresh_scene().ivihumans_instances.variety = 2
    api.set_walkable(sets.floor(16, 16))
    for number, place in enumerate(4 * np.exp(2j * np.pi * np.arange(8) / 8)):
        goal = api.add_key_location(f"Goal {number}", (-place.real, -place.imag, 0))
        start, heading = (place.real, place.imag, 0), float(np.angle(-place))
        agent = api.add_agent(f"Agent {number}", start, heading, route=[goal], senses=False)
        api.set_look(agent, detail="LIGHT")
    api.bake(api.simulate(9), method="INSTANCES")
    yield from _slides("8 simulated people who cross a circle and stop", 216)


def _switches(realistic: bool = False) -> Iterator[Figure]:
    fresh_scene()
    for levels, (shift, colour, step) in instancing.switches(6, realistic).items():
        name = "Switch from {} to {}".format(*levels) + ", realistic" * realistic
        yield Figure(f"{name}: mean shift of the outline", shift, "px")
        yield Figure(f"{name}: change of colour, in frames of walking", colour / step)


def _render_many(realistic: int) -> tuple[float, ...]:
    """From inside the crowd, so that as many as may have the heavier meshes."""
    os.environ[VARIABLE] = str(DATA if realistic else os.devnull)
    scene = fresh_scene()
    _counterflow(RENDERED)
    scene.camera.location = (-30, -20, 2.5)
    take = api.simulate(2)
    start = process_time()
    baking.bake(bpy.context, take, method="INSTANCES")
    seconds = process_time() - start
    instancing.use_cycles(1)
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=(path := f"{folder}/many.blend"), compress=False)
        size = Path(path).stat().st_size
    assert instancing.rendered(24)[..., 3].any()
    return seconds, size / 1e6


def _realistic() -> Iterator[Figure]:
    (*plain, plain_peak), (seconds, size, peak) = alone(_render_many, 0), alone(_render_many, 1)
    name = f"{RENDERED:,} realistic instances"
    yield under(f"{name}: peak memory of baking, and Cycles at 1920 x 1080", peak, "GB", 4)
    yield Figure(f"{name}: that against generated ones", peak / plain_peak, "times")
    yield Figure(f"{name}: bake, in processor time", seconds, "s")
    yield Figure(f"{name}: that against generated ones", seconds / plain[0], "times")
    yield Figure(f"{name}: uncompressed .blend", size, "MB")
    with mock.patch.dict(os.environ, {VARIABLE: str(DATA)}):
        yield from _switches(realistic=True)


def run() -> Iterator[Figure]:
    yield from _many()
    yield from _against_armatures()
    yield from _feet()
    yield from _switches()
    if (DATA / "makehuman").is_dir():
        yield from _realistic()
