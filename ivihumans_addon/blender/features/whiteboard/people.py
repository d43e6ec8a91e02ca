"""Turn a level's marks into exits and objects, and add its people."""

from math import ceil, sqrt
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.whiteboard.marks import Mark, free_spots
from ....core.whiteboard.pens import Meaning
from ....core.world.scenery import transformed
from ...base.markers import attach_to, numbered_name
from ...base.properties import settings_of
from ...base.properties.senses import sense_settings
from ...base.units import unit_scale
from ...pipeline.agents.authoring import new_crowd
from ...pipeline.behaviour.authoring import add_need, add_reaction, add_step
from ...pipeline.behaviour.object_calls import set_action, set_state
from ...pipeline.behaviour.presets import make_smart
from ...pipeline.scenery.places import new_key_location
from ...pipeline.senses.authoring import add_profile, set_profile
from ..crowds.calls import set_crowd_camera
from .level import Plan
from .solids import site_of

PROFILE = "Whiteboard"
# Metres.
_SPACING = 0.6  # between people at a start, or round food
_ELBOW_ROOM = 0.1  # beyond an agent's radius
_WARY = 2.0  # from a danger
_EATERS, _PORTIONS, _MEAL = 6, 100, 4.0  # at once; of each mark; seconds


class Settlers:
    def __init__(self, scene: bpy.types.Scene, board: Any, plan: Plan) -> None:
        self._scene, self._board, self._plan = scene, board, plan
        self._to_world = site_of(scene, board).to_world
        self._pixel = plan.width / plan.walls.shape[1]
        self._exits: list[Array] = []  # for each, the spots from which it can be reached
        self._notes: list[str] = []

    def settle(self, objects: list[Any]) -> list[str]:
        """`objects` are those of the plan's marks. Returns notes for the author."""
        marked: dict[Meaning, list[Any]] = {meaning: [] for meaning in Meaning}
        for mark, obj in zip(self._plan.marks, objects, strict=True):
            marked[mark.meaning].append((mark, obj))
        smart = [meaning for meaning in (Meaning.FOOD, Meaning.DANGER) if marked[meaning]]
        for meaning in smart:
            make_smart([obj for _, obj in marked[meaning]], meaning.name)
        for mark, obj in marked[Meaning.FOOD]:
            self._serve(mark, obj)
        for mark, _ in marked[Meaning.EXIT]:
            self._add_exit(mark)
        starts = [mark for mark, _ in marked[Meaning.START]] or [None]
        shares = np.array_split(np.arange(self._board.people), len(starts))
        for start, share in zip(starts, shares, strict=True):
            if len(share) and (crowd := self._add_people(start, len(share))) and smart:
                set_profile(crowd, _profile(self._scene))
        return self._notes

    def _spots(self, near: Mark | None, spacing: float = _SPACING) -> Array:
        """(n, 3) metres."""
        room = settings_of(self._scene).ground.agent_radius + _ELBOW_ROOM
        clearance, step = ceil(room / self._pixel), ceil(spacing / self._pixel)
        return self._in_world(free_spots(self._plan.walls, clearance, step, near and near.middle))

    def _in_world(self, shares: Array) -> Array:
        return transformed(np.column_stack([shares, np.zeros(len(shares))]), self._to_world)

    def _radius(self, mark: Mark) -> float:
        return sqrt(mark.area * self._plan.width * self._plan.depth / np.pi)

    def _keep(self, obj: Any) -> Any:
        attach_to(obj, self._board.floor)
        self._board.parts.add().object = obj
        return obj

    def _serve(self, mark: Mark, obj: Any) -> None:
        """Several can eat at once, where the walls leave room."""
        spots = self._spots(mark)
        towards = self._in_world(mark.middle[None]) - spots
        beyond = np.linalg.norm(towards, axis=1) - self._radius(mark)
        round_it = np.flatnonzero((beyond > 0.2) & (beyond < 0.2 + _SPACING))[:_EATERS]
        headings = np.arctan2(towards[:, 1], towards[:, 0])
        slots = np.column_stack([spots / unit_scale(self._scene), headings])[round_it]
        set_action(obj, "Eat", slots=slots.tolist(), duration=_MEAL)
        set_state(obj, portions=_PORTIONS)

    def _add_exit(self, mark: Mark) -> None:
        if not len(near := self._spots(mark, 0.1)):
            return
        scene, radius = self._scene, max(self._radius(mark), 0.5)
        place = near[0] / unit_scale(scene)
        self._keep(new_key_location(scene, numbered_name(scene, "Exit"), place, radius, exit=True))
        self._exits.append(self._spots(mark))
        # A drawn exit is in plain view, and would otherwise be no use once there is a camera.
        set_crowd_camera(unseen=False)

    def _add_people(self, start: Mark | None, count: int) -> Any:
        """They make for an exit, or else explore."""
        scene, room = self._scene, self._spots(start)
        if start is None:
            room = np.random.default_rng(0).permutation(room)
        if len(room) < count:
            self._notes.append(f"There is room for only {len(room)} of {count} people.")
        if not len(room):
            return None
        name = numbered_name(scene, "People")
        crowd = self._keep(new_crowd(scene, name, room[:count] / unit_scale(scene), 0.0))
        reachable = any(np.isclose(each, room[0]).all(axis=1).any() for each in self._exits)
        # On a live board, a way may yet be wiped open.
        if reachable or (self._exits and self._board.live):
            settings_of(crowd).agent.any_exit = True
            return crowd
        if self._exits:
            self._notes.append(f"'{name}' cannot reach an exit, and explore instead.")
        add_step(crowd, "WANDER")
        return crowd


def _profile(scene: bpy.types.Scene) -> str:
    """Of those who eat and flee. The author's changes to it are kept."""
    if PROFILE not in sense_settings(scene).profiles:
        add_profile(PROFILE)
        add_need(PROFILE, "hunger", start=(0, 85))
        add_reaction(PROFILE, "FLEE", "danger", distance=_WARY)
    return PROFILE
