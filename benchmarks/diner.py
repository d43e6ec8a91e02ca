"""Fifty seeds of ten simulated minutes in the diner, audited for what must never happen."""

import multiprocessing
import sys
from collections import Counter
from collections.abc import Iterator

from .figure import Figure

SEEDS, SECONDS = 50, 600


def _audited(seed: int) -> Counter[str]:
    import ivihumans
    from diner_audit import audit, footprints
    from ivihumans.ivihumans_addon import demos
    from sets import fresh_scene

    fresh_scene()
    demos.build("diner")
    take = ivihumans.api.simulate(SECONDS, seed)
    faults = audit(take, footprints())
    found = [fault for each in faults.values() for fault in each]
    print(f"Seed {seed}:", "; ".join(found) or "nothing wrong", file=sys.stderr)
    counts = Counter({kind: len(found) for kind, found in faults.items()})
    counts["meals eaten"] = sum(event.kind == "ate" for event in take.events)
    return counts


def run() -> Iterator[Figure]:
    totals = Counter[str]()
    with multiprocessing.get_context("spawn").Pool() as pool:
        for counts in pool.imap_unordered(_audited, range(SEEDS)):
            totals.update(counts)
    yield Figure("Meals eaten", totals.pop("meals eaten"))
    for kind, count in totals.items():
        yield Figure(kind.capitalize(), count, target="0", met=count == 0)
