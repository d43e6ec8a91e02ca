"""How often a guide hides what it shows, and how long planning a tour again takes."""

from collections.abc import Iterator
from time import process_time

import networkx
import numpy as np
import telling
import tours
from ivihumans import api
from ivihumans.ivihumans_addon.core.story.activation import Planning
from ivihumans.ivihumans_addon.core.story.candidates import Shown, Stop
from ivihumans.ivihumans_addon.core.story.planner import Planner
from ivihumans.ivihumans_addon.core.story.setting import Setting, Target
from ivihumans.ivihumans_addon.core.story.viewing import Viewpoint
from sets import fresh_scene

from .figure import Figure
from .measuring import best_time

LAYOUTS = 12
FRAME = 1000 / 24  # milliseconds


def run() -> Iterator[Figure]:
    yield from _replanning()
    yield from _blocking()


def _replanning() -> Iterator[Figure]:
    """Ten exhibits, each in another room of a museum of twelve, visited in a shuffled order."""
    random = np.random.default_rng(0)
    rooms = random.permutation([(x, y) for x in (-15, -5, 5, 15) for y in (-10, 0, 10)])[:10]
    spots = rooms + random.uniform(-2, 2, rooms.shape)
    built = telling.hall(40, 30, **{f"Exhibit {n}": spot for n, spot in enumerate(spots)})
    for x, y in ((x, y) for x in range(-20, 21, 10) for y in range(-15, 16, 10)):
        built.wall((x - 0.1, y - 4.2), (x + 0.1, y + 4.2))
        built.wall((x - 4.2, y - 0.1), (x + 4.2, y + 0.1))
    situation = telling.staged(built, "", agents={"Ada": (-12, -12)}).situation
    names = situation.names
    targets = {name: Target(np.zeros(3), pieces=(n,)) for n, name in enumerate(names)}
    planner = Planner(Setting(situation, targets), Planning())
    stops = [Stop(0, shown=(Shown(f"Exhibit {n}", bool(n % 2)),)) for n in range(10)]
    here, camera = situation.bodies.position[0], Viewpoint(np.array([-14.0, -13, 1.6]))
    planned = planner.plan(here, stops, lambda stop: camera)
    assert [len(each.candidates.points) for each in planned] == [20] * 10
    network, title = planner.surveyor.walks.network, "Planning 10 key locations x 20 candidates"
    yield Figure(f"{title}: nodes of the network", len(network))
    for viewer, watching in (("a camera", camera), ("a viewer who comes along", None)):
        times = []
        for _ in range(15):
            order, start = [stops[n] for n in random.permutation(10)], process_time()
            planner.plan(here, order, lambda stop, watching=watching: watching)
            times.append(1000 * (process_time() - start))
        median = float(np.median(times))
        name = f"{title}, for {viewer}, median of 15 orders"
        yield Figure(name, median, "ms", "one frame at 24 fps", median < FRAME)
    sources = list(network)[:: len(network) // 20][:20]
    searches = best_time(
        lambda: [networkx.shortest_path_length(network, s, None, "weight") for s in sources]
    )
    yield Figure(
        f"{title}: networkx's Dijkstra from 180 candidates, over our whole plan",
        9000 * searches / median,
        "x",
    )


def _blocking() -> Iterator[Figure]:
    for enabled in (True, False):
        blocked: dict[str, list[bool]] = {viewer: [] for viewer in tours.VIEWERS}
        for seed in range(LAYOUTS):
            fresh_scene()
            viewer = tours.VIEWERS[seed % len(tours.VIEWERS)]
            tours.seeded_tour(seed, viewer)
            api.set_planning(enabled=enabled)
            take = api.simulate_story()
            api.bake(take)
            blocked[viewer] += tours.blocked_frames(take, every=4)
        name = f"Referring frames blocked by the guide, planning {'on' if enabled else 'off'}"
        frames = np.concatenate(list(blocked.values()))
        share = 100 * float(frames.mean())
        target = ("under 2%", share < 2) if enabled else ()
        yield Figure(f"{name}, {len(frames)} frames of {LAYOUTS} layouts", share, "%", *target)
        for viewer, each in blocked.items():
            yield Figure(f"{name}: {viewer}", 100 * float(np.mean(each)), "%")
