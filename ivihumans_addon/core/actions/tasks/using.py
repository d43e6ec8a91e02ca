"""Going to a smart object, getting a slot at it, and doing what it offers."""

from dataclasses import dataclass
from math import dist, inf

import numpy as np

from ...arrays import Array
from ...geometry import bearing, level_distance
from ...journeys.journeys import Status
from ..actor import Actor
from ..registry import usage_of
from ..smart_objects.slots import WHOLE
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..usage import Berth
from .seating import Rise
from .walking import POLL, WAIST, Face, Walk, ground_near

MOVED = 0.3  # metres between belief and truth at which an agent is mistaken
_CLAIM_FROM = 5.0  # metres within which a slot that is in sight is claimed
_CLOSE = 2.0  # and within which it is known to be free or not, in sight or not
_BUSY, _SHUNNED = 12.0, 60.0  # seconds for which an offer is avoided after failing


def title_of(actor: Actor, use: Use) -> str:
    return f"{use.action.name}{usage_of(use.action).preposition} {actor.situation.names[use.thing]}"


@dataclass(eq=False)
class UseObject(Task):
    """One try, with no plan for its preconditions."""

    use: Use
    seconds: float = 0.0  # in place of the offer's own duration
    is_last: bool = True  # of the plan that it is in, so that the action's approach ends with it
    since: float | None = None  # when it began, if it is carried on from a take

    def begin(self, actor: Actor) -> Next:
        if self.use.thing == actor.held or self.since is not None:
            where = actor.situation.position_of(self.use.thing).copy()
            self.berth = Berth(None, actor.position.copy(), where, actor.heading, None, self.since)
            return self.perform(actor)
        actor.think(doing=f"going to {self._name(actor)}")
        return self.call(_ComeNear(self.use), self.queue)

    def _name(self, actor: Actor) -> str:
        return actor.situation.names[self.use.thing]

    def queue(self, actor: Actor) -> Next:
        slots, (thing, offer) = actor.objects.slots, self.use
        if not self.ok:
            return actor.fail(f"It found no way to '{self._name(actor)}'.")
        if not usage_of(offer).planned:  # the line is all that there is to it
            actor.perform()
            return self.call(Queue(self.use, actor.until if self.seconds else inf, for_slot=False))
        waits = slots.lines.get(thing) or not slots.free(*self.use, actor.index)
        if slots.has_line(thing) and waits and not self._has_its_slot(actor):
            until = actor.deadline(actor.time + actor.about(actor.disposition.patience))
            return self.call(Queue(self.use, until), self.claim)
        return self.claim(actor)

    def _has_its_slot(self, actor: Actor) -> bool:
        """As one has who was leaving the head of the line when a take left off."""
        held = (key for key, holder in actor.objects.slots.holders.items() if holder == actor.index)
        return not actor.seat and any(thing == self.use.thing for thing, _ in held)

    def claim(self, actor: Actor) -> Next:
        objects, (thing, offer), agent = actor.objects, self.use, actor.index
        slots, usage = objects.slots, usage_of(offer)
        ahead_in_line = slots.lines.get(thing, [])[:1] not in ([], [agent])
        ahead_in_line = ahead_in_line and not self._has_its_slot(actor)
        free = [] if ahead_in_line or objects.is_gone(thing) else slots.free(thing, offer, agent)
        free.sort(
            key=lambda s: level_distance(slots.placed(thing, s)[0], actor.position) if s else 0
        )
        free = [slot for slot in free if usage.has_room(actor, self.use, slot)]
        berth = next(filter(None, (usage.berth(actor, self.use, slot) for slot in free)), None)
        if berth is None:
            return self._wait_a_little(actor, unreachable=bool(free))
        if berth.slot or not usage.shared:
            slots.claim(slots.key(thing, berth.slot), agent)
        if usage.takes_whole:
            slots.claim((thing, WHOLE), agent)
        slots.leave_line(agent, thing)
        actor.think(doing=f"going to {self._name(actor)}")
        self.berth = berth
        return self.call(_TakeUp(self.use, berth), self.perform)

    def _wait_a_little(self, actor: Actor, unreachable: bool) -> Next:
        use, now = self.use, actor.time
        again, actor.busy[use] = actor.busy.get(use, -inf) > now, now + _BUSY
        if unreachable:
            actor.shunned[use] = now + (_BUSY if use.action.verb == "SIT" else _SHUNNED)
        actor.think(doing=f"waiting, as {self._name(actor)} is busy")
        actor.fail(f"'{self._name(actor)}' is {'out of reach' if unreachable else 'busy'}.")
        if not actor.seat:
            actor.situation.journeys.halt(actor.index)
        return self.wait(actor.about(1.5 if again else 0.3), self.fail)

    def perform(self, actor: Actor) -> Next:
        objects, (thing, offer) = actor.objects, self.use
        if not self.ok:
            return actor.fail(f"It could not get to its place at '{self._name(actor)}'.")
        if self.since is None and not objects.permits(actor.index, thing, offer):
            objects.knowledge.tell(actor.index, thing, actor.situation.position_of(thing), "felt")
            actor.shunned[self.use] = actor.time + 3.0
            return actor.fail(f"The preconditions of '{offer.name}' do not hold.")
        actor.settled, actor.situation.minds.using[actor.index] = True, thing
        if self.is_last:
            actor.perform()
        actor.think(doing=title_of(actor, self.use))
        if offer.again_after:
            actor.shunned[self.use] = (self.since or actor.time) + offer.again_after
        return self.call(usage_of(offer).task(self.use, self.berth, self.seconds))

    def close(self, actor: Actor) -> None:
        actor.settled, actor.situation.minds.using[actor.index] = False, -1
        actor.release_slots()
        actor.look(None)


@dataclass(eq=False)
class _ComeNear(Task):
    """To where the thing is believed to be, until its slots can be made out or it proves gone."""

    use: Use

    def begin(self, actor: Actor) -> Next:
        thing = self.use.thing
        if self._is_near(actor):
            return True
        if not (known := actor.knows(thing)):
            actor.think(reason=f"{actor.situation.names[thing]} has gone")
            return False
        self.believed = known.position
        spot = ground_near(actor, known.position, self._size(actor) / 2 + 3.0)
        if spot is None:
            return self._give_up(actor)
        return self.call(Walk(spot, 0.8), self.arrive, only_while=self.still_believes)

    def arrive(self, actor: Actor) -> Next:
        if not self.ok:
            return self._give_up(actor) if self.still_believes(actor) else self.begin(actor)
        if self._is_right(actor):
            return True
        return self.call(Face(bearing(actor.position, self.believed)), self.look_for_it)

    def look_for_it(self, actor: Actor) -> Next:
        actor.look(self.believed)
        return self.wait(1.2, self.miss_it)

    def miss_it(self, actor: Actor) -> Next:
        actor.look(None)
        if self.still_believes(actor):
            actor.objects.knowledge.forget(actor.index, self.use.thing)
            actor.situation.log(actor.index, "missed", actor.situation.names[self.use.thing])
        return self.begin(actor)

    def still_believes(self, actor: Actor) -> bool:
        known = actor.knows(self.use.thing)
        same = known and level_distance(known.position, self.believed) < MOVED
        return bool(same and not self._is_near(actor))

    def _give_up(self, actor: Actor) -> bool:
        actor.shunned[self.use] = actor.time + _SHUNNED
        return False

    def _size(self, actor: Actor) -> float:
        return float(actor.situation.minds.subjects.size[self.use.thing])

    def _is_right(self, actor: Actor) -> bool:
        """Whether the thing is where the agent believes it to be."""
        known, truth = (
            actor.knows(self.use.thing),
            actor.situation.stage.seen_centre(self.use.thing),
        )
        return bool(known and np.linalg.norm(known.position - truth) < MOVED)

    def _is_near(self, actor: Actor) -> bool:
        slots, thing = actor.objects.slots, self.use.thing
        if actor.index in slots.lines.get(thing, ()):
            return True
        if not self._is_right(actor):
            return False
        gap = dist(actor.situation.stage.centres[thing], actor.position) - self._size(actor) / 2
        if waiting := len(slots.lines.get(thing, ())):
            gap = min(gap, level_distance(slots.place_in_line(thing, waiting)[0], actor.position))
        return gap < _CLOSE or (gap < _CLAIM_FROM and actor.perceives(thing))


@dataclass(eq=False)
class _TakeUp(Task):
    """The last of the way, to a berth that it has claimed."""

    use: Use
    berth: Berth
    centre: Array | None = None  # of the thing, as it was claimed

    def begin(self, actor: Actor) -> Next:
        berth, self.centre = self.berth, actor.situation.position_of(self.use.thing).copy()
        if not berth.fit and level_distance(berth.stance, actor.position) <= 0.05:
            return self.call(Face(berth.heading))
        walk = Walk(berth.stance, facing=berth.heading, patience=10.0)
        return self.call(walk, self.arrive, only_while=self.seems_unchanged)

    def arrive(self, actor: Actor) -> Next:
        if not self._is_unchanged(actor):
            return False
        if not self.ok or level_distance(self.berth.stance, actor.position) > 0.3:
            actor.busy[self.use] = actor.time + _BUSY
            return False
        return self.call(Face(self.berth.heading))

    def seems_unchanged(self, actor: Actor) -> bool:
        """It finds out about a change only as far as it can perceive one."""
        thing = self.use.thing
        return self._is_unchanged(actor) or bool(actor.knows(thing) and not actor.perceives(thing))

    def _is_unchanged(self, actor: Actor) -> bool:
        slots, thing = actor.objects.slots, self.use.thing
        still = np.linalg.norm(actor.situation.position_of(thing) - self.centre) < MOVED
        holder = slots.holders.get(slots.key(thing, self.berth.slot), actor.index)
        return bool(still and holder == actor.index)


@dataclass(eq=False)
class Queue(Task):
    """Until it is at the head with a slot free, or for as long as its patience lasts."""

    use: Use
    until: float
    for_slot: bool = True  # otherwise it stands at the head for the offer's duration
    place: int = -1

    def begin(self, actor: Actor) -> Next:
        objects, thing = actor.objects, self.use.thing
        if not objects.slots.has_line(thing):
            return actor.fail(f"The line of '{actor.situation.names[thing]}' has no slots.")
        if actor.index not in objects.slots.lines[thing]:
            objects.slots.join_line(actor.index, thing)
            objects.log(actor.index, "queued at", thing)
        actor.think(doing=f"waiting in line at {actor.situation.names[thing]}")
        return self.call(Rise(), self.move_up)

    def move_up(self, actor: Actor) -> Next:
        (thing, offer), agent = self.use, actor.index
        slots, journeys = actor.objects.slots, actor.situation.journeys
        line = slots.lines[thing]
        if actor.time >= self.until or actor.objects.is_gone(thing):
            return self._leave(actor)
        if line[0] == agent and not self.for_slot and self.place:
            self.until = min(self.until, actor.deadline(actor.time + offer.duration))
        elif line[0] == agent and self.for_slot and slots.free(thing, offer, agent):
            return True
        if line.index(agent) != self.place or journeys.status[agent] == Status.NO_WAY:
            self.place = line.index(agent)
            point, heading = slots.place_in_line(thing, self.place)
            spot = ground_near(actor, point + WAIST, 3.0)
            journeys.send(agent, actor.position.copy() if spot is None else spot, 0.1, heading)
        actor.settled = True
        return self.wait(actor.about(POLL), self.move_up)

    def _leave(self, actor: Actor) -> bool:
        actor.settled = False
        actor.objects.slots.leave_line(actor.index, self.use.thing)
        if not (self.for_slot or self.place) and actor.objects.permits(actor.index, *self.use):
            actor.objects.apply(actor.index, *self.use)  # of waiting at its head
        if self.for_slot:
            actor.shunned[self.use] = actor.time + _SHUNNED
            actor.objects.log(actor.index, "gave up on", self.use.thing)
        return not self.for_slot
