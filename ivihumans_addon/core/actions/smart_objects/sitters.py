"""Who starts seated, and the ground beside their seats."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance
from ...navigation.locating import on_ground
from ...navigation.surface import Surface
from ...perception.caster import Caster, solid_distance
from ...world.scenario import Agent
from ...world.smart import Slot, SmartObject
from .legroom import Fit

_ON_SEAT = 0.3  # metres from a seat's slot within which an agent starts seated
_ROUND = np.concatenate(
    [np.zeros((1, 3)), *(radius * ahead(np.arange(12) * np.pi / 6) for radius in (0.5, 1, 1.6))]
)


def seat_slots(objects: Mapping[int, SmartObject]) -> list[tuple[int, int, Slot]]:
    """Each seat's thing, its number there, and its slot."""
    sits = ((thing, smart.offers("SIT")) for thing, smart in objects.items())
    return [(thing, *slot) for thing, sit in sits if sit for slot in enumerate(sit.slots)]


def sitters(agents: Sequence[Agent], seats: Sequence[Slot]) -> dict[int, int]:
    """For each agent that starts on a seat, which seat. Both are indices."""
    starts, found = np.array([agent.position for agent in agents] if seats else ()), {}
    for number, slot in enumerate(seats if agents else ()):
        gaps = level_distance(starts, slot.position)
        gaps[np.abs(starts[:, 2] - slot.position[2]) > 1.0] = np.inf
        if gaps[row := int(np.argmin(gaps))] < _ON_SEAT:
            found[row] = number
    return found


def ground_beside(surface: Surface, caster: Caster, fit: Fit) -> Array:
    """The nearest on the seat's own floor and its own side of any wall; or else the seat."""
    feet = np.append((fit.hips + 0.2 * ahead(fit.heading))[:2], fit.floor)
    regions, spots = on_ground(surface, feet + _ROUND, 0.5, 0.3)
    if not (regions >= 0).any():
        return on_ground(surface, fit.hips[None], 3.0, 1.1)[1][0]
    spots = spots[regions >= 0]
    eyes = np.tile(fit.hips + np.array([0, 0, 0.8]), (len(spots), 1))
    ways = (spots - fit.hips) * (1, 1, 0) + (1e-9, 0, 0)
    lengths = np.linalg.norm(ways, axis=1)
    hidden = solid_distance(caster.cast(eyes, ways / lengths[:, None], lengths)) < lengths - 1e-3
    costs = level_distance(spots, feet) + 5 * np.abs(spots[:, 2] - fit.floor) + 10 * hidden
    return spots[np.argmin(costs)]
