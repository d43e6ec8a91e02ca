"""The crowds' part in a run."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from math import inf
from typing import Any

import bpy
import numpy as np

from ....core.actions.action import Action, Control
from ....core.actions.aiming import with_aim
from ....core.actions.registry import verb_named
from ....core.actions.situation import MakeDirector
from ....core.crowds.crowd_spec import ROAMING, ROUTE, Troupe
from ....core.crowds.director import CrowdDirector, heeds_camera
from ....core.problems import AuthoringError, doubt, skipping
from ....core.world.scenario import Scenario
from ....core.world.stage import Inputs
from ...base.digests import Rules
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.properties.verbs import read_parameters
from ...base.units import timeline
from ...pipeline.agents.roster import Cast, casts, head_of_mix
from ...pipeline.cameras import own_camera, own_cameras, own_cuts
from ...pipeline.feature import Feature, Identities, Variables, Watched, Watcher
from ...pipeline.scenery.camera import camera_moves, camera_view, read_shot
from ...pipeline.scenery.reading import SetReading
from ...pipeline.smart_objects.targets import Targets
from ...pipeline.speech.lines import line_of
from .areas import has_area_object, read_area
from .authoring import set_crowd
from .clear_zone import clear_zone
from .filling import refill
from .layout_basis import awaits_layout, free_crowds
from .overlay import LAYERS
from .settings import crowd_settings, takes_legs

_PLANS = ("activity", "stroll_for", "chat_for", "hand_in_hand")
_LAYOUT = ("count", "density", "rate", "duration", "width", "seed")
_LAYOUT += ("couples", "families", "chatting", "seated")


def _crowds(scene: bpy.types.Scene) -> dict[bpy.types.Object, list[tuple[range, Cast]]]:
    """By the head of each mix: its entries that have people, and their rows in the scenario."""
    found: dict[bpy.types.Object, list[tuple[range, Cast]]] = {}
    rows = range(0)
    for cast in casts(scene):
        rows = range(rows.stop, rows.stop + len(cast.ids))
        if cast.points is not None and rows:
            found.setdefault(head_of_mix(cast.source), []).append((rows, cast))
    return found


class CrowdFeature(Feature):
    order = 10
    part = "the crowds"
    overlays = LAYERS

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        """Those who wander or stroll keep only an exit of their route, to take afterwards."""
        agents = list(scenario.agents)
        for head, entries in _crowds(context.scene).items():
            route = agents[entries[0][0].start].route
            exits = tuple(stop for stop in route if scenario.key_locations[stop].exit)
            if takes_legs(crowd_settings(head).activity) and route != exits[:1]:
                for row in chain(*(rows for rows, _ in entries)):
                    way_out = (exits[agents[row].id % 997 % len(exits)],) if exits else ()
                    agents[row] = replace(agents[row], route=way_out)
        return replace(scenario, agents=tuple(agents))

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        targets = Targets(context.scene, reading, scenario)
        troupes = [
            _troupe(context, *crowd, scenario, targets) for crowd in _crowds(context.scene).items()
        ]
        zone, unseen = clear_zone(context), crowd_settings(context.scene).unseen
        if not zone:
            troupes = [troupe for troupe in troupes if _needs_directing(troupe)]
        if not troupes and not any(place.exit for place in scenario.key_locations):
            return None
        return partial(CrowdDirector, troupes=troupes, unseen=unseen, zone=zone)

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        directors = run.simulation.directors
        if not any(isinstance(each, CrowdDirector) and each.heeds_camera for each in directors):
            return None
        shot, sent = read_shot(context, run.simulation.seconds), None
        follows = run.live and not camera_moves(context.scene)

        def watch(context: bpy.types.Context, inputs: Inputs) -> Inputs:
            nonlocal sent
            now = read_shot(context, 0) if follows else shot
            if now is None or now is sent or (sent and np.array_equal(now.planes, sent.planes)):
                return inputs
            sent = now
            return replace(inputs, messages=(*inputs.messages, now))

        return watch if shot else None

    def watched(
        self, context: Any, scenario: Scenario, directors: Sequence[MakeDirector]
    ) -> Watched | None:
        made = (each for each in directors if isinstance(each, partial))
        plans = (each.keywords for each in made if each.func is CrowdDirector)
        if not any(heeds_camera(scenario, **each) for each in plans):
            return None
        scene, clock = context.scene, timeline(context.scene)
        if not (cameras := own_cameras(scene)):
            return None

        def view(time: float) -> object:
            return camera_view(context, own_camera(scene, clock.frame(time))), own_cuts(scene)

        return Watched("the camera", cameras, view)

    def check(self, context: Any, directors: Sequence[object]) -> None:
        peopled = _crowds(context.scene)
        for crowd in markers(context.scene, "CROWD"):
            if head_of_mix(crowd) != crowd:
                continue
            if crowd not in peopled:
                doubt(f"Crowd '{settings_of(crowd).title}' has nobody in it. Populate it.", crowd)
            if crowd_settings(crowd).area == "OBJECT":
                with skipping(crowd, stops=False):
                    read_area(context, crowd)

    def prepare(self, context: Any) -> None:
        refill(context)

    def unprepared(self, context: Any) -> str | None:
        waiting = any(awaits_layout(context, crowd) for crowd in free_crowds(context))
        return "the settings of a crowd" if waiting else None

    def seats_added(self, context: Any) -> None:
        """Crowds with people to seat take them, unless edited by hand."""
        with suppress(AuthoringError):  # The next run says why they do not fit.
            refill(context, only_seated=True)

    def digest_rules(self, identities: Identities) -> Rules:
        return {
            (Troupe, "name"): None,
            (Troupe, "agents"): identities.agent,
            (Action, "subject"): identities.subject,
            (Troupe, "places"): lambda indices: frozenset(identities.places(indices)),
        }

    def variables(self, owner: Any) -> Iterable[Variables]:
        stored = crowd_settings(owner)
        if isinstance(owner, bpy.types.Scene):
            yield Variables("crowds.", stored, ("unseen", "clear_radius"))
        elif settings_of(owner).kind == "CROWD":
            layout = () if stored.area == "VERTICES" else (*_LAYOUT, "share")
            is_entry = settings_of(owner).agent.in_mix
            yield Variables("", stored, ("share",) if is_entry else (*layout, *_PLANS), set_crowd)


def _needs_directing(troupe: Troupe) -> bool:
    return troupe.activity != ROUTE or bool(troupe.party.any() or troupe.enters.any())


def _troupe(
    context: bpy.types.Context,
    head: bpy.types.Object,
    entries: list[tuple[range, Cast]],
    scenario: Scenario,
    targets: Targets,
) -> Troupe:
    stored, places = crowd_settings(head), scenario.key_locations
    agents = np.concatenate([np.arange(rows.start, rows.stop) for rows, _ in entries])
    first, activity = scenario.agents[agents[0]], stored.activity
    named = {stop.title for stop in settings_of(head).agent.route}
    open_places = [index for index, place in enumerate(places) if not place.exit]
    stops = [index for index in open_places if places[index].name in named]
    leaves = first.any_exit or any(places[stop].exit for stop in first.route)
    bounded = stored.area == "PAINT" or (stored.area == "OBJECT" and has_area_object(head))
    bounded = bounded and activity == "WANDER" and stored.amount != "RATE"
    return Troupe(
        name=settings_of(head).title,
        agents=agents,
        **{
            name: np.concatenate([getattr(cast.points, name) for _, cast in entries])
            for name in ("party", "slot", "role", "enters")
        },
        activity=activity,
        area=read_area(context, head) if bounded else None,
        places=tuple(stops or open_places),
        stroll_for=stored.stroll_for if leaves and takes_legs(activity) else inf,
        chat_for=stored.chat_for or inf,
        hand_in_hand=stored.hand_in_hand,
        action=None if activity in (ROUTE, *ROAMING) else _activity(head, targets),
    )


def _activity(head: bpy.types.Object, targets: Targets) -> Action:
    stored, what = crowd_settings(head), f"The activity of crowd '{settings_of(head).title}'"
    verb, parameters = (
        verb_named(stored.activity),
        read_parameters(stored, verb_named(stored.activity)),
    )
    aim = targets.aim(verb, stored.target, what, str(parameters.get("name", "")))
    if verb.needs_target and not aim:
        raise AuthoringError(f"{what} has no target. Choose one under Agents > Crowd.")
    seconds = stored.seconds
    if parameters.get("text") or parameters.get("sound"):
        seconds = line_of(
            head, str(parameters.get("text", "")), str(parameters.get("sound", ""))
        ).seconds
    action = Action(verb.name, (), -1, None, seconds, parameters, by="crowd", rank=Control.CROWD)
    return with_aim(replace(action, share=stored.joining, spread=stored.spread), aim)


FEATURE = CrowdFeature
