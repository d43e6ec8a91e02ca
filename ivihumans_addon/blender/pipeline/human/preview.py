"""Draws the active agent's look in the viewport, without adding anything to the file."""

import time
from typing import Any

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ....core.arrays import Array
from ....core.cast.display import painted
from ....core.cast.look import Look
from ....core.cast.skinning import posed
from ....core.geometry import unit
from ....core.motion.rotations import matrix_of_angles
from ....core.motion.skeleton import INDEX, JOINTS
from ....core.world.scenario import Agent
from ...base.drawing import Drawable, Overlay, redraw_viewports
from ...base.lifetimes import OPEN_FILE
from ...base.units import unit_scale
from ..agents.look_settings import packs_of
from ..agents.people_packs import trouble_with
from ..agents.roster import Member, active_agent, casts
from .building import look_of
from .providers import model_of

_WindowManager: Any = bpy.types.WindowManager
MOST_SHOWN = 12  # of a crowd
_PATIENCE = 0.25  # seconds of building in one redraw. The rest keep their last look meanwhile.

_built: dict[int, tuple[Look, Drawable]] = OPEN_FILE.own({})  # by the agent's id


def _standing(look: Look) -> Drawable:
    """At the origin and facing -Y, in metres, lit from the front."""
    model = model_of(look)
    whole = model.whole()
    angles = np.zeros((len(JOINTS), 3))
    for side, sign in (("left", -1), ("right", 1)):
        angles[INDEX[f"{side}_upper_arm"], 1] = sign * (0.16 + 0.07 * look.build)
        angles[INDEX[f"{side}_lower_arm"], 0] = -0.2
    whole = whole.at(posed(whole, model.skeleton, angles))
    light = 0.62 + 0.45 * unit(whole.normals()) @ unit(np.array([-0.4, -0.7, 0.6]))
    triangles, colours = painted(whole, look.finish)
    colours[..., :3] *= light[triangles, None] ** (1 / 2.2)
    return Drawable(whole.points[triangles], colours.reshape(-1, 4))


def _placement(position: Any, heading: float, scale: float) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] = matrix_of_angles(np.array([0, 0, heading + np.pi / 2])) / scale
    matrix[:3, 3] = np.asarray(position) / scale
    return matrix


def previewed(context: Any) -> list[Member]:
    """Those that the preview draws, in place of their stand-ins."""
    source = active_agent(context)
    if source is None or not context.window_manager.ivihumans_look_preview:
        return []
    if trouble_with(packs_of(source)):
        return []
    return [
        Member(Agent(int(id_), name, position, heading, height=float(height)), source)
        for cast in casts(context.scene)
        if cast.source == source
        for id_, name, position, heading, height in zip(
            cast.ids[:MOST_SHOWN],
            cast.names,
            cast.position,
            cast.heading,
            cast.heights,
            strict=False,
        )
    ]


def _draw(context: Any) -> None:
    shown, deadline = previewed(context), time.monotonic() + _PATIENCE
    for gone in _built.keys() - {member.agent.id for member in shown}:
        del _built[gone]
    for agent, source, *_ in shown:
        look = look_of(source, agent.id, agent.height)
        if agent.id not in _built or _built[agent.id][0] != look:
            if time.monotonic() < deadline:
                _built[agent.id] = look, _standing(look)
            elif not bpy.app.timers.is_registered(redraw_viewports):
                bpy.app.timers.register(redraw_viewports)
        if agent.id not in _built:
            continue
        placement = _placement(agent.position, agent.heading, unit_scale(context.scene))
        with gpu.matrix.push_pop():  # pyright: ignore[reportGeneralTypeIssues]
            gpu.matrix.multiply_matrix(Matrix(placement.tolist()))
            _built[agent.id][1].draw(solid=True)


_LAYER = Overlay(_draw)


def _hide() -> None:
    _LAYER.hide()
    _built.clear()


def _follow_switch(manager: Any, _context: Any) -> None:
    if manager.ivihumans_look_preview:
        _LAYER.show()
    else:
        _hide()
    redraw_viewports()


def attach() -> None:
    _WindowManager.ivihumans_look_preview = bpy.props.BoolProperty(
        name="Preview",
        description="Show the active agent or crowd in the viewport as a bake will build it",
        update=_follow_switch,
    )


def detach() -> None:
    _hide()
    del _WindowManager.ivihumans_look_preview
