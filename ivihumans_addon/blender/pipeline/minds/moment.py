"""Read the agents and their minds now: in the live run, or at a frame of the take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ....core.actions.recorded_bodies import RecordedBodies
from ....core.arrays import Array
from ....core.perception.read_records import MindState, Recollection
from ....core.problems import AuthoringError
from ....core.simulation import Simulation
from ....core.take import Take
from ....core.world.bodies import Bodies
from ....core.world.clock import STEP
from ....core.world.senses import Profile
from ...base.properties import settings_of
from ...base.properties.senses import sense_settings
from ...base.units import take_time
from ..agents.roster import FIRST_MEMBER
from ..runs.run import live_run
from ..runs.takes import stored_take

_LIVE_REFRESH = 6  # steps between two readings of a live run's records

_recollections: "WeakKeyDictionary[Take | Simulation, Recollection]" = WeakKeyDictionary()
_recorded: "WeakKeyDictionary[Take, RecordedBodies]" = WeakKeyDictionary()
_subjects: "WeakKeyDictionary[Simulation, Sequence[str]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Moment:
    """Metres and seconds."""

    time: float
    bodies: Bodies
    target: Array
    gaze: Array
    subjects: Sequence[str]
    profiles: Sequence[Profile]
    assigned: Array  # (a,) each agent's profile, or -1 with no senses
    recall: Callable[[], Recollection]

    @property
    def first_agent(self) -> int:
        return len(self.subjects) - len(self.target)

    def profile_of(self, agent: int) -> Profile | None:
        return self.profiles[self.assigned[agent]] if self.assigned[agent] >= 0 else None

    def mind_of(self, agent: int) -> MindState:
        return self.recall().mind_at(agent, self.time)

    def agent_of(self, obj: bpy.types.Object | None, member: int | None = None) -> int | None:
        """The row of an agent's object, or of a crowd's member, if it took part."""
        if obj is None or (settings := settings_of(obj)).kind not in ("AGENT", "CROWD"):
            return None
        number = (member or sense_settings(obj).member) if settings.kind == "CROWD" else 0
        original = bpy.data.objects.get(settings.agent.id_holder)
        # A duplicate has its original's id until the next run is kept.
        if original in (None, obj) or settings_of(original).agent.id != settings.agent.id:
            rows = np.flatnonzero(self.bodies.ids == settings.agent.id + number * FIRST_MEMBER)
            if len(rows):
                return int(rows[0])
        name = f"{settings.title}.{number:04}" if number else settings.title
        names = self.subjects[self.first_agent :]
        return names.index(name) if name in names else None


def recollection_of(take: Take) -> Recollection:
    if take not in _recollections:
        try:
            _recollections[take] = Recollection(take.records)
        except (KeyError, ValueError, TypeError) as error:
            raise AuthoringError("The take has no record of minds. Simulate again.") from error
    return _recollections[take]


def shown_take(scene: bpy.types.Scene) -> Take | None:
    """For drawing. The Simulate panel is what reports a take that cannot be read."""
    try:
        take = stored_take(scene)
        return take if take and recollection_of(take) else None
    except AuthoringError:
        return None


def current_moment(scene: bpy.types.Scene) -> Moment | None:
    if (run := live_run()) and run.scene_uid == scene.session_uid:
        return _live_moment(run.simulation)
    take = shown_take(scene)
    return take and take_moment(take, take_time(scene, take))


def take_moment(take: Take, time: float) -> Moment:
    tracks, recollection = take.tracks, recollection_of(take)
    row = int(tracks.rows(np.array(time)))
    decided = min(row + 1, len(tracks.target) - 1)
    if take not in _recorded:
        _recorded[take] = RecordedBodies(take)
    bodies = _recorded[take].at(tracks.start + row * STEP)
    return Moment(
        tracks.start + row * STEP,
        bodies,
        tracks.target[decided],
        tracks.gaze[decided] + tracks.origin,
        take.subjects,
        recollection.profiles,
        recollection.assigned_at(time),
        lambda: recollection,
    )


def _live_moment(simulation: "Simulation") -> Moment:
    def recall() -> Recollection:
        known = _recollections.get(simulation)
        run = live_run()
        allowed = 1 if run and run.paused else _LIVE_REFRESH
        if known is None or not 0 <= simulation.steps_done - len(known.ray_shares) < allowed:
            known = _recollections[simulation] = Recollection(minds.records())
        return known

    minds = simulation.minds
    if simulation not in _subjects:
        _subjects[simulation] = simulation.scenario.subjects
    return Moment(
        simulation.time,
        simulation.bodies,
        minds.target,
        minds.gaze,
        _subjects[simulation],
        minds.roster.profiles,
        minds.roster.assigned,
        recall,
    )
