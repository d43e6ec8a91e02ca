"""The nodes that tell how large someone is in the active camera's picture."""

import re

from ...base.nodes import Graph, Value

_PERSPECTIVE, _ORTHOGRAPHIC, _VERTICAL_FIT = 0, 1, 2  # Blender's numbers
_BESIDE = 1.5  # heights by which someone may be outside the picture and still count as in it
# Before Blender 4.5 no node reads a lens, so drivers do. Such simple ones run with scripts off.
_VARIABLES = {
    "kind": "camera.data.type",
    "lens": "camera.data.lens",
    "fit": "camera.data.sensor_fit",
    "wide": "camera.data.sensor_width",
    "tall": "camera.data.sensor_height",
    "span": "camera.data.ortho_scale",
    "right": "camera.data.shift_x",
    "up": "camera.data.shift_y",
    "x": "render.resolution_x",
    "y": "render.resolution_y",
    "percent": "render.resolution_percentage",
}
_SIDE = f"(y if fit == {_VERTICAL_FIT} else x if fit else max(x, y))"
_SENSOR = f"max(tall if fit == {_VERTICAL_FIT} else wide, 1)"
# Pixels for a unit at a distance of one.
_FOCUS = (
    f"percent / 100 * ({_SIDE} * lens / {_SENSOR} if kind == {_PERSPECTIVE} "
    f"else {_SIDE} / span if kind == {_ORTHOGRAPHIC} else x / pi)"
)
# Pixels from the lens's axis to the furthest corner.
_CORNER = "percent / 100 * (sqrt(x * x + y * y) / 2 + max(x, y) * (abs(right) + abs(up)))"


def _driven(graph: Graph, name: str, expression: str) -> Value:
    number = graph.number(name)
    driver = number.socket.driver_add("default_value").driver
    for word in sorted(_VARIABLES.keys() & set(re.findall(r"\w+", expression))):
        variable = driver.variables.new()
        variable.name, variable.type = word, "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property, target.data_path = "ACTIVE_SCENE", _VARIABLES[word]
        target.use_fallback_value = True
    driver.expression = expression
    return number


def apparent_size(unit_scale: float, graph: Graph, place: Value, height: Value) -> list[Value]:
    """Pixels of someone's height, which are 0 with no camera, and whether they are in view."""
    kind = _driven(graph, "Camera Type", "kind")
    focus, corner = _driven(graph, "Focus", _FOCUS), _driven(graph, "Corner", _CORNER)
    camera = graph.node("GeometryNodeInputActiveCamera")[0]
    eye, rotation = graph.node("GeometryNodeObjectInfo", camera, transform_space="RELATIVE")[1:3]
    undo = graph.node("FunctionNodeInvertRotation", rotation)[0]
    middle = place + graph.vector(0, 0, height / 2)
    seen = graph.node("FunctionNodeRotateVector", middle - eye, undo)[0]
    ahead = list(seen)[2] * -1
    # Beside and behind the camera, and all round a panorama, distance stands for depth.
    round_about = kind > _ORTHOGRAPHIC + 0.5
    depth = graph.either(round_about, ahead.at_least(seen.length() / 2), seen.length())
    flat = graph.math("COMPARE", kind, _ORTHOGRAPHIC, 0.1)
    magnified = focus / graph.either(flat, depth.at_least(0.01), unit_scale)
    aside = (seen * (1, 1, 0)).length() - height * _BESIDE
    in_view = (aside * magnified < corner) * (ahead > height * -_BESIDE)
    return [height * magnified, in_view.at_least(round_about)]
