"""Open a run or a check: stage the scene, then read it."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass

import bpy

from ....core.actions.situation import MakeDirector
from ....core.problems import skipping
from ....core.world.scenario import Scenario
from ...base.restoring import frame_kept, set_until_exit
from ...base.stamps import BAKED
from ..feature import Feature, features
from ..ground.building import scene_ground
from ..scenery.animated import deforms, is_animated, is_keyed, moving_particles
from ..scenery.animated_cast import with_travellers
from ..scenery.authored import as_authored, still_colliders
from ..scenery.reading import SetReading
from ..scenery.render_view import hold_details, render_view, rendered_objects, with_instanced
from .repeating import Repeat
from .scenario import read_scenario


def stage_scene(context: bpy.types.Context, stack: ExitStack) -> bool:
    """Until the stack closes, it is at its first frame and unbaked. Returns whether it plays."""
    scene, view_layer = context.scene, context.view_layer
    # The author may delete what was to be put back.
    stack.enter_context(suppress(ReferenceError))
    stack.enter_context(frame_kept(scene))
    for collection in scene.collection.children_recursive:
        if BAKED in collection:
            set_until_exit(stack, collection, "hide_viewport", True)
    stack.enter_context(as_authored(scene))
    still_colliders(stack, scene)
    shown = rendered_objects(view_layer)
    hidden = {obj for obj in shown if not obj.visible_get(view_layer=view_layer)}
    if any(is_keyed(obj) or is_animated(obj) or moving_particles(obj) for obj in hidden):
        # Blender does not animate what is disabled, so it is hidden in the other way.
        stack.enter_context(render_view(view_layer, detailed=False))
        for obj in hidden:
            obj.hide_set(True, view_layer=view_layer)
            stack.callback(obj.hide_set, False, view_layer=view_layer)
    changing = (obj for obj in with_instanced(shown) if deforms(obj) or moving_particles(obj))
    hold_details(stack, scene, changing)
    scene.frame_set(scene.frame_start)
    return any(is_keyed(obj) or is_animated(obj) for obj in shown)


@dataclass(frozen=True, eq=False)
class Opening:
    reading: SetReading
    scenario: Scenario
    features: dict[
        Feature, MakeDirector | None
    ]  # as they have read the scene, with their directors

    @property
    def directors(self) -> list[MakeDirector]:
        return [director for director in self.features.values() if director]


def read_opening(context: bpy.types.Context, repeat: Repeat) -> Opening:
    """Of a scene that is staged."""
    reading = scene_ground(context.scene).reading(context, afresh=True)
    scenario = with_travellers(context, reading, repeat.amended(read_scenario(context, reading)))
    directors: dict[Feature, MakeDirector | None] = dict.fromkeys(features())
    for feature in directors:
        with skipping():
            scenario = feature.amend(context, reading, scenario)
    for feature in directors:
        with skipping():
            directors[feature] = feature.director(context, reading, scenario)
    return Opening(reading, scenario, directors)
