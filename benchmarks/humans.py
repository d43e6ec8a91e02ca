"""How long a person of each kind takes to build, how large they are, and a bake of a hundred."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import bpy
from ivihumans.ivihumans_addon.blender.base.packs import VARIABLE
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent
from ivihumans.ivihumans_addon.blender.pipeline.bake.baking import bake
from ivihumans.ivihumans_addon.blender.pipeline.human.building import build_look, look_of, set_look
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure, under
from .measuring import alone
from .motion import busy_hall

PEOPLE = 100


def run() -> Iterator[Figure]:
    has_packs, generated = (DATA / "makehuman").is_dir(), {}
    for realistic, light in [(r, each) for r in range(1 + has_packs) for each in (0, 1)]:
        first, each, faces, size, _ = alone(_build, realistic, light)
        name = f"{'Realistic' if realistic else 'Generated'} person, {'light' if light else 'full'}"
        yield under(f"{name}: build, mean of {PEOPLE} different people", each, "s", 0.5)
        if realistic:
            yield Figure(f"{name}: against a generated one", each / generated[light], "times")
            yield Figure(f"{name}: the first, which reads the packs", first, "s")
        generated.setdefault(light, each)
        yield Figure(f"{name}: faces", round(faces))
        yield Figure(f"{name}: uncompressed file", size, "MB")
    if has_packs:
        seconds, images, files, peak = alone(_bake_hundred)
        yield under(
            f"{PEOPLE} realistic people for 30 s: build, animate and bake", seconds, "s", 60
        )
        yield under("Peak memory of that process, with Blender and the simulation", peak, "GB", 3)
        yield Figure(
            "Their images for each file of the packs", images / files, "", "1", images == files
        )
        yield Figure("Their images", images)


def _build(realistic: int, light: int) -> tuple[float, ...]:
    """The mean includes the reading of the packs."""
    os.environ[VARIABLE] = str(DATA)
    scene: Any = fresh_scene()
    source = new_agent(scene, "Agent", (0, 0, 0), 0)
    set_look(
        source, kind="REALISTIC" if realistic else "GENERATED", detail="LIGHT" if light else "FULL"
    )
    times = [perf_counter()]
    for number in range(PEOPLE):
        build_look(f"Person {number}", look_of(source, number), scene.collection, 1.0)
        times.append(perf_counter())
    faces = sum(len(mesh.polygons) for mesh in bpy.data.meshes)
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/people.blend", compress=False)
        size = Path(folder, "people.blend").stat().st_size / 1e6
    return times[1] - times[0], (times[-1] - times[0]) / PEOPLE, faces / PEOPLE, size / PEOPLE


def _bake_hundred() -> tuple[float, ...]:
    os.environ[VARIABLE] = str(DATA)
    _, take = busy_hall(PEOPLE, 30)
    start = perf_counter()
    bake(bpy.context, take, method="RIGS")
    seconds, images = perf_counter() - start, bpy.data.images
    return seconds, len(images), len({image.filepath for image in images})
