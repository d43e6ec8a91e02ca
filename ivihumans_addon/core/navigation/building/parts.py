"""Tell the surface's connected ground from its stray islands."""

import numpy as np

from ...arrays import Array
from ...world.scenario import Scenario
from ..queries import locate
from ..surface import RIDE, Standing, Surface

# Square metres, of what is left once the agent's radius is taken off the edges.
_SLIVER = 1.0
_TABLE = 4.0
_PLATFORM = 25.0
# A deck that stairs lead up to is at most half of its part, with the floor beneath it.
_ROOF = 0.55


def judge_parts(surface: Surface, counts: Array, scenario: Scenario, movers: list[Array]) -> None:
    """Fill in `surface.standing`. `movers` has the (8, 3) corners of each piece that has moved."""
    if not len(surface.regions):
        return
    area = np.bincount(surface.part, surface.areas)
    marked, chosen, raised, roof, lidded, hollow = (
        np.bincount(surface.part, column) * surface.cell**2 / area for column in counts.T
    )
    largest = np.arange(len(area)) == np.argmax(area * np.where(roof < _ROOF, 1, 1e-6))
    # The inside of a building with no way in, unless that is the set itself.
    facade = (lidded > 0.98) & (marked < 0.5) & ~largest
    enclosed, perched = (hollow > 0.9) | facade, raised > 0.8
    furniture = perched & (area < _TABLE)
    kept = ~enclosed & (roof < _ROOF) & (area >= np.where(perched, _PLATFORM, _SLIVER))
    kept |= ~enclosed & ((marked > 0.5) | ((chosen > 0.2) & ~furniture))

    def parts_under(points: list[Array]) -> Array:
        spots = np.array(points).reshape(-1, 3)
        # Whoever a crate is set down on did not mean to be inside it.
        for corners in movers:
            low, high = corners.min(axis=0)[:2], corners.max(axis=0)[:2]
            under = ((low < spots[:, :2]) & (spots[:, :2] < high)).all(axis=1)
            spots = spots[~under | (spots[:, 2] > corners[:, 2].max() - 0.4)]
        regions, _ = locate(surface, spots, surface.radius, 0.4, 0)
        return surface.part[regions[regions >= 0]]

    # Whatever the author stood someone on is meant. A key location on a table means the table.
    kept[parts_under([agent.position for agent in scenario.agents])] = True
    visited = parts_under([place.position for place in scenario.key_locations])
    kept[visited[~furniture[visited] & (area[visited] >= _TABLE)]] = True
    kept[surface.part[surface.portals["a"][surface.portals["kind"] == RIDE]]] = True
    if not kept.any():
        kept = largest
    standing = np.where(kept, Standing.KEPT, np.where(enclosed, Standing.ENCLOSED, Standing.STRAY))
    surface.standing[:] = standing[surface.part]
