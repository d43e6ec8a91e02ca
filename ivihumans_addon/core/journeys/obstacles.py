"""Agents' beliefs about moving obstacles, and the ground that follows from each.

Everyone knows the fixed layout. An animated thing is unknown until it is perceived, and a thing
that is moved during a run is believed to be where it stood.
"""

from collections import OrderedDict
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..arrays import Array
from ..navigation.building.ground import Ground
from ..navigation.headroom import Headroom
from ..navigation.routes import Ceilings, Router
from ..navigation.underfoot import pieces_under
from ..perception.minds import Minds
from ..world.bodies import Bodies
from ..world.scenario import Scenario
from ..world.scenery import Footing, Piece, Shape, transformed
from ..world.stage import Stage
from .drawings import Drawings

_NOTICEABLE = 0.04  # metres that a thing must move for the ground to be rebuilt
_TOUCH = 0.35  # metres beyond an agent's radius within which it feels a thing
_DECK = 3.0  # metres across
_ROUTERS = 8
_AWAY = -1  # in place of a pose's number

Pose = dict[int, Array | None]  # for each piece of a thing, its matrix


@dataclass(eq=False)
class _Mover:
    poses: dict[int, Pose]  # by number; 0 is what everyone starts by believing
    centres: dict[int, Array]  # of each pose; NaN where it is absent
    believed: Array  # (a,) numbers of poses
    truth: int = 0
    # By a pose's number: the shapes that its pieces had deformed to.
    shapes: dict[int, dict[int, Shape]] = field(default_factory=dict)

    def add(self, pose: Pose, centre: Array, shapes: dict[int, Shape]) -> None:
        """A new truth. The poses that nobody believes are forgotten."""
        for number in self.poses.keys() - set(np.unique(self.believed).tolist()):
            del self.poses[number], self.centres[number]
            self.shapes.pop(number, None)
        self.truth += 1
        self.poses[self.truth], self.centres[self.truth] = pose, centre
        self.shapes[self.truth] = shapes


class Obstacles:
    def __init__(self, scenario: Scenario, stage: Stage, ground: Ground) -> None:
        self._scenario, self._stage, self._ground = scenario, stage, ground
        self._movers: dict[int, _Mover] = {}
        self.floors: set[int] = set()  # the moving pieces that are walked on
        # Things that a director steers people round. The ground ignores them until they stop.
        self.under_way: set[int] = set()
        self._routers: OrderedDict[tuple[int, ...], Router] = OrderedDict()
        self._omniscient = np.array([not agent.senses for agent in scenario.agents], bool)
        self._shifts: dict[int, Array] = {}  # by thing
        self._coming_shifts: dict[int, Array] = {}
        self._shifts_are_news = False
        self._drawings = Drawings(stage, self._omniscient)
        self.headroom, self.ceilings = Headroom(scenario), 0  # the bits of all that it has had
        self.refresh()
        self.learn_at_once()

    def router(self, agent: int) -> Router:
        """Over the ground as this agent believes it to be, where it has headroom."""
        poses = tuple(int(mover.believed[agent]) for mover in self._movers.values())
        believed = self._router((*poses, int(self._drawings.believed[agent])))
        return self.fitted(believed, agent)

    def fitted(self, router: Router, agent: int, headroom: float | None = None) -> Router:
        """That ground, for this agent's headroom and any wheels that it has."""
        headroom = float(self.headroom.now[agent]) if headroom is None else headroom
        return router.fitting(headroom, self._scenario.agents[agent].wheels)

    @property
    def is_fixed(self) -> bool:
        """Whether nothing solid has moved or can be redrawn, so that all believe the same."""
        return not (self._movers or self._stage.drawings)

    @property
    def true(self) -> Router:
        poses = tuple(mover.truth for mover in self._movers.values())
        return self._router((*poses, self._drawings.truth))

    @property
    def open(self) -> Router:
        """Over the ground without all that moves, unless it is walked on, or is newly drawn."""
        return self._router((*[_AWAY] * len(self._movers), self._drawings.lasting))

    def _router(self, choice: tuple[int, ...]) -> Router:
        """`choice` has each mover's pose or `_AWAY`, and then the drawings' version."""
        if choice not in self._routers:
            moved: Pose = {}
            reshaped = dict(self._drawings.versions[choice[-1]])
            for mover, number in zip(self._movers.values(), choice[:-1], strict=True):
                away = number == _AWAY
                moved |= self._away(mover.poses[mover.truth]) if away else mover.poses[number]
                reshaped |= mover.shapes.get(mover.truth if away else number, {})
            build = partial(
                self._ground.surface, self._scenario, moved | self._shifted(moved), reshaped
            )
            surface = build()
            self.ceilings |= self._ground.ceilings
            ceilings = Ceilings(self._ground.ceilings, self.headroom.usual, build)
            self._routers[choice] = Router(surface, self._scenario.routes, ceilings)
            if len(self._routers) > _ROUTERS:
                self._routers.popitem(last=False)
        self._routers.move_to_end(choice)
        return self._routers[choice]

    def shift(self, thing: int, offset: Array) -> None:
        """Have a chair count as so far from its place on the stage. Everyone knows at once."""
        if not np.array_equal(offset, self._shifts.get(thing)):  # pyright: ignore[reportArgumentType]
            self._coming_shifts[thing] = offset
        else:
            self._coming_shifts.pop(thing, None)

    def _shifted(self, moved: Pose) -> Pose:
        pieces, pose = self._scenario.scenery.pieces, Pose()
        for thing, offset in self._shifts.items():
            for index in self._stage.pieces_of[thing]:
                if (matrix := moved.get(index, pieces[index].matrix)) is not None:
                    pose[index] = matrix = matrix.copy()
                    matrix[:3, 3] += offset
        return pose

    def _away(self, pose: Pose) -> Pose:
        return {index: at if index in self.floors else None for index, at in pose.items()}

    def _is_floor(self, piece: Piece) -> bool:
        """A deck or a raft: it moves, but is known to everyone as a part of the layout."""
        if piece.footing == Footing.WALKABLE:
            return True
        marks = (*self._scenario.key_locations, *self._scenario.agents[:100])
        broad = np.ptp(transformed(piece.shape.box, piece.matrix)[:, :2], axis=0).min() > _DECK
        points = np.array([mark.position for mark in marks])
        return bool(broad and (pieces_under([piece], [piece.matrix], points) >= 0).any())

    def refresh(self) -> bool:
        """Take note of what has moved on the stage. Returns whether the true ground changed."""
        pieces, poses = self._scenario.scenery.pieces, dict[int, Pose]()
        for index, matrix in self._stage.movers.items():
            if pieces[index].footing != Footing.PASSABLE:
                poses.setdefault(pieces[index].thing, {})[index] = matrix
        changed = self._drawings.refresh()
        if self._coming_shifts:
            self._shifts, self._coming_shifts = self._shifts | self._coming_shifts, {}
            self._routers.clear()
            changed = self._shifts_are_news = True
        for thing, pose in poses.items():
            if thing not in self._movers:
                self._add(thing)
            mover = self._movers[thing]
            pose = mover.poses[mover.truth] | pose
            centre = self._stage.centres[thing]
            if thing in self.under_way:
                pose, centre = self._away(pose), np.full(3, np.nan)
            deformed = self._stage.shapes
            shapes = {i: deformed[i] for i in pose if i in deformed and pose[i] is not None}
            reshaped = shapes != mover.shapes.get(mover.truth, {})
            if reshaped or self._differ(mover.poses[mover.truth], pose):
                mover.add(pose, centre.copy(), shapes)
                changed = True
        return changed

    def _add(self, thing: int) -> None:
        scenery = self._scenario.scenery
        pose: Pose = {index: scenery.pieces[index].matrix for index in self._stage.pieces_of[thing]}
        self.floors.update(index for index in pose if self._is_floor(scenery.pieces[index]))
        animated: Pose = {i: at for i, at in pose.items() if scenery.pieces[i].animated}
        centre = np.full(3, np.nan) if animated else scenery.things[thing].centre
        believed = np.zeros(len(self._omniscient), np.int64)
        self._movers[thing] = _Mover({0: pose | self._away(animated)}, {0: centre}, believed)
        self._routers.clear()

    def _differ(self, old: Pose, new: Pose) -> bool:
        for index, matrix in new.items():
            before, box = old[index], self._stage.shape(index).box
            if matrix is None or before is None:
                if matrix is not before:
                    return True
            elif np.abs(transformed(box, matrix - before)).max() > _NOTICEABLE:
                return True
        return False

    def learn_at_once(self) -> None:
        for mover in self._movers.values():
            mover.believed[self._omniscient] = mover.truth

    def learn(self, minds: Minds, bodies: Bodies) -> list[Array]:
        """Update beliefs from this step's percepts. Returns the groups of agents that have news."""
        news = self._drawings.learn(minds, bodies)
        if self._shifts_are_news:
            news, self._shifts_are_news = [*news, np.flatnonzero(bodies.present)], False
        doubts: list[tuple[_Mover, Array, Array]] = []
        for thing, mover in self._movers.items():
            mistaken = np.flatnonzero((mover.believed != mover.truth) & bodies.present)
            if not len(mistaken):
                continue
            learns = self._omniscient[mistaken] | minds.perceivers(thing)[mistaken]
            learns |= thing in self.under_way
            learns |= self._touch(mover.poses[mover.truth], bodies, mistaken)
            centres = np.array([mover.centres[n] for n in mover.believed[mistaken].tolist()])
            looking = ~learns & np.isfinite(centres[:, 0])
            if looking.any():
                doubts.append((mover, mistaken[looking], centres[looking]))
            if learns.any():
                mover.believed[mistaken[learns]] = mover.truth
                news.append(mistaken[learns])
        return news + self._miss(minds, doubts) if doubts else news

    def _miss(self, minds: Minds, doubts: list[tuple[_Mover, Array, Array]]) -> list[Array]:
        """Agents look where they believe that things are. Returns the groups that see none."""
        movers, groups, places = zip(*doubts, strict=True)
        empty = minds.sees_empty(np.concatenate(groups), np.concatenate(places))
        answers, news = (
            np.split(empty, np.cumsum([len(group) for group in groups[:-1]], dtype=int)),
            [],
        )
        for mover, group, gone in zip(movers, groups, answers, strict=True):
            if gone.any():
                # Seeing that it has gone says nothing of where it went.
                mover.believed[group[gone]] = self._absence(mover)
                news.append(group[gone])
        return news

    def _absence(self, mover: _Mover) -> int:
        """The number of a pose in which the thing is nowhere."""
        for number, centre in mover.centres.items():
            if np.isnan(centre[0]):
                return number
        number = _AWAY - 1 - mover.truth  # no other pose ever has it
        mover.poses[number] = self._away(mover.poses[mover.truth])
        mover.centres[number] = np.full(3, np.nan)
        return number

    def _touch(self, pose: Pose, bodies: Bodies, agents: Array) -> Array:
        felt, reach = np.zeros(len(agents), bool), self._scenario.ground.agent_radius + _TOUCH
        middles = bodies.position[agents] + np.outer(bodies.height[agents] / 2, (0, 0, 1))
        for index, matrix in pose.items():
            if matrix is None:
                continue
            box = self._stage.shape(index).box
            corners, across = transformed(box, matrix)[:, :2], middles[:, :2]
            about = (across > corners.min(axis=0) - reach) & (across < corners.max(axis=0) + reach)
            if about.all(axis=1).any():
                inside = (middles - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T
                gap = transformed(np.clip(inside, box[0], box[-1]), matrix) - middles
                near = np.hypot(gap[:, 0], gap[:, 1]) < reach
                felt |= near & (np.abs(gap[:, 2]) < bodies.height[agents] / 2)
        return felt
