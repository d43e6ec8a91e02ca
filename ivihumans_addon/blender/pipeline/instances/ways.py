"""Fit the paths of moved crowd members to the ground and to everyone else."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ....core.behaviour.directing.shifting import shifted
from ....core.problems import AuthoringError
from ....core.take import Take
from ..ground.building import fixed_surface, has_ground
from .settings import Edit


class Ways(NamedTuple):
    take: Take  # a bent way is less its offset, which a bake adds as it does to any other
    bent: frozenset[int]  # the ids of those who cannot be moved as they are, and so need a rig
    faults: Mapping[int, str]  # by id, why there is no room for someone


def fitted_ways(context: Any, take: Take, edits: Mapping[int, Edit]) -> Ways:
    columns = {id_: column for column, id_ in enumerate(take.ids) if id_ in edits}
    hidden = [id_ for id_ in columns if edits[id_].hidden]
    moved = [
        id_ for id_ in edits if id_ in columns and id_ not in hidden and any(edits[id_].offset)
    ]
    if not moved or not has_ground(context.scene):
        return Ways(take, frozenset(), {})
    others, surface = np.zeros((len(take.ids), 3)), fixed_surface(context)
    others[[columns[id_] for id_ in (*moved, *hidden)]] = np.nan
    bent, faults = set(), {}
    for id_ in moved:  # each keeps clear of those before it
        column, offset = columns[id_], np.array(edits[id_].offset)
        try:
            if fitted := shifted(take, column, offset, surface, others):
                take = fitted
                take.tracks.root[:, column] -= offset
                bent.add(id_)
        except AuthoringError as error:
            faults[id_] = str(error)
        others[column] = offset
    return Ways(take, frozenset(bent), faults)
