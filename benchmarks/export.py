"""How long an export takes, and the memory that its second Blender needs."""

import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from footfalls import add_agents, take_for
from ivihumans import api
from paces import walk
from sets import fresh_scene

from .figure import Figure

PEOPLE, SECONDS = 20, 30


def run() -> Iterator[Figure]:
    fresh_scene()
    walks = [walk(SECONDS, 1.3, 0.1, at=(0, 2 * n)) for n in range(PEOPLE)]
    api.bake(take_for(add_agents(PEOPLE), walks))
    with tempfile.TemporaryDirectory() as folder:
        for ending in (".usdc", ".fbx", ".glb"):
            name, start = f"{PEOPLE} people for {SECONDS} s as {ending}", perf_counter()
            path = api.export(Path(folder, f"people{ending}"))
            yield Figure(f"{name}: time", perf_counter() - start, "s")
            yield Figure(f"{name}: file", path.stat().st_size / 1e6, "MB")
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
            yield Figure(f"{name}: peak memory so far", peak, "GB")
