"""The aids' part in runs and bakes."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.cast.variety import natural_ages
from ....core.motion.aids.on_foot import Leaning, Pulling, Pushing
from ....core.motion.aids.wheelchair import Wheeling
from ....core.motion.performer import Animation
from ....core.problems import skipping
from ....core.random_streams import shares_of
from ....core.take import Take
from ....core.world.aids import USUAL, WAYS, Aid, AidKind, aided
from ....core.world.crowd_roles import Role
from ....core.world.scenario import Scenario
from ...base.keyframes.curves import Curve, unrendered
from ...base.objects import in_scene
from ...base.units import unit_scale
from ...pipeline.agents.aid_settings import aid_settings, own_object, shares_in
from ...pipeline.agents.look_settings import chosen_traits
from ...pipeline.agents.roster import FIRST_MEMBER, Cast, casts, head_of_mix, source_ids
from ...pipeline.cast.players import record_of
from ...pipeline.feature import Feature, PropRoutine
from ...pipeline.rigs.channels import Keyer
from ...pipeline.scenery.reading import SetReading
from .overlay import LAYERS
from .own_objects import Measured, measure

_CHILD = 1.45  # metres


class _Routine(PropRoutine):
    originals: tuple[Any, ...] = ()

    def props(self, keyer: Keyer, motion: Animation) -> dict[Any, list[Curve]]:
        """Its copies stand for the author's object."""
        return {obj: unrendered(float(keyer.frames[0])) for obj in self.originals}


_ROUTINES: dict[AidKind, Any] = {
    kind: type(source.__name__, (source, _Routine), {})
    for kind, source in zip(AidKind, (Pulling, Pushing, Pushing, Leaning, Wheeling), strict=True)
}


def _drawn(cast: Cast, shares: dict[AidKind, float]) -> Array:
    """(n,) each one's `AidKind`, or 0. Shares that exceed 1 are scaled."""
    if cast.points is None:
        return np.array(list(shares))
    kinds = np.zeros(len(cast.ids), np.int64)
    able = np.flatnonzero((cast.points.role != Role.SITS) & (cast.heights > _CHILD))
    each = len(able) / max(sum(shares.values()), 1)
    for kind in sorted(shares, key=lambda kind: kind != AidKind.CANE):
        order = shares_of(cast.ids[able], 40 + kind)
        if kind == AidKind.CANE:
            order -= natural_ages(cast.ids[able].tolist(), chosen_traits(cast.source))
        chosen = np.argsort(order, kind="stable")[: round(shares[kind] * each)]
        kinds[able[chosen]], able = kind, np.delete(able, chosen)
    return kinds


class Aids(Feature):
    order = 5
    overlays = LAYERS

    def __init__(self) -> None:
        self._measured: dict[tuple[Any, AidKind], Measured | None] = {}
        self._sources: dict[int, Any] = {}

    def _own(self, scene: Any, source: Any, kind: AidKind) -> Measured | None:
        if (source, kind) not in self._measured:
            obj, front = own_object(source, kind), aid_settings(source).front
            self._measured[source, kind] = obj and measure(obj, kind, front, unit_scale(scene))
        return self._measured[source, kind]

    def _aid(self, scene: Any, source: Any, kind: AidKind, optional: bool) -> Aid:
        settings, own = aid_settings(source), self._own(scene, source, kind)
        radius, length = (own.radius, own.length) if own else USUAL[kind][:2]
        side, step = int(settings.hand == "RIGHT"), round(settings.highest_step, 3)
        return Aid(kind, radius, length, side, step, optional)

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        scene, aids = context.scene, dict[int, Aid]()
        for cast in casts(scene) if any(map(shares_in, source_ids(scene))) else ():
            if shares := shares_in(source := head_of_mix(cast.source)):
                with skipping(source):
                    own = {k: self._aid(scene, source, k, cast.points is not None) for k in shares}
                    kinds = zip(cast.ids.tolist(), _drawn(cast, shares).tolist(), strict=True)
                    aids |= {id_: own[kind] for id_, kind in kinds if kind}
        if not aids:
            return scenario
        agents = (
            replace(each, aid=aid, speed=each.speed * USUAL[aid.kind][2])
            if (aid := aids.get(each.id))
            else each
            for each in scenario.agents
        )
        return replace(scenario, agents=tuple(agents))

    def routine(self, context: Any, take: Take, column: int) -> PropRoutine | None:
        rows, scene = take.records.get(WAYS), context.scene
        if rows is None or not len(rows := rows[rows["agent"] == column]):
            return None
        self._sources = self._sources or {id_: obj for obj, id_ in source_ids(scene).items()}
        source = head_of_mix(self._sources[take.ids[column] % FIRST_MEMBER])
        rows, kind = rows[np.argsort(rows["time"], kind="stable")], AidKind(rows["kind"][-1])
        own, side = self._own(scene, source, kind), int(aid_settings(source).hand == "RIGHT")
        routine = _ROUTINES[kind](kind, rows, side, own and own.chassis)
        if obj := own_object(source, kind):
            family = (obj, *obj.children_recursive)
            routine.originals = tuple(o for o in family if in_scene(scene, o) and not o.library)
        return routine

    def bake(self, context: Any, take: Take) -> list[str]:
        users = aided(take.records)
        if not (bare := [each for each in users if not record_of(context.scene, take.ids[each])]):
            return []
        others = f" and {len(bare) - 1} more" if len(bare) > 1 else ""
        return [
            f"Only a rig shows a suitcase, pram, trolley, cane or wheelchair: bake "
            f"'{take.names[bare[0]]}'{others} as rigs, or lower the crowd's shares."
        ]


FEATURE = Aids
