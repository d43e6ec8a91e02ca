"""Which of the active take a run repeats: its locked agents, or all of it before a frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

import bpy

from ....core.behaviour.directing.repeated import past_of, step_time
from ....core.behaviour.gestures.steps import as_simulated
from ....core.perception.read_records import Recollection
from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.take.past import Past
from ....core.world.scenario import Scenario
from ...base.arguments import finite
from ...base.properties import settings_of
from ...base.units import timeline
from ..agents.roster import agent_objects, members
from .directing_settings import directing_settings
from .takes import required_take, stored_take


@dataclass(frozen=True, eq=False)
class Repeat:
    take: Take | None = None
    locked: frozenset[int] = frozenset()  # ids
    cut: float = -inf  # seconds before which nothing changes
    problems: tuple[str, ...] = ()
    stops: Mapping[int, float] = field(default_factory=dict)  # by id: when a lock ends early
    memories_hold: bool = False  # the set and the senses are as they were up to the cut

    def amended(self, scenario: Scenario) -> Scenario:
        """The pre-roll is before the cut, so it stays as well."""
        if self.take is None or self.cut == -inf:
            return scenario
        return replace(scenario, pre_roll=-Recollection(self.take.records).start)

    def past(self, scenario: Scenario, seconds: float) -> Past | None:
        if self.take is None:
            return None
        past = past_of(self.take, scenario, self.locked, self.cut, seconds, self.stops)
        return replace(past, memories_hold=self.memories_hold)


def locked_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in agent_objects(scene) if directing_settings(obj).locked]


def read_repeat(scene: bpy.types.Scene, from_frame: float | None, seconds: float) -> Repeat:
    sources = locked_objects(scene)
    if from_frame is None and not sources:
        return Repeat()
    try:
        take = stored_take(scene) if from_frame is None else required_take(scene)
    except AuthoringError as error:
        if from_frame is not None:
            raise
        raise AuthoringError(
            "The take that locked agents repeat cannot be read. Unlock them, or discard it."
        ) from error
    take = take and as_simulated(take)
    recorded = set(take.ids) if take else set()
    locked = [m for m in members(scene) if m.source in sources and m.agent.id in recorded]
    problems = tuple(
        f"Agent '{settings_of(obj).title}' is locked but was not in the take, so it was simulated."
        for obj in sources
        if all(member.source != obj for member in locked)
    )
    if take is None or (from_frame is None and not locked):
        return Repeat(problems=problems)
    now, then = timeline(scene), take.timeline
    for what, differs in (
        ("unit scale", now.unit_scale != then.unit_scale),
        (f"first frame, then {then.frame_start},", now.frame_start != then.frame_start),
    ):
        if differs:
            raise AuthoringError(
                f"The scene's {what} has changed since the take, so none of it can be repeated. "
                "Change it back, or simulate from the start with nobody locked."
            )
    cut = -inf if from_frame is None else _cut(scene, take, from_frame, seconds)
    return Repeat(take, frozenset(member.agent.id for member in locked), cut, problems)


def _cut(scene: bpy.types.Scene, take: Take, frame: float, seconds: float) -> float:
    clock = timeline(scene)
    time = clock.time(float(finite(frame, (), "The frame to simulate from")))
    if not 0 <= time <= take.seconds + 1e-6:
        raise AuthoringError(
            f"The take runs from frame {clock.frame_start} to {clock.frame(take.seconds):.0f}. "
            f"Choose one of those to simulate from, not {frame:g}."
        )
    if step_time(time) >= step_time(seconds):
        raise AuthoringError(f"Nothing comes after frame {frame:g}. Make the scene longer.")
    return step_time(time)
