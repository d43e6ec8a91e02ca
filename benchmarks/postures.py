"""Every way of kneeling, sitting and lying, on each kind of ground, by a generated body's skin."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from ivihumans.ivihumans_addon.core.motion.low.ways import WAYS
from lowered import BODIES, Lowered

from .figure import Figure

_SITES = {
    "KNEEL": ("flat", "slope"),
    "SIT_ON_GROUND": ("flat", "slope", "steps", "kerb"),
    "LIE_DOWN": ("flat", "slope", "bed", "sofa"),
}


def run() -> Iterator[Figure]:
    found: dict[str, list[tuple[float, ...]]] = {"Ground and steps": [], "Bed and sofa": []}
    bodies, number = cycle([*BODIES, "adult"]), 0
    for verb, sites in _SITES.items():
        for where, way in ((where, way) for where in sites for way in WAYS[verb]):
            done = Lowered(where, next(bodies), verb, way, number := number + 1)
            worst = done.depths.max(), done.off_balance.max(), done.eyes_off[done.middle]
            found["Bed and sofa" if done.site.target >= 0 else "Ground and steps"].append(worst)
    names = "skin inside the set", "centre of mass outside its support", "the run's eyes, at rest"
    for group, rows in found.items():
        for name, values in zip(names, 100 * np.array(rows).T, strict=True):
            yield Figure(f"{group}, {len(rows)} cases: {name}, median", np.median(values), "cm")
            yield Figure(f"{group}: {name}, worst", values.max(), "cm")
