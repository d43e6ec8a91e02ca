"""Keeping locked agents in the scene as it now is: on its ground, and out of its walls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ....core.behaviour.directing.blocked_locks import Hindrance, bumps, missed_things, regrounded
from ....core.behaviour.plans.director import Behaviour
from ....core.journeys.obstacles import Obstacles
from ....core.perception.embree import EmbreeCaster
from ....core.take import Take
from ....core.world.scenery import Footing
from ....core.world.stage import Drawn, Stage
from ...base.restoring import go_to_frame
from ...base.units import timeline
from ..ground.building import scene_ground
from ..scenery.movers import Movers
from .drags import dragged_objects
from .opening import Opening
from .repeating import Repeat

_SOLID = ("the set", "the set's animation", "the paint", "the ground's sizes")
_NOTICE = 1.5  # seconds before it would be hindered, from which an agent finds its own way
_EVERY = 3  # steps at which what moves is tried


def in_this_set(context: Any, repeat: Repeat, opening: Opening, changed: set[str] | None) -> Repeat:
    """Each is locked only for as long as it can be. The scene is staged."""
    if (take := repeat.take) is None or not repeat.locked:
        return repeat
    if changed is not None and changed.isdisjoint(_SOLID):
        return repeat
    columns = [column for column, id_ in enumerate(take.ids) if id_ in repeat.locked]
    scenario, loose = opening.scenario, _loose_pieces(context, take, opening)
    surface = scene_ground(context.scene).ground.surface(scenario, dict.fromkeys(loose))
    take, found = regrounded(take, columns, surface, repeat.cut)
    found += missed_things(take, columns, scenario.scenery)
    found += _bumps(context, take, columns, opening)
    first = {each.column: each for each in sorted(found, reverse=True) if each.time >= repeat.cut}
    names = {agent.id: agent.name for agent in scenario.agents}
    problems = [
        f"Agent '{names[take.ids[column]]}' is locked, but {what} at frame "
        f"{timeline(context.scene).frame(max(time, 0)):.0f}, so it goes on by itself before that."
        for time, column, what in sorted(first.values())
    ]
    if len(problems) > 3:
        problems[2:] = [f"The same goes for {len(problems) - 2:,} more locked agents."]
    stops = {take.ids[column]: each.time - _NOTICE for column, each in first.items()}
    return replace(repeat, take=take, stops=stops, problems=(*repeat.problems, *problems))


def _loose_pieces(context: Any, take: Take, opening: Opening) -> list[int]:
    """Those that do not stay where they are in a run, and are not walked on."""
    dragged = (obj for obj, _ in dragged_objects(context.scene, take).values() if obj)
    uids = {each.session_uid for obj in dragged for each in (obj, *obj.children_recursive)}
    made = (each for each in opening.directors if getattr(each, "func", None) is Behaviour)
    offers = (item for each in made for item in each.keywords["conduct"].objects.items())  # pyright: ignore
    pushed = {thing for thing, smart in offers if smart.moved_by}
    pieces, origins = opening.scenario.scenery.pieces, opening.reading.origins
    loose = [
        index
        for index, (piece, origin) in enumerate(zip(pieces, origins, strict=True))
        if piece.animated
        or isinstance(piece, Drawn)
        or origin.owner in uids
        or piece.thing in pushed
    ]
    ground = scene_ground(context.scene).ground
    decks = Obstacles(opening.scenario, Stage(opening.scenario.scenery), ground).floors
    return [i for i in loose if i not in decks and pieces[i].footing != Footing.WALKABLE]


def _bumps(
    context: Any, take: Take, columns: Sequence[int], opening: Opening
) -> Iterator[Hindrance]:
    """Against what the author has animated. The scene is left at its first frame."""
    scene, scenery = context.scene, opening.scenario.scenery
    solid = [
        index
        for index, piece in enumerate(scenery.pieces)
        if piece.animated and not piece.handled and piece.footing != Footing.PASSABLE
    ]
    if not solid:
        return
    stage, movers, clock = Stage(scenery), Movers(context, opening.reading), timeline(scene)
    caster, times = EmbreeCaster(stage, solid), take.tracks.times
    for row in range(0, len(times) - _EVERY, _EVERY):
        go_to_frame(scene, clock.frame(float(times[row])))
        stage.apply(movers.changes(context))
        yield from bumps(take, columns, (row, row + _EVERY), caster)
    scene.frame_set(scene.frame_start)
