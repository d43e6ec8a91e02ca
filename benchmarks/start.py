"""What a user waits for: enabling the add-on, the first compile, and each later start."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median

from .figure import Figure

# Each is a Blender of its own, which has loaded nothing of ours.
_PROGRAM = """
import json, sys
from pathlib import Path
from time import perf_counter
import bpy

# numba would load it, but only the tests have it.
sys.modules["scipy"] = None
times, start = {}, perf_counter()
import ivihumans
ivihumans.register()
times["enabling"] = perf_counter() - start
start = perf_counter()
bpy.ops.preferences.addon_enable(module="rigify")
times["rigify"] = perf_counter() - start
bpy.ops.preferences.addon_disable(module="rigify")

from ivihumans import api
from ivihumans.ivihumans_addon.core.kernels import cache_in
cache_in(Path(sys.argv[1]))
if sys.argv[2] == "compile":
    start = perf_counter()
    api.compile_kernels()
    times["compile"] = perf_counter() - start
else:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=12)
    api.set_walkable(bpy.context.object)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.5))
    api.tag(bpy.context.object, smell="coffee")
    api.add_key_location("Door", (5, 0, 0))
    for row in range(5):
        api.add_agent(f"Agent {row}", (-5, row - 2, 0), route=["Door"])
    for name in ("first run", "second run"):
        start = perf_counter()
        api.simulate(seconds=1)
        times[name] = perf_counter() - start
print("times", json.dumps(times), flush=True)
"""


def _times(cache: str, task: str) -> dict[str, float]:
    command = [sys.executable, "-c", _PROGRAM, cache, task]
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    printed = subprocess.run(command, env=cached, capture_output=True, text=True, check=True).stdout
    return json.loads(printed.rpartition("times ")[2].splitlines()[0])


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        seconds = _times(cache, "compile")["compile"]
        yield Figure("The first compile", seconds, "s", "under 60", seconds < 60)
        runs = [_times(cache, "simulate") for _ in range(5)]
    middle = {name: median(each[name] for each in runs) for name in runs[0]}
    first, enabling = middle["first run"], middle["enabling"]
    yield Figure("A later start: the first second simulated", first, "s", "under 2", first < 2)
    yield Figure("The same run again", middle["second run"], "s")
    yield Figure("Enabling the add-on", enabling, "s", "under 1", enabling < 1)
    yield Figure("Enabling it, against enabling Rigify", enabling / middle["rigify"], "times")
