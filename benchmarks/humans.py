"""How long the built-in human takes to build, and how large it is."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import bpy
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent
from ivihumans.ivihumans_addon.blender.pipeline.human.building import build_look, look_of, set_look
from sets import fresh_scene

from .figure import Figure

PEOPLE = 100


def run() -> Iterator[Figure]:
    for detail in ("full", "light"):
        fresh_scene()
        scene: Any = bpy.context.scene
        source = new_agent(scene, "Agent", (0, 0, 0), 0)
        set_look(source, detail=detail)
        start = perf_counter()
        for number in range(PEOPLE):
            build_look(f"Person {number}", look_of(source, number), scene.collection, 1.0)
        each = 1000 * (perf_counter() - start) / PEOPLE
        name = f"Built-in human, {detail}"
        yield Figure(f"{name}: build, mean of {PEOPLE} different people", each, "ms")
        quads = sum(len(mesh.polygons) for mesh in bpy.data.meshes)
        yield Figure(f"{name}: quads", round(quads / PEOPLE))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "people.blend"
            bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
            yield Figure(f"{name}: uncompressed file", path.stat().st_size / 1e6 / PEOPLE, "MB")
