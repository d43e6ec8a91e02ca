"""Simulate From in a scene that has not changed: the run is brought to its exact state at a frame.

It is put back to a checkpoint, or to its start once the file has been reopened, and stepped to the
frame. After an edit, or if those steps do not give the take, agents repeat the take instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ....core.rewinding import Rewinder
from ....core.simulation import Simulation
from ....core.take import Take
from ....core.take.splicing import spliced
from ....core.world.clock import STEP
from ....core.world.scenario import Scenario
from ....core.world.scenery import Scenery
from ....core.world.stage import Inputs
from ...base.digests import Digester
from ...base.lifetimes import OPEN_FILE, Slot
from ..senses.casters import choose_caster
from .opening import Opening
from .repeating import Repeat
from .staleness import noted_sources
from .takes import active_entry, is_edited

_SENSED = ("the set", "the set's animation", "the senses")
_NEVER = 1e9  # seconds
_LONGEST_WAIT = 3.0  # seconds for which the window may stand still


@dataclass(frozen=True, eq=False)
class Makings:
    """What a run was made from, with the names and the order that a fingerprint leaves out."""

    parts: tuple[object, ...]
    objects: tuple[object, ...]

    @classmethod
    def of(cls, context: Any, opening: Opening) -> "Makings":
        reading, caster = opening.reading, choose_caster(context).caster
        objects = (reading.origins, reading.thing_uids, caster)
        return cls((opening.scenario, opening.directors), objects)

    def is_same(self, other: "Makings") -> bool:
        digest = Digester({})
        many = ((Scenario, "agents"), (Scenery, "pieces"), (Scenery, "things"))
        digest.rules |= dict.fromkeys(many, digest.each)
        return self.objects == other.objects and digest(self.parts) == digest(other.parts)


class _Kept(NamedTuple):
    take: str  # its digest
    makings: Makings
    rewinder: Rewinder


_last_run: "Slot[_Kept | None]" = OPEN_FILE.own(Slot(None))


def keep_checkpoints(scene: Any, makings: Makings, rewinder: Rewinder) -> None:
    """Of the run that made the active take, in place of any other's."""
    _last_run.value = _Kept(active_entry(scene).digest, makings, rewinder)


class Resumption(NamedTuple):
    step: int  # at the frame
    undirected: bool  # the take was run from its start, and nobody sent its directors anything
    rewinder: Rewinder | None = None  # of the restored run; with none it is run from its start
    inputs: Sequence[Inputs] = ()  # that lead from there to the frame


def resumption(
    context: Any, opening: Opening, repeat: Repeat, seconds: float, seed: int, live: bool
) -> Resumption | None:
    """How to reach the exact state, if it can be. The scene's fingerprint is the take's."""
    scene, take = context.scene, repeat.take
    if take is None or repeat.locked or take.seed != seed or is_edited(active_entry(scene)):
        return None
    then = noted_sources(scene) or {}
    if not then.get("step_seconds") or any(each.is_live() for each in opening.features):
        return None
    step = round(opening.scenario.pre_roll / STEP) + round(repeat.cut / STEP)
    most = _LONGEST_WAIT / then["step_seconds"] if live else inf
    kept, undirected = _last_run.value, bool(then.get("undirected"))
    if (
        kept
        and kept.take == active_entry(scene).digest
        and _repeats_no_more(kept.rewinder.simulation, repeat.cut)
        and kept.makings.is_same(Makings.of(context, opening))
        and (rewound := kept.rewinder.rewound(step, seconds))
    ):
        return Resumption(step, undirected, *rewound) if len(rewound[1]) <= most else None
    return Resumption(step, undirected) if undirected and step <= most else None


def set_since(scene: Any, repeat: Repeat, changed: set[str] | None) -> float:
    """The time from which the take of a new run has been sensed in the set as it is."""
    if repeat.take is None:
        return -_NEVER
    if changed is not None and changed.isdisjoint(_SENSED):
        return (noted_sources(scene) or {}).get("set_since", _NEVER)
    return _NEVER if repeat.locked else repeat.cut


def _repeats_no_more(simulation: Simulation, time: float) -> bool:
    past = simulation.past
    return past is None or (-inf < past.cut <= time and past.until.max() <= time)


def is_on_track(simulation: Simulation, take: Take) -> bool:
    """Whether everybody stands where the take has them. It is quick, to be asked at each step."""
    root = simulation.tracks().root
    row = len(root) - 1
    return row < 0 or np.array_equal(root[row], take.tracks.root[row])


def gives(simulation: Simulation, take: Take) -> bool:
    """Whether what it has recorded is the start of the take."""
    begun = simulation.take()
    begun = spliced(simulation.past, begun) if simulation.past else begun
    rows, end = len(begun.tracks.root), simulation.time - STEP / 2
    new, old = (
        [event for event in each.events if event.time < end and event.kind != "problem"]
        for each in (begun, take)
    )
    return new == old and all(
        np.array_equal(getattr(begun.tracks, name), getattr(take.tracks, name)[:rows])
        for name in ("root", "heading", "head", "posture")
    )
