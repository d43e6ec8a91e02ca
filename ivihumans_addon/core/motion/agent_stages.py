"""The stages of posing that are one agent's own: its cues and its sources of motion."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from .acting import Acting, Demands
from .carrying import carry
from .clip_feet import LEGS, plant_clips
from .cues import Cue, holds_of
from .foot_goals import aim_knee, move_to_goal
from .heights import Heights
from .idling.stages import Idling
from .limbs import HandGoal, plant_feet, reach_goal
from .lying import lift_arm
from .mixer import Layer, mix_layers
from .performer import Animation, Performer
from .pose import UPPER_ARMS, Placement
from .reaching import aim_hand, lean_towards, raise_heels, with_second_hands
from .rotations import multiply
from .sitting import sit
from .skeleton import ARM_PARTS
from .sources import Posing
from .speech.beats import beat_layers
from .speech.utterance import utterances

_MISSED = 0.02  # metres between a palm and its target that the author is told of


class AgentStages:
    """An agent that does more than the generated gait. `animate` calls these in order."""

    def __init__(self, performer: Performer, body: Posing, taken: Array) -> None:
        """It keeps `taken` (8, n): the share of each part that the generated gait has lost."""
        self._performer, self._body, self._taken = performer, body, taken
        self.demands, self.perched = Demands(), np.zeros(len(body.path.times))
        self.speech = utterances(performer.cues, performer.lines, performer.id)
        self._acted, self._based = np.zeros((2, *taken.shape))
        self.idling, self._beats = (
            Idling(performer, body, self.demands),
            np.zeros((2, taken.shape[1])),
        )

    def _mix(self, layers: list[Layer]) -> Array:
        body = self._body
        if any(not layer.parts.isdisjoint(LEGS) for layer in layers):
            plant_feet(body.physique, body.poses, body.feet, self._taken[LEGS])  # to blend from
        shares = mix_layers(body.poses, layers)
        np.maximum(self._taken, shares, out=self._taken)
        return shares

    def lay_base(self) -> None:
        body, sources = self._body, self._performer.sources
        self._based = self._mix([layer for source in sources for layer in source.base(body)])

    def gesture(self, ground: Heights) -> Array:
        """Returns (n,): how far its trunk is given to a reach."""
        performer, body, demands = self._performer, self._body, self.demands
        path, physique, holds = body.path, body.physique, holds_of(performer.cues)
        cues = [cue for cue in performer.cues if len(path.during(cue.start, cue.end)[1])]
        cues.sort(key=lambda cue: cue.priority)
        seats = [cue for cue in cues if cue.gesture.seats]
        for seat in seats:
            self.perched += sit(seat, path, physique, performer.sitting, body.feet, demands)
        demands.seats.extend(cue for cue in cues if cue.gesture.seats or cue.gesture.low)
        for hold in holds:
            demands.layers.extend(carry(hold, path, physique, demands.seats))
        for cue in cues:
            if cue.gesture.pose:
                given = performer.clips, demands, body.feet, ground, performer.id
                cue.gesture.pose(Acting(cue, path, physique, *given))
        for goal in demands.feet:
            move_to_goal(goal, body.feet[goal.side])
        for layer in demands.placed:
            self.perched[layer.rows] += layer.weight
        holds += self.idling.holds()
        beats = list(
            beat_layers(path, physique, self.speech, cues, holds, performer.beats, body.id)
        )
        for layer in beats:
            self._beats[:, layer.rows] += [[part in layer.parts] for part in ARM_PARTS]
        self._acted = self._mix([*demands.layers, *beats])
        insists = not all(source.yields_to_idle for source in performer.sources)
        self.idling.move_trunk(self._based * insists, self.speech)
        reaching = np.zeros(len(path.times))
        for rows, weight in demands.braced:
            reaching[rows] += weight
        for aim in demands.aims:
            lean = lean_towards(aim, path, physique, body.poses, demands.seats)
            mix_layers(body.poses, [lean])
            raise_heels(lean, physique, body.feet)
            reaching[lean.rows] += lean.weight * aim.touches
        for source in performer.sources:
            source.move_trunk(body)
        return np.minimum(reaching, 1)

    def override(self) -> None:
        body, sources = self._body, self._performer.sources
        body.driven[:] = self._mix([layer for source in sources for layer in source.override(body)])

    def correct(self, ground: Heights) -> Array:
        """Plant clips' feet and put hands on their goals. Returns (n,): legs may pass limits."""
        body, demands = self._body, self.demands
        path, physique, poses, driven = body.path, body.physique, body.poses, body.driven
        shares = np.maximum(self._acted * bool(demands.plays), self._based * bool(body.plays))
        clipped, plays = (shares * (1 - driven))[LEGS], [*body.plays, *demands.plays]
        plant_clips(path, physique, poses, body.feet, plays, clipped, ground)
        for side in range(2) if plays else ():
            poses.limit([UPPER_ARMS[side]])
            hanging = poses.angles[UPPER_ARMS[side]].copy()
            lift_arm(physique, poses, side)
            # Thinned keys would let a hand that rests on the floor sink into it.
            body.exact[:] |= (np.abs(poses.angles[UPPER_ARMS[side]] - hanging) > 1e-6).any(axis=1)
        for bent in (each for each in demands.feet if each.knee is not None):
            aim_knee(physique, poses, bent, body.feet[bent.side])
        self.idling.rest_arms(np.maximum(self._acted, driven), self._beats)
        body.busy[:] = np.maximum(self._acted, driven)[list(ARM_PARTS)]
        for goal in [
            *demands.goals,
            *(self._anchored(joint, goal) for joint, goal in demands.anchored),
            *(aim_hand(aim, path, physique, poses) for aim in with_second_hands(demands.aims)),
        ]:
            arm = ARM_PARTS[goal.side], goal.rows
            free = (1 - goal.resting * np.minimum(self._acted[arm] / 0.9, 1)) * (1 - driven[arm])
            reach_goal(physique, poses, replace(goal, weight=goal.weight * free))
            body.exact[goal.rows] |= not goal.resting
            busy = body.busy[goal.side, goal.rows]
            np.maximum(busy, goal.weight * (not goal.resting), out=busy)
        for rows, change in demands.finishes:
            change(poses.rows(rows))
        for source in self._performer.sources:
            source.correct(body)
        unlimited = clipped.any(axis=0)
        for cue in (each for each in demands.seats if each.gesture.low):  # as crossed legs must
            unlimited[path.during(cue.start, cue.end)[0]] = True
        return unlimited

    def _anchored(self, joint: int, goal: HandGoal) -> HandGoal:
        physique = self._body.physique
        placement = Placement(physique, self._body.poses.rows(goal.rows))
        place = placement.point(joint, goal.position - physique.skeleton.joints[joint])
        rotation = multiply(placement.rotation(joint), goal.rotation)
        return replace(goal, position=place, rotation=rotation)

    def misses(self, motion: Animation) -> list[tuple[Cue, str]]:
        found = [*self.idling.misses, *self.demands.misses]
        for cue in (aim.cue for aim in self.demands.aims if aim.touches and aim.cue.weight == 1):
            row = round((cue.middle - motion.times[0]) * self._body.path.rate)
            if 0 <= row < len(motion.times):
                gap = np.linalg.norm(motion.palm(cue.side)[row] - cue.target_at(cue.middle))
                if gap > _MISSED:
                    found.append((cue, f"its hand stays {gap:.2f} m short"))
        return found
