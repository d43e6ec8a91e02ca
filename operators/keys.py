"""Read keys and gestures so that a mouse, a trackpad and a Mac's keyboard all serve."""

from typing import Any

from ..ivihumans_addon.blender.base.drawing import ui_scale

_STEP = 1.2
_PIXELS_A_STEP = 40
# The wheel goes as in proportional editing.
_STEPS = {
    "WHEELUPMOUSE": -1,
    "WHEELDOWNMOUSE": 1,
    "PAGE_DOWN": -1,
    "PAGE_UP": 1,
    "LEFT_BRACKET": -1,
    "RIGHT_BRACKET": 1,
}


def holds_ctrl(event: Any) -> bool:
    """Or Cmd, which Blender takes for Ctrl on a Mac."""
    return event.ctrl or event.oskey


def size_factor(event: Any) -> float | None:
    """How much larger the wheel, a key, a swipe or a pinch makes a size. None for other events."""
    if event.type == "TRACKPADPAN":
        steps = (event.mouse_y - event.mouse_prev_y) / (_PIXELS_A_STEP * ui_scale())
    elif event.type == "TRACKPADZOOM":
        # Spreading the fingers is negative, and zooms in as the wheel does.
        steps = (event.mouse_x - event.mouse_prev_x) / (_PIXELS_A_STEP * ui_scale())
    elif event.type in _STEPS and event.value == "PRESS":
        steps = _STEPS[event.type]
    else:
        return None
    return _STEP**steps
