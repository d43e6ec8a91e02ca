"""The slivers along slanting and curved walls, which no way through needs.

They are most of the regions, so a search is several times quicker for leaving them out.
"""

from ...arrays import Array, Record
from ...kernels import lean_kernel

_HAIR = 1e-6


@lean_kernel
def _touch(one: Record, two: Record) -> bool:
    """Whether two portals share a point."""
    if one["kind"] == two["kind"]:
        overlap = min(one["high"], two["high"]) - max(one["low"], two["low"])
        return abs(one["at"] - two["at"]) < _HAIR and overlap > -_HAIR
    within_one = one["low"] - _HAIR < two["at"] < one["high"] + _HAIR
    return within_one and two["low"] - _HAIR < one["at"] < two["high"] + _HAIR


@lean_kernel
def _is_ear(regions: Array, portals: Array, region: int, own: Array) -> bool:
    """Whether its neighbours, but for the fringe, form one chain that goes round it by itself."""
    box, count = regions[region], 0
    for index in range(len(portals)):
        portal = portals[index]
        if region not in (portal["a"], portal["b"]):
            continue
        other = regions[portal["a"] + portal["b"] - region]
        plain = other["cost"] == 1 and other["way_x"] == 0 and other["way_y"] == 0
        if count == len(own) or not plain or other["closed"] != box["closed"]:
            return False
        if not other["fringe"]:
            own[count] = index
            count += 1
    joints = 0
    for i in range(count):
        for j in range(i):
            one, two = portals[own[i]], portals[own[j]]
            if _touch(one, two):
                a, b = one["a"] + one["b"] - region, two["a"] + two["b"] - region
                for between in portals:
                    same = between["a"] + between["b"] == a + b and between["a"] in (a, b)
                    joints += int(same and _touch(between, one) and _touch(between, two))
    return count > 0 and joints == count - 1


@lean_kernel
def mark_fringe(regions: Array, portals: Array, candidates: Array, own: Array) -> None:
    """Peel candidate regions off, for as long as that opens or closes no way round anything."""
    peeled = True
    while peeled:
        peeled = False
        for turn in range(2 * len(candidates)):
            region = candidates[min(turn, 2 * len(candidates) - 1 - turn)]
            if not regions[region]["fringe"] and _is_ear(regions, portals, region, own):
                regions[region]["fringe"], peeled = 1, True
