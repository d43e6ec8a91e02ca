"""Measure a take, to help choose among many. None stands for a figure that does not apply."""

from collections import Counter
from typing import Any

import numpy as np

from ..blender.pipeline.scenery.camera import camera_view
from ..core.arrays import Array
from ..core.take import Take
from ..core.world.bodies import Posture
from ..core.world.clock import STEP

FIGURES = (
    *("people", "in_frame_mean", "in_frame_least", "nearest_to_camera_m"),
    *("walking_speed_m_s", "standing_share", "bumps"),
    *("arrived", "last_arrival_s", "left", "noticed", "blocked", "problems"),
)

_STRIDE = 6  # steps between the moments that are measured
_WALKING = 0.2  # m/s
_BUMP = 0.35  # metres between two people's middles
_CHEST = 0.7  # of the height
_VIEWS = 24  # frames at which the camera is read


def take_figures(take: Take) -> dict[str, Any]:
    tracks = take.tracks
    rows = np.arange(int(tracks.rows(np.array(0.0))), len(tracks.root), _STRIDE)
    root, posture = tracks.root[rows], tracks.posture[rows]
    on_foot = posture == Posture.ON_FOOT
    speeds = np.linalg.norm(np.diff(root[..., :2], axis=0), axis=2) / (_STRIDE * STEP)
    # Faster than anybody runs is a story's cut.
    speeds = speeds[on_foot[1:] & on_foot[:-1] & (speeds < 12)]
    walking = speeds[speeds > _WALKING]
    events = [event for event in take.events if event.time >= 0]
    kinds = Counter(event.kind for event in events)
    arrivals = [event.time for event in events if event.kind == "arrived"]
    return {
        "people": int((posture != Posture.ABSENT).any(axis=0).sum()),
        "walking_speed_m_s": _rounded(walking.mean()) if len(walking) else None,
        "standing_share": _rounded(1 - len(walking) / len(speeds)) if len(speeds) else None,
        "bumps": len(set().union(*map(_touching, root, on_foot))),
        "last_arrival_s": _rounded(max(arrivals)) if arrivals else None,
        **{kind: kinds[kind] for kind in ("arrived", "left", "noticed", "blocked")},
        "problems": len({event.subject for event in take.events if event.kind == "problem"}),
    }


def camera_figures(context: Any, take: Take) -> dict[str, Any]:
    """Of those whose chest is within the picture's edges, whether or not something hides it."""
    tracks, counts, distances = take.tracks, [], []
    chests = np.outer(take.heights, (0, 0, _CHEST)) + tracks.origin
    for frame in np.unique(np.linspace(0, take.frame_count - 1, _VIEWS).astype(int)).tolist():
        context.scene.frame_set(take.timeline.frame_start + frame)
        if (view := camera_view(context)) is None:
            return {}
        (eye, planes, _), row = view, tracks.rows(np.array(frame / take.fps))
        points = (tracks.root[row] + chests)[tracks.posture[row] != Posture.ABSENT]
        framed = points[(points @ planes[:, :3].T + planes[:, 3] >= 0).all(axis=1)]
        counts.append(len(framed))
        distances += np.sort(np.linalg.norm(framed - eye, axis=1))[:1].tolist()
    return {
        "in_frame_mean": _rounded(np.mean(counts)),
        "in_frame_least": min(counts),
        "nearest_to_camera_m": _rounded(min(distances)) if distances else None,
    }


def _touching(points: Array, counted: Array) -> set[tuple[int, int]]:
    """The pairs within `_BUMP`, by a sweep along a slant, on which no row of people lines up."""
    agents, pairs = np.flatnonzero(counted), set()
    along = points[agents, :2] @ np.array([0.8, 0.6])
    agents, along = agents[np.argsort(along)], np.sort(along)
    for apart in range(1, len(agents)):
        if not (near := along[apart:] - along[:-apart] < _BUMP).any():
            break
        ends = np.sort([agents[:-apart][near], agents[apart:][near]], axis=0)
        close = np.linalg.norm(points[ends[0]] - points[ends[1]], axis=1) < _BUMP
        pairs.update(zip(*ends[:, close].tolist(), strict=True))
    return pairs


def _rounded(value: Any) -> float:
    return round(float(value), 2)
