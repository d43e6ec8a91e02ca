"""For every agent: the field of view, and a line to the attention target."""

import numpy as np

from ....core.arrays import Array
from ....core.world.senses import Method, Profile, Sense, Walls
from ...overlays.drawing import draw_lines, draw_triangles
from .moment import Moment

MOST_AGENTS = 200  # the nearest to the middle of the viewport
FAN = 1.2  # metres drawn of a field of view
VIEW = (0.35, 0.75, 1.0)
ATTENTION = (1.0, 0.75, 0.1)


def sight_of(profile: Profile | None) -> Sense | None:
    """Its first sense of rays, or else its first scan field."""
    senses = profile.senses if profile else ()
    scans = [s for s in senses if s.method == Method.AREA and s.walls == Walls.BLOCK]
    return next((s for s in senses if s.method == Method.RAYS), scans[0] if scans else None)


def nearest_agents(moment: Moment, middle: Array, without: int | None) -> Array:
    agents = np.flatnonzero(moment.bodies.present & (moment.assigned >= 0))
    agents = agents[agents != without]
    away = np.linalg.norm(moment.bodies.position[agents] - middle, axis=1)
    return agents[np.argsort(away)[:MOST_AGENTS]]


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
