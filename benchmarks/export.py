"""How long an export takes, and the memory that its second Blender needs."""

import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from footfalls import add_agents, take_for
from instancing import add_crowd, record
from ivihumans import api
from paces import walk
from sets import fresh_scene

from .figure import Figure

PEOPLE, SECONDS = 20, 30
MOST_PEOPLE, FRAMES = 500, 300


def run() -> Iterator[Figure]:
    fresh_scene()
    walks = [walk(SECONDS, 1.3, 0.1, at=(0, 2 * n)) for n in range(PEOPLE)]
    api.bake(take_for(add_agents(PEOPLE), walks))
    for ending in (".usdc", ".fbx", ".glb"):
        yield from _exported(f"{PEOPLE} people for {SECONDS} s as {ending}", ending)

    scene = fresh_scene()
    scene.frame_end, scene.ivihumans_instances.variety = FRAMES, 2
    api.set_look(add_crowd(MOST_PEOPLE), detail="LIGHT")
    walks = [walk(FRAMES / 24, 1.3, 0.1, at=(0, 2 * n)) for n in range(MOST_PEOPLE)]
    api.bake(record(walks), method="INSTANCES")
    yield from _exported(f"{MOST_PEOPLE} light instances for {FRAMES} frames", ".usdc")


def _exported(name: str, ending: str) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        path = api.export(Path(folder, f"people{ending}"))
        yield Figure(f"{name}: time", perf_counter() - start, "s")
        yield Figure(f"{name}: file", path.stat().st_size / 1e6, "MB")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    yield Figure(f"{name}: peak memory so far", peak, "GB")
