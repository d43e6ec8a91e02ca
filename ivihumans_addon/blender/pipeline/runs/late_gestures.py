"""Bringing a take up to the present Gestures and Speech lists, without simulating."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

import bpy

from ....core.actions.action import Action
from ....core.behaviour.gestures.late import Fitted, fit_gestures
from ....core.behaviour.gestures.record import REPLACED, known_tags
from ....core.behaviour.gestures.steps import same_steps
from ....core.behaviour.gestures.surroundings import Surroundings
from ....core.behaviour.gestures.timetable import is_gesture, needs_place, verb_in
from ....core.behaviour.gestures.walks import Spot
from ....core.problems import AuthoringError
from ....core.take import Take, Timeline
from ....core.world.scenery import Footing
from ....core.world.stage import Inputs
from ...base.restoring import go_to_frame
from ...base.units import take_timeline
from ..agents.roster import casts
from ..gestures.reading import read_entries, with_whole_things
from ..gestures.rows import tagged_rows
from ..gestures.unseen import unseen_in
from ..ground.building import scene_ground
from ..ground.layout import read_layout
from ..scenery.movers import Movers
from ..scenery.reading import SetReading
from .opening import stage_scene
from .takes import required_take, revise_take


def fitted_take(context: Any, take: Take) -> Fitted:
    """It stores nothing, and leaves the scene as it is."""
    scene, clock = context.scene, take_timeline(context.scene, take)
    verbs = {verb_in(tag) for tag in (*tagged_rows(scene, clock), *known_tags(take)[0])}
    if not verbs and REPLACED not in take.records:
        return Fitted(take, take, [])
    with ExitStack() as stack:
        reading = None
        if any(is_gesture(verb) and needs_place(Action(verb)) for verb in verbs):
            stage_scene(context, stack)
            reading = scene_ground(scene).reading(context, afresh=True)
        entries = read_entries(scene, clock, take.ids, reading)

        def surroundings() -> Surroundings:
            known = reading or scene_ground(scene).reading(context)
            layout = with_whole_things(scene, known, read_layout(scene, known))
            ground = scene_ground(scene).ground
            return Surroundings(layout, ground, take, _animation(context, known, clock))

        columns = {id_: column for column, id_ in enumerate(take.ids)}
        homes = {
            columns[id_]: Spot(cast.position[row], float(cast.heading[row]))
            for cast in (casts(scene) if reading else ())
            for row, id_ in enumerate(cast.ids.tolist())
            if id_ in columns
        }
        return fit_gestures(take, entries, surroundings, homes)


def with_steps_again(context: Any, take: Take) -> Take:
    """For a take that repeats the active one as it was simulated: with the steps of its bakes."""
    with suppress(AuthoringError):  # which the next bake reports
        if REPLACED in required_take(context.scene).records:
            return fitted_take(context, take).take
    return take


def keep_steps(scene: Any, fitted: Take) -> list[int]:
    """Put a fitting's steps into the active take. Returns the ids of those whom that changes."""
    take = required_take(scene)
    changed = [
        id_ for id_, same in zip(take.ids, same_steps(take, fitted), strict=True) if not same
    ]
    if changed:
        records = {name: record for name, record in take.records.items() if name != REPLACED}
        records |= {name: record for name, record in fitted.records.items() if name == REPLACED}
        revise_take(scene, replace(take, tracks=fitted.tracks, records=records), by_hand=False)
    return changed


def unseen_gestures() -> list[str]:
    """The gestures and lines that were added, changed or removed since the take was simulated.

    A bake shows them, but others have not seen them. Each is a sentence.
    """
    scene = bpy.context.scene
    return unseen_in(scene, required_take(scene))


def _animation(
    context: Any, reading: SetReading, clock: Timeline
) -> Callable[[float], Inputs] | None:
    pieces = reading.scenery.pieces
    if not any(piece.animated and piece.footing != Footing.PASSABLE for piece in pieces):
        return None
    movers = Movers(context, reading)

    def changes(time: float) -> Inputs:
        go_to_frame(context.scene, clock.frame(time))
        return movers.changes(context)

    return changes
