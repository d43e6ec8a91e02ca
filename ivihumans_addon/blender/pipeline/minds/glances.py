"""An agent's field of view, and a line to its attention target."""

from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.world.senses import Method, Profile, Sense, Walls
from ...base.drawing import draw_lines, draw_triangles
from ..viewport.clutter import followed
from .moment import Moment

FAN = 1.2  # metres drawn of a field of view
VIEW = (0.35, 0.75, 1.0)
ATTENTION = (1.0, 0.75, 0.1)


def sight_of(profile: Profile | None) -> Sense | None:
    """Its first sense of rays, or else its first scan field."""
    senses = profile.senses if profile else ()
    scans = [s for s in senses if s.method == Method.AREA and s.walls == Walls.BLOCK]
    return next((s for s in senses if s.method == Method.RAYS), scans[0] if scans else None)


def shown_agents(context: Any, moment: Moment, without: int | None) -> Array:
    bodies = moment.bodies
    agents = np.flatnonzero(bodies.present & (moment.assigned >= 0))
    return followed(context, agents[agents != without], bodies.ids, bodies.position)


def draw_views(moment: Moment, agents: Array) -> None:
    bodies = moment.bodies
    for number, profile in enumerate(moment.profiles):
        own, sense = agents[moment.assigned[agents] == number], sight_of(profile)
        if sense is None or not len(own):
            continue
        yaw, pitch = (bodies.head[own] * sense.follows_head).T[..., None]
        yaw = yaw + bodies.heading[own, None]
        bearings = np.linspace(-0.5, 0.5, 17) * sense.angle
        forward, left = np.cos(bearings), np.sin(bearings)
        ahead, up = forward * np.cos(pitch), forward * np.sin(pitch)
        x, y = ahead * np.cos(yaw) - left * np.sin(yaw), ahead * np.sin(yaw) + left * np.cos(yaw)
        eyes = np.broadcast_to(bodies.eyes[own, None], (len(own), len(bearings) - 1, 3))
        rim = eyes[:, :1] + min(FAN, sense.distance) * np.stack([x, y, up], axis=-1)
        fading = np.tile([(*VIEW, 0.45), (*VIEW, 0.04), (*VIEW, 0.04)], (eyes.size // 3, 1))
        draw_triangles(np.stack([eyes, rim[:, :-1], rim[:, 1:]], axis=2), fading)
        draw_lines(np.stack([eyes[:, :2], rim[:, [0, -1]]], axis=2), (*VIEW, 0.6), 1.0)


def draw_attention(moment: Moment, agents: Array) -> None:
    agents = agents[np.isfinite(moment.gaze[agents]).all(axis=1)]
    points = moment.gaze[agents]
    draw_lines(np.stack([moment.bodies.eyes[agents], points], axis=1), (*ATTENTION, 0.9), 2.0)
    draw_lines(crosses(points, 0.07), (*ATTENTION, 0.9), 2.0, through=True)


def crosses(points: Array, size: float) -> Array:
    """Pairs that mark each point along the three axes."""
    return points[:, None, None] + size * np.stack([-np.eye(3), np.eye(3)], axis=1)
