"""Every agent's perception, a step at a time: sense, remember, score, attend."""

from itertools import repeat

import numpy as np

from ..arrays import Array
from ..world.bodies import Bodies
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.events import Event
from ..world.scenario import Scenario
from ..world.stage import Inputs, Stage
from .appraisal import Appraiser
from .attention import Attention
from .caster import Caster
from .displays import Displays, Voice
from .fields import Fields
from .glancing import Glances
from .journal import Journal
from .memory import Belief, Memory, Sensed
from .observation_log import ObservationLog
from .observing import Observation, Observers
from .percepts import Surroundings
from .property_values import Holdings
from .roster import Roster
from .sensors import Sensors
from .subjects import Subjects
from .wall_follower import follow_walls, three_rays


class Minds:
    def __init__(self, scenario: Scenario, stage: Stage, caster: Caster, seed: int) -> None:
        count, sensing = len(scenario.agents), scenario.sensing
        self.target = np.full(count, -1, np.int32)  # the subject that each agent attends to
        self.gaze = np.full((count, 3), np.nan)  # where it believes that to be
        self.using = np.full(count, -1, np.int32)  # for behaviour to write: the subject in use
        # For behaviour to write: a subject that the eyes try to follow, whatever has its attention.
        self.watching = np.full(count, -1, np.int32)
        self.asleep = False  # while it is set, the world is followed but nobody senses it
        self.roster = roster = Roster(scenario, seed)
        self.fields = Fields(sensing.profiles)
        self.subjects = Subjects(stage, count)
        self.holdings = Holdings(sensing, self.fields.senses, len(self.subjects.size))
        self.memory = Memory(len(roster), self.subjects.smart, count, sensing.memory_size)
        self.sensors = Sensors(roster, self.fields, self.subjects, self.holdings, caster)
        self.attention = Attention(roster, self.memory)
        self.sensed = Sensed(*np.empty((4, 0), np.int32))
        self.displays = Displays(count)
        self.voices: dict[int, Voice] = {}  # by subject: those that changed in this step
        self.observers = Observers(self.displays, self.sensors, self.memory)
        self._glances = Glances(self.displays, self.sensors)
        self._observed = ObservationLog(scenario, self.sensors, self.observers)
        self._appraiser = Appraiser(roster, self.fields, self.memory)
        self._journal = Journal(scenario, roster, self.memory, self._appraiser, self.attention)
        self._caster, self._step = caster, -1
        self._names = np.array(scenario.subjects, object)
        self._verbs = np.array([sense.event for sense in self.fields.senses], object)
        self._turns = np.ascontiguousarray(self.fields.table["turn"])
        spans = np.array([profile.memory_span for profile in sensing.profiles], np.float64)
        self._spans = spans[roster.profile] * STEPS_PER_SECOND
        self._active = np.zeros(len(roster), bool)
        by_walls = np.array([profile.follows_walls for profile in sensing.profiles], bool)
        self._followers = by_walls[[sensing.assigned.get(index, 0) for index in range(count)]]
        self._turning = np.zeros(count, np.int64)
        self._speeds = np.array([agent.speed for agent in scenario.agents])

    def step(self, step: int, time: float, bodies: Bodies, inputs: Inputs) -> list[Event]:
        """The stage has already applied the inputs."""
        self._step = step
        self._journal.begin_step(step, time, self.sensors.share)
        changed = self.holdings.apply(inputs.properties, step)
        first_agent = self.subjects.first_agent
        self.voices = {first_agent + a: voice for a, voice in self.displays.update(bodies).items()}
        if len(self.roster):
            changed += self.holdings.sound(self.voices, step)
        events = [Event(time, "", "changed", name) for name in self._names[changed]]
        if not len(self.roster):
            return events
        self.subjects.update(bodies, inputs)
        if self.asleep:
            return events
        active = bodies.present[self.roster.agent]
        thinking = self.roster.beat(step)[1] | ~self._active | self._near(changed)
        # One that has just left thinks once more, of nothing.
        thinking = np.where(active, thinking, self._active)
        self._active = active
        sensors, memory = self.sensors, self.memory
        watched = self.watching[self.roster.agent]
        followed = np.where(watched >= 0, watched, self.attention.target)
        murmuring = self.displays.murmuring
        self.sensed = sensors.sense(step, bodies, active, thinking, followed, memory, murmuring)
        events += self._remember(step, time, self.sensed)
        self.observers.step(step, self.sensed, bodies)
        events += self._observed.step(step, time)
        if thinking.any():
            events += self._think(step, time, np.flatnonzero(thinking), bodies)
        self.attention.follow(self.target, self.gaze)
        if len(self.observers.new):
            self._glances.begin(step, self.observers.new)
        shown = self._glances.look(step, self.sensed, self.target, self.gaze)
        if shown and len(shown.mind):
            events += self._remember(step, time, shown)
            events += self._events(time, shown.mind, "followed a point to", shown.subject)
        return events

    def _remember(self, step: int, time: float, sensed: Sensed) -> list[Event]:
        anchor, eyes = self.subjects.anchor, self.sensors.eyes
        if not len(news := self.memory.absorb(step, sensed, self._turns, anchor, eyes)):
            return []
        mind, field, subject, _ = (column[news] for column in sensed)
        logged = subject < self._journal.logged_below
        return self._events(time, mind[logged], self._verbs[field[logged]], subject[logged])

    def observations(self, agent: int, only_new: bool = False) -> list[Observation]:
        """What an agent sees or hears others do and hold: at present, or as of this step."""
        rows = self.observers.new if only_new else self.observers.current
        own = rows[rows["mind"] == self.roster.mind_of[agent]]
        return [self.observers.observation(row) for row in own]

    def perceivers(self, thing: int) -> Array:
        """(a,) whether each agent perceived a subject in this step, by any sense."""
        result = np.zeros(len(self.target), bool)
        result[self.roster.agent[self.sensed.mind[self.sensed.subject == thing]]] = True
        return result

    def sees_empty(self, agents: Array, points: Array) -> Array:
        """For each pair: the point is in the agent's view, and nothing stands before or at it."""
        minds = self.roster.mind_of[np.asarray(agents, np.int64)]
        result = np.zeros(len(minds), bool)
        able = np.flatnonzero(minds >= 0)
        able = able[self._active[minds[able]]]
        if len(able):
            asked = np.asarray(points, np.float64).reshape(-1, 3)[able]
            result[able] = self.sensors.sees_empty(minds[able], asked, 0.02)
        return result

    def beliefs(self, agent: int) -> list[Belief]:
        """All that an agent knows of, most recently perceived first."""
        if (mind := self.roster.mind_of[agent]) < 0:
            return []
        held = self.memory.subject[mind] >= 0
        traces = self.memory.traces[mind, held]
        ages = self._step - traces["last"]
        confidence = np.maximum(1 - ages / max(self._spans[mind], 1.0), 0.0)
        columns = (self.memory.subject[mind, held].tolist(), traces["position"].astype(np.float64))
        beliefs = map(Belief, *columns, (ages * STEP).tolist(), confidence.tolist())
        return sorted(beliefs, key=lambda belief: belief.age)

    def steering(self, bodies: Bodies) -> tuple[Array, Array]:
        """The (a,) mask of agents that follow walls, and (a, 2) velocities that they desire."""
        mask, desired = self._followers & bodies.present, np.zeros((len(self.target), 2))
        if mask.any():
            heading = bodies.heading[mask]
            distances = three_rays(self._caster, bodies.position[mask], heading)
            desired[mask], self._turning[mask] = follow_walls(
                distances, heading, self._speeds[mask], self._turning[mask]
            )
        return mask, desired

    def drain(self) -> dict[str, Array]:
        return self._journal.drain() | self._observed.drain()

    def records(self) -> dict[str, Array]:
        return self._journal.records() | self._observed.records()

    def _near(self, changed: list[int]) -> Array:
        """The minds that a change may reach. They think at once, lest a short sound be missed."""
        near = np.zeros(len(self.roster), bool)
        for subject in changed:
            places = self.subjects.anchor[self.subjects.first_agent + self.roster.agent]
            away = np.linalg.norm(places - self.subjects.anchor[subject], axis=1)
            near |= away <= self.fields.table["distance"].max(initial=0.0)
        return near

    def _think(self, step: int, time: float, thinkers: Array, bodies: Bodies) -> list[Event]:
        events = self._correct_memory(step, time, thinkers[self._active[thinkers]])
        around = Surroundings(step, self.subjects, self.holdings, self.target, self.using)
        appraisal = self._appraiser.appraise(thinkers, self._active, self.sensors.eyes, around)
        thought = self.attention.think(step, thinkers, appraisal, bodies)
        noticed = self._journal.note_stays(step, thinkers, thought, appraisal)
        self._journal.note_thoughts(step, thinkers, thought, appraisal)
        minds = thinkers[noticed.nonzero()[0]]
        return events + self._events(time, minds, "noticed", thought.subject[noticed])

    def _correct_memory(self, step: int, time: float, thinkers: Array) -> list[Event]:
        memory, subjects = self.memory, self.subjects
        minds, slots = memory.review(step, thinkers, self._spans, subjects.anchor, subjects.size)
        if not len(minds):
            return []
        places = memory.traces[minds, slots]["position"].astype(np.float64)
        empty = self.sensors.sees_empty(minds, places, -0.005)
        minds, slots = minds[empty], slots[empty]
        missed = memory.subject[minds, slots]
        memory.subject[minds, slots] = -1
        return self._events(time, minds, "missed", missed)

    def _events(self, time: float, minds: Array, kind: Array | str, subjects: Array) -> list[Event]:
        agents = self._names[self.subjects.first_agent + self.roster.agent[minds]]
        kinds = repeat(kind) if isinstance(kind, str) else kind
        return list(map(Event, repeat(time), agents, kinds, self._names[subjects]))
