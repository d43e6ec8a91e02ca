"""Keyframes that change a held value in a step, in whatever order the steps are added.

A step has two keys: one at its frame, and one just before that holds the value until then.
"""

from math import inf
from typing import Any

import bpy

from ...base.animation_data import curves_played_by

_HOLD = "MOVING_HOLD"  # the type of a key that only holds


def _curve(row: Any, name: str) -> Any:
    animation, path = row.id_data.animation_data, row.path_from_id(name)
    curves = curves_played_by(animation) if animation and animation.action else []
    return next((curve for curve in curves if curve.data_path == path), None)


def _keys(row: Any, name: str) -> dict[float, Any]:
    curve = _curve(row, name)
    return {key.co.x: key for key in curve.keyframe_points} if curve else {}


def _key(row: Any, name: str, frame: float, value: Any, kind: str = "KEYFRAME") -> None:
    setattr(row, name, value)
    row.keyframe_insert(name, frame=frame)
    key = _keys(row, name)[frame]
    key.type = kind
    if kind == _HOLD:
        key.interpolation = "CONSTANT"  # A run steps between frames too.


def has_steps(rows: list[Any]) -> bool:
    return any(key.type == _HOLD for row in rows for key in _keys(row, "held").values())


def key_step(rows: list[Any], chosen: Any, number: float | None, frame: float) -> None:
    """Of the rows of one property set, hold `chosen` alone, from this frame until the next step.

    From the start, if the frame is minus infinity.
    """
    keys = (each for row in rows for each in _keys(row, "held").items())
    end = min((at for at, key in keys if at > frame and key.type != _HOLD), default=inf)
    for row in rows:
        values = {"held": row == chosen}
        values |= {"number": number} if row == chosen and number is not None else {}
        for name, value in values.items():
            curve, known = _curve(row, name), _keys(row, name)
            before, after = (
                type(value)(curve.evaluate(at) if curve and abs(at) < inf else getattr(row, name))
                for at in (frame - 1, end)
            )
            if frame > -inf and frame - 1 not in known:
                _key(row, name, frame - 1, before, _HOLD)
            if end < inf and end not in known:
                _key(row, name, end, after)
            if frame + 1 < end < inf:
                _key(row, name, end - 1, value, _HOLD)
            if frame > -inf:
                _key(row, name, frame, value)
            now = _curve(row, name).evaluate(bpy.context.scene.frame_current_final)
            setattr(row, name, type(value)(now))
