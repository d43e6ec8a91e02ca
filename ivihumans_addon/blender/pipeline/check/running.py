"""Checking a run, by opening one as Simulate does and taking no step."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.journeys.checks import require_ground, require_start
from ....core.journeys.obstacles import Obstacles
from ....core.journeys.start_warnings import doubt_places, doubt_starts, standing_still
from ....core.problems import doubt, skipping
from ....core.simulation import Simulation
from ....core.world.life_size import doubt_size
from ....core.world.stage import Stage
from ...base.properties import settings_of
from ...base.units import scene_seconds
from ..ground.building import scene_ground
from ..runs.locks import in_this_set
from ..runs.opening import Opening, read_opening, stage_scene
from ..runs.repeating import Repeat, read_repeat
from ..runs.run import warnings_in
from ..runs.staleness import changed_parts
from ..runs.staleness_cache import compare_take
from ..runs.takes import stored_take


def check_run(context: Any) -> None:
    scene, repeat, directors = context.scene, Repeat(), []
    with skipping():
        repeat = read_repeat(scene, None, scene_seconds(scene))
    with ExitStack() as stack:
        stage_scene(context, stack)
        opening = read_opening(context, repeat)
        doubt_size(opening.scenario.scenery)
        with skipping():
            changed = repeat.take and changed_parts(context, opening)
            repeat = in_this_set(context, repeat, opening, changed)
        for problem in repeat.problems:
            doubt(problem)
        with skipping():
            directors = _start(scene, opening, repeat)
        for feature in opening.features:
            with skipping():
                feature.check(context, directors)
    _check_take(context)


def _start(scene: bpy.types.Scene, opening: Opening, repeat: Repeat) -> list[object]:
    """Returns the directors that could be made."""
    scenario, ground, seconds = opening.scenario, scene_ground(scene).ground, scene_seconds(scene)
    if scenario.agents:
        router = Obstacles(scenario, Stage(scenario.scenery), ground).open
        start = require_start(scenario, router)
        doubt_starts(scenario, start)
        cut_to = {name for feature in opening.features for name in feature.places_cut_to(scene)}
        doubt_places(router.surface, start, cut_to)
        scenario = standing_still(scenario, router.surface, start)
    else:
        with skipping():
            require_ground(scenario, ground.surface(scenario))
    past, directors = repeat.past(scenario, seconds), []
    situation = Simulation(
        scenario, seconds, settings_of(scene).seed, ground=ground, past=past
    ).situation
    for make in opening.directors:
        with skipping():
            directors.append(make(situation))
    for warning in warnings_in(situation.logged):
        doubt(warning)
    return directors


def _check_take(context: Any) -> None:
    if (take := stored_take(context.scene)) is None:
        return
    if notice := compare_take(context):
        doubt(notice)
    else:
        for warning in warnings_in(take.events):
            doubt(warning)
