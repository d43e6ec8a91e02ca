"""The viewport overlay of senses and minds."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ....core.problems import AuthoringError
from ....core.world.bodies import Bodies
from ....core.world.scenario import Agent
from ...base.drawing import Overlay, draw_label
from ...base.lifetimes import OPEN_FILE
from ...base.properties.senses import sense_settings
from ...base.units import heading_of, position_of, unit_scale
from ..agents.roster import active_agent
from ..senses.profiles import profile_index, read_profile
from ..viewport.clutter import shows_film
from . import glances, heat_map, mind_drawing
from .moment import Moment, current_moment, shown_take
from .shown_set import shown_set

# The viewports, by address, that show an agent's own view.
looked_through: set[int] = OPEN_FILE.own(set())


@contextmanager
def _in_metres(context: Any) -> Iterator[None]:
    """Also draws a little towards the viewer, so that a tint does not fight with its surface."""
    matrix: Any = gpu.matrix
    projection = matrix.get_projection_matrix().copy()
    nearer = 0.002 * projection[2][3 if context.region_data.is_perspective else 2]
    projection[2][3] += nearer
    with matrix.push_pop(), matrix.push_pop_projection():
        matrix.load_projection_matrix(projection)
        matrix.scale_uniform(1 / unit_scale(context.scene))
        yield


def _draw(context: Any) -> None:
    scene, settings = context.scene, sense_settings(context.scene)
    moment, obj = current_moment(scene), active_agent(context)
    if moment is None and not (obj and settings.show_mind):
        return
    agent = moment.agent_of(obj) if moment else None
    inside = context.space_data.as_pointer() in looked_through
    with _in_metres(context):
        take = shown_take(scene) if settings.show_heat else None
        if take and (shown := shown_set(context)):
            heat_map.draw_heat(take, heat_map.heat_of(take, settings.heat_measure), shown)
        if settings.show_mind and moment and agent is not None:
            _draw_mind(context, moment, agent, inside)
        elif settings.show_mind and settings.show_areas and obj:
            _draw_preview(context, obj)
        if moment and not shows_film(context):
            agents = glances.shown_agents(context, moment, agent if inside else None)
            if settings.show_view:
                glances.draw_views(moment, agents)
            if settings.show_attention:
                glances.draw_attention(moment, agents)


def _draw_mind(context: Any, moment: Moment, agent: int, inside: bool) -> None:
    settings, profile = sense_settings(context.scene), moment.profile_of(agent)
    if profile is None or not moment.bodies.present[agent]:
        return
    shown = shown_set(context)
    if settings.show_areas:
        mind_drawing.draw_areas(profile, moment.bodies, agent, shown and shown.caster)
    if settings.show_rays and shown:
        mind_drawing.draw_rays(moment, agent, profile, shown)
    if settings.show_memory:
        mind_drawing.draw_ghosts(moment, agent, shown)
    if not inside:
        mind_drawing.draw_working_memory(moment, agent, profile)


def _draw_preview(context: Any, obj: bpy.types.Object) -> None:
    """The senses of an agent that has not been simulated yet, where it stands."""
    try:
        profile = read_profile(context.scene, profile_index(context.scene, obj))
    except AuthoringError:
        return  # simulating says what is wrong
    standing = Agent(1, obj.name, position_of(obj, unit_scale(context.scene)), heading_of(obj))
    shown = shown_set(context)
    mind_drawing.draw_areas(profile, Bodies.at_start([standing]), 0, shown and shown.caster)


def _draw_labels(context: Any) -> None:
    scene, settings, labels = context.scene, sense_settings(context.scene), []
    moment = current_moment(scene) if settings.show_mind else None
    if moment and (agent := moment.agent_of(active_agent(context))) is not None:
        labels += mind_drawing.mind_labels(moment, agent, settings.show_memory)
    take = shown_take(scene) if settings.show_heat else None
    if take and not labels and (shown := shown_set(context)):
        labels += heat_map.heat_labels(heat_map.heat_of(take, settings.heat_measure), shown)
    taken: list[tuple[Any, float]] = []
    size = context.preferences.system.ui_scale
    for position, text, colour in labels:  # the most important first, and none over another
        point, half = position / unit_scale(scene), 3.4 * size * len(text)
        at = location_3d_to_region_2d(context.region, context.region_data, tuple(point))
        if at and all(abs(at.y - o.y) > 13 * size or abs(at.x - o.x) > half + w for o, w in taken):
            taken.append((at, half))
            draw_label(point, text, colour)


LAYERS = (Overlay(_draw), Overlay(_draw_labels, pixels=True))
