"""Find the author's animated characters and vehicles, which agents notice without a tag."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.world.scenario import Scenario
from ....core.world.scenery import Footing
from ....core.world.stage import Stage
from .animated import is_animated
from .movers import Movers
from .reading import SetReading

_SAMPLES = 7  # frames of the scene that are tried
_TRAVEL = 2.5  # metres, which no door moves
_THIN = 0.15  # metres: a gate or a screen, and no vehicle


def with_travellers(context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
    """Makes them smart objects. Of a vehicle's parts, the largest stands for it."""
    scenery = reading.scenery
    animated = {p.thing for p in scenery.pieces if p.animated and p.footing != Footing.WALKABLE}
    untagged = sorted(thing for thing in animated if not scenery.things[thing].smart)
    if not untagged:
        return scenario
    objects: list[Any] = reading.thing_objects()
    sizes = dict.fromkeys(untagged, 0.0)
    for piece in (piece for piece in scenery.pieces if piece.thing in sizes):
        sides = np.ptp(piece.shape.box, axis=0) * np.linalg.norm(piece.matrix[:3, :3], axis=0)
        sizes[piece.thing] += sides.prod() * (sides.min() > _THIN)
    travel = _travel(context, reading)
    largest = {}
    for thing in sorted(untagged, key=sizes.__getitem__):
        if objects[thing].type == "ARMATURE" or (travel[thing] > _TRAVEL and sizes[thing]):
            largest[_whole(objects[thing])] = thing
    things = list(scenario.scenery.things)
    for thing in largest.values():
        things[thing] = replace(things[thing], smart=True)
    return replace(scenario, scenery=replace(scenario.scenery, things=tuple(things)))


def _travel(context: Any, reading: SetReading) -> Array:
    """For each thing, the metres over which its middle ranges while the scene plays."""
    scene, movers, stage = context.scene, Movers(context, reading), Stage(reading.scenery)
    centres = [stage.centres.copy()]
    for frame in np.linspace(scene.frame_start, scene.frame_end, _SAMPLES + 1)[1:]:
        # Rigid bodies stop where a frame is skipped, unless an earlier run has cached them.
        for skipped in range(scene.frame_current + 1, int(frame)) if scene.rigidbody_world else ():
            scene.frame_set(skipped)
        scene.frame_set(int(frame))
        stage.apply(movers.changes(context))
        centres.append(stage.centres.copy())
    scene.frame_set(scene.frame_start)
    return np.linalg.norm(np.fmax.reduce(centres) - np.fmin.reduce(centres), axis=1)


def _whole(obj: Any) -> Any:
    while obj.type != "ARMATURE" and is_animated(obj.parent):
        obj = obj.parent
    return obj
