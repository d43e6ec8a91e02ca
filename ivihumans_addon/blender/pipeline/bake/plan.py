"""`BakePlan`: who a bake gives rigs and who instances, and at which frames. It changes nothing."""

import math
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from ....core.actions.action import Action
from ....core.actions.registry import verb_named
from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import one_of
from ...base.units import require_unit_scale, take_timeline
from ...base.versions import claim
from ..cast.cues import describe
from ..instances.settings import edits_of
from ..instances.ways import fitted_ways
from ..rigs.channels import Keyer
from ..rigs.settings import METHODS, bake_settings
from ..runs.late_gestures import fitted_take
from .choosing import choose, divide

_SAMPLE_RATE = 47  # a second, at least: a run's knees need it
_MOST_MISSES = 20  # that are told of, as a crowd may have thousands


def require_bakeable(context: Any, take: Take) -> None:
    claim(context.scene)
    if context.mode == "EDIT_ARMATURE":
        raise AuthoringError("An armature is in Edit Mode. Leave it, then bake.")
    require_unit_scale(context.scene, take)


class BakePlan:
    def __init__(
        self,
        context: Any,
        take: Take,
        agents: Iterable[Any] | None = None,
        method: str | None = None,
        ids: Collection[int] | None = None,
    ) -> None:
        """With `ids`, only those agents get rigs anew, and the crowd bakes stay as they are."""
        self.context, self.scene, self.take = context, context.scene, take
        require_bakeable(context, take)
        self.timeline = now = take_timeline(self.scene, take)
        self.frame_count = max(1, round(take.seconds * now.fps))
        per_frame = math.ceil(_SAMPLE_RATE / now.fps)
        frames = self.timeline.frame_start + np.arange(self.frame_count * per_frame + 1) / per_frame
        tolerance = bake_settings(self.scene).tolerance
        self.keyer = Keyer(frames, per_frame, tolerance, take.tracks.origin, now.unit_scale)
        self._fitted = fitted_take(context, take)
        take = self._fitted.shown
        self.notes = [self._missed(*miss) for miss in self._fitted.misses][:_MOST_MISSES]
        method = one_of(method or bake_settings(self.scene).method, METHODS, "A bake's method")
        self.whole, self.amending = agents is None and ids is None, ids is not None
        self.edits = edits_of(self.scene)
        self.everyone, self.chosen, handlers = choose(self.scene, take, agents, ids, self.notes)
        self.rigged, self.instanced = divide(
            context, take, self.timeline, self.chosen, handlers, "RIGS" if ids else method
        )
        self._recorded, (self.take, bent, faults) = take, fitted_ways(context, take, self.edits)
        self.notes += faults.values()
        self._promoted = {c: m for c, m in self.instanced.items() if m.agent.id in bent}
        self.rigged |= self._promoted
        for id_ in (member.agent.id for member in self._promoted.values()):
            self.edits[id_] = self.edits[id_]._replace(promoted=True)

    def _missed(self, action: Action, why: str) -> str:
        who, verb = self.take.names[action.agent], verb_named(action.verb)
        return describe(who, verb, action.at or 0.0, self.timeline, why)
