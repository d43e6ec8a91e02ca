"""Work out a material's transparency and displacement from its nodes.

Every value is (points, 3), or (1, 3) where it is the same all over. A shader's is the colour that
passes straight through it. A surface is taken to be seen from the front, and head on.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import bpy
import numpy as np
from mathutils import Euler

from ....core.arrays import Array
from .patterns import FUNCTIONS, PATTERNS, worked_out
from .pictures import picture_at

_FROSTED = 0.3  # the roughness from which glass shows no shapes
_LUMINANCE = np.array([[0.2126], [0.7152], [0.0722]])
_MATH: dict[str, Callable[..., Any]] = {
    "ADD": lambda a, b, _: a + b,
    "SUBTRACT": lambda a, b, _: a - b,
    "MULTIPLY": lambda a, b, _: a * b,
    "DIVIDE": lambda a, b, _: a / np.where(b == 0, np.inf, b),
    "MULTIPLY_ADD": lambda a, b, c: a * b + c,
    "POWER": lambda a, b, _: np.abs(a) ** b,
    "MINIMUM": lambda a, b, _: np.minimum(a, b),
    "MAXIMUM": lambda a, b, _: np.maximum(a, b),
    "LESS_THAN": lambda a, b, _: 1.0 * (a < b),
    "GREATER_THAN": lambda a, b, _: 1.0 * (a > b),
    "COMPARE": lambda a, b, c: 1.0 * (np.abs(a - b) <= np.maximum(c, 1e-5)),
    "ROUND": lambda a, *_: np.floor(a + 0.5),
    "FLOOR": lambda a, *_: np.floor(a),
    "CEIL": lambda a, *_: np.ceil(a),
    "ABSOLUTE": lambda a, *_: np.abs(a),
}
_BLENDS: dict[str, Callable[..., Any]] = {
    "MULTIPLY": np.multiply,
    "ADD": np.add,
    "SUBTRACT": np.subtract,
    "DARKEN": np.minimum,
    "LIGHTEN": np.maximum,
}
_PASS_ON = ("REROUTE", "RGBTOBW")
_ADJUST = ("CURVE_RGB", "HUE_SAT", "BRIGHTCONTRAST", "GAMMA")  # taken to change little


class Points(Protocol):
    """The places on a mesh at which its material is asked."""

    def uv(self, layer: str) -> Array:
        """(n, 2). An empty name stands for the layer that renders."""
        ...

    def colour(self, attribute: str) -> Array:
        """(n, 4) or (1, 4)."""
        ...

    def object_value(self, path: str) -> Array:
        """(1, 4) a setting or a custom property, as a colour."""
        ...

    def place(self, space: Any) -> Array:
        """(n, 3) as "Generated", "Object" or "Position" gives it, or in another object's space."""
        ...

    def normal(self) -> Array:
        """(n, 3) in the object's space."""
        ...

    def size(self) -> float:
        """The object's scale."""
        ...


Dial = tuple[Any, str]  # what a result depends on: its owner (None for the object), and its path


def clearness(material: Any, engine: str, points: Points) -> Array:
    """(n,) or (1,), from 0 for opaque to 1."""
    if material is None:
        return np.zeros(1)
    plain = np.array([1.0 - material.diffuse_color[3]])
    if not (output := _output(material, engine)):
        return plain
    if output.inputs["Surface"].is_linked:
        with np.errstate(all="ignore"):
            passed = _Tree(material.node_tree, points).value(output.inputs["Surface"])
        clear = np.nan_to_num(passed).max(axis=1).clip(0, 1)
    else:
        clear = np.array([float(output.inputs["Volume"].is_linked)])
    return np.maximum(clear, plain) if engine == "BLENDER_WORKBENCH" else clear


def is_displaced(material: Any, engine: str) -> bool:
    """It moves vertices in a render, and does not only shade them."""
    if material is None or material.displacement_method == "BUMP" or "WORKBENCH" in engine:
        return False
    output = _output(material, engine)
    return bool(output and output.inputs["Displacement"].is_linked)


def displacement(material: Any, engine: str, points: Points) -> Array:
    """(n, 3) or (1, 3) in the object's space, of a material that `is_displaced`."""
    tree = _Tree(material.node_tree, points)
    with np.errstate(all="ignore"):
        offsets = tree.value(_output(material, engine).inputs["Displacement"])
    return np.nan_to_num(offsets) * any(name == "space" for _, name in tree.read)


def dials_read(material: Any, engine: str) -> list[Dial]:
    """All that its clearness and its displacement depend on."""
    if not (output := _output(material, engine)):
        return []
    tree = _Tree(material.node_tree, _Anywhere())
    with np.errstate(all="ignore"):
        for name in ("Surface", *["Displacement"] * is_displaced(material, engine)):
            tree.value(output.inputs[name])
    return tree.read


class _Anywhere:
    def uv(self, layer: str) -> Array:
        return np.full((1, 2), 0.5)

    def colour(self, attribute: str) -> Array:
        return np.full((1, 4), 0.5)

    def object_value(self, path: str) -> Array:
        return self.colour("")

    def place(self, space: Any) -> Array:
        return _even(0.5)

    def normal(self) -> Array:
        return _even(0.5)

    def size(self) -> float:
        return 1.0


def is_fog(material: Any, engine: str) -> bool:
    """It has a volume and no surface."""
    output = material and _output(material, engine)
    return bool(
        output and output.inputs["Volume"].is_linked and not output.inputs["Surface"].is_linked
    )


def _output(material: Any, engine: str) -> Any:
    # From Blender 5.0 on, a material always uses its nodes.
    if not material.node_tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    return material.node_tree.get_output_node("EEVEE" if "EEVEE" in engine else "CYCLES")


def _even(value: Any) -> Array:
    return np.broadcast_to(np.array(value, float).ravel()[:3], (1, 3))


def _spread(column: Array) -> Array:
    return np.repeat(column.reshape(-1, 1), 3, axis=1)


def _mixed(share: Array, first: Callable[[], Array], second: Callable[[], Array]) -> Array:
    """A side that has no share is not worked out, as it may read a large picture."""
    if not share.any():
        return first()
    return second() if (share == 1).all() else first() * (1 - share) + second() * share


class _Tree:
    """A material's nodes, or those of one use of a group."""

    def __init__(
        self, tree: Any, points: Points, caller: "tuple[_Tree, Any] | None" = None
    ) -> None:
        self._tree, self._points, self._caller = tree, points, caller
        self._known: dict[Any, Array] = {}
        self.read: list[Dial] = caller[0].read if caller else []

    @cached_property
    def _links(self) -> dict[Any, Any]:
        links = (link for link in self._tree.links if link.is_valid and not link.is_muted)
        return {link.to_socket: link.from_socket for link in links}

    def value(self, socket: Any) -> Array:
        """Of an input."""
        if (source := self._links.get(socket)) is None:
            self.read += [(socket, "default_value")] * hasattr(socket, "default_value")
            return _even(getattr(socket, "default_value", 0.0))
        if source not in self._known:
            self._known[source] = _even(0.0)  # in case the links go round in a circle
            self._known[source] = self._result(source.node, source)
        value = self._known[source]
        if socket.type == "SHADER" and source.type != "SHADER":  # a bare colour glows
            return _even(0.0)
        if socket.type == "VALUE" and source.type in ("RGBA", "VECTOR"):
            return _spread(value @ _LUMINANCE if source.type == "RGBA" else value.mean(axis=1))
        return value

    def _result(self, node: Any, output: Any) -> Array:
        if node.mute:
            through = (k.from_socket for k in node.internal_links if k.to_socket == output)
            return next(map(self.value, through), _even(0.0))
        if node.type in _PASS_ON:
            return self.value(node.inputs[0])
        if node.type in _ADJUST:
            return self.value(node.inputs["Color"])
        if rule := getattr(self, f"_{node.type.lower()}", None):
            return rule(node, output)
        if node.type in (*PATTERNS, *FUNCTIONS):
            return self._by_blender(node, output)
        # Any other shader is opaque, and any other value is taken at its middle.
        return _even(0.0 if output.type == "SHADER" else 0.5)

    def _by_blender(self, node: Any, output: Any) -> Array:
        inputs = {each.identifier: self.value(each) for each in node.inputs if each.enabled}
        if (
            node.type in PATTERNS
            and "Vector" in inputs
            and node.inputs["Vector"] not in self._links
        ):
            inputs["Vector"] = self._points.place("Generated")
        if isinstance(self._points, _Anywhere):
            return _even(0.5)
        return worked_out(node, output, inputs)

    def _inputs(self, node: Any) -> list[Array]:
        return [self.value(socket) for socket in node.inputs if socket.enabled]

    def _group(self, node: Any, output: Any) -> Array:
        nodes = node.node_tree.nodes if node.node_tree else ()
        ends = [each for each in nodes if each.type == "GROUP_OUTPUT" and each.is_active_output]
        inner = _Tree(node.node_tree, self._points, (self, node))
        return inner._named(ends[0], output.identifier) if ends else _even(0.0)

    def _group_input(self, _node: Any, output: Any) -> Array:
        if self._caller is None:
            return _even(0.0)
        return self._caller[0]._named(self._caller[1], output.identifier)

    def _named(self, node: Any, identifier: str) -> Array:
        sockets = (socket for socket in node.inputs if socket.identifier == identifier)
        return next(map(self.value, sockets), _even(0.0))

    def _bsdf_transparent(self, node: Any, _output: Any) -> Array:
        return self.value(node.inputs["Color"])

    def _bsdf_glass(self, node: Any, _output: Any, colour: str = "Color") -> Array:
        # With the index of air it bends no ray, however rough it is.
        sharp = self._named(node, "Roughness") < _FROSTED
        sharp = sharp | (np.abs(self._named(node, "IOR") - 1) < 0.02)
        return self._named(node, colour) * sharp

    _bsdf_refraction = _bsdf_glass

    def _bsdf_principled(self, node: Any, output: Any) -> Array:
        def glass() -> Array:
            tint = np.sqrt(np.maximum(self._bsdf_glass(node, output, "Base Color"), 0))
            return tint * (1 - self._named(node, "Metallic").clip(0, 1))

        through = self._named(node, "Transmission Weight").clip(0, 1)
        alpha = self._named(node, "Alpha").clip(0, 1)
        return 1 - alpha + alpha * _mixed(through, lambda: _even(0.0), glass)

    def _eevee_specular(self, node: Any, _output: Any) -> Array:
        return self._named(node, "Transparency")

    def _mix_shader(self, node: Any, _output: Any) -> Array:
        share, first, second = node.inputs
        # Most patterns only blend two opaque shaders, and need not be worked out.
        if share in self._links and not (self.value(first).any() or self.value(second).any()):
            return _even(0.0)
        return _mixed(
            self.value(share).clip(0, 1), lambda: self.value(first), lambda: self.value(second)
        )

    def _add_shader(self, node: Any, _output: Any) -> Array:
        return np.add(*self._inputs(node))

    def _light_path(self, _node: Any, output: Any) -> Array:
        return _even(output.name == "Is Camera Ray")

    def _new_geometry(self, _node: Any, output: Any) -> Array:
        if output.name == "Position":
            self.read.append((None, "matrix_world"))
            return self._points.place("Position")
        return _even(0.0 if output.name == "Backfacing" else 0.5)

    def _displacement(self, node: Any, _output: Any) -> Array:
        self.read.append((node, "space"))
        height, middle, scale = (self._named(node, n) for n in ("Height", "Midlevel", "Scale"))
        scale = scale / (self._points.size() if node.space == "WORLD" else 1)
        return (height - middle) * scale * self._points.normal()

    def _fresnel(self, node: Any, _output: Any) -> Array:
        index = self._named(node, "IOR")
        return ((index - 1) / (index + 1)) ** 2

    def _layer_weight(self, _node: Any, _output: Any) -> Array:
        return _even(0.1)

    def _value(self, _node: Any, output: Any) -> Array:
        self.read.append((output, "default_value"))
        return _even(output.default_value)

    _rgb = _value

    def _math(self, node: Any, output: Any) -> Array:
        rule = _MATH.get(node.operation)
        value = rule(*map(self.value, node.inputs)) if rule else self._by_blender(node, output)
        return value.clip(0, 1) if node.use_clamp else value

    def _invert(self, node: Any, _output: Any) -> Array:
        share, colour = self._inputs(node)
        return colour + share * (1 - 2 * colour)

    def _clamp(self, node: Any, _output: Any) -> Array:
        return np.clip(*self._inputs(node))

    def _map_range(self, node: Any, _output: Any) -> Array:
        value, low, high, least, most = self._inputs(node)[:5]
        share = (value - low) / (high - low)
        return least + (most - least) * (share.clip(0, 1) if node.clamp else share)

    def _mix(self, node: Any, _output: Any) -> Array:
        share, first, second = self._inputs(node)
        if getattr(node, "data_type", "RGBA") == "RGBA" and node.blend_type in _BLENDS:
            second = _BLENDS[node.blend_type](first, second)
        return first + (second - first) * share.clip(0, 1)

    _mix_rgb = _mix

    def _valtorgb(self, node: Any, output: Any) -> Array:
        self.read += [(e, name) for e in node.color_ramp.elements for name in ("position", "color")]
        table = np.array([node.color_ramp.evaluate(step / 255) for step in range(256)])
        shares = np.nan_to_num(self.value(node.inputs[0])[:, 0]).clip(0, 1)
        return _part(table[(shares * 255).round().astype(np.int64)], output)

    def _separate_color(self, node: Any, output: Any) -> Array:
        return _spread(self.value(node.inputs[0])[:, list(node.outputs).index(output)])

    _sepxyz = _separate_color

    def _object_info(self, _node: Any, output: Any) -> Array:
        known = output.name in ("Color", "Alpha")
        self.read += [(None, "color")] * known
        return _part(self._points.object_value("color"), output) if known else _even(0.5)

    def _vertex_color(self, node: Any, output: Any) -> Array:
        return _part(self._points.colour(node.layer_name), output)

    def _attribute(self, node: Any, output: Any) -> Array:
        if node.attribute_type != "GEOMETRY":
            path = f'["{bpy.utils.escape_identifier(node.attribute_name)}"]'
            self.read.append((None, path))
            return _part(self._points.object_value(path), output)
        return _part(self._points.colour(node.attribute_name), output)

    def _uvmap(self, node: Any, _output: Any) -> Array:
        return np.pad(self._points.uv(getattr(node, "uv_map", "")), ((0, 0), (0, 1)))

    def _tex_coord(self, node: Any, output: Any) -> Array:
        if output.name == "Object" and node.object:
            self.read += [(node.object, "matrix_world"), (None, "matrix_world")]
            return self._points.place(node.object)
        if output.name in ("Generated", "Object"):
            return self._points.place(output.name)
        return self._uvmap(node, output)  # The others lay it out otherwise, with the same cover.

    def _mapping(self, node: Any, _output: Any) -> Array:
        names = ("Vector", "Location", "Rotation", "Scale")
        vector, shift, angles, scale = (self._named(node, name) for name in names)
        turn = np.array(Euler(angles[0].tolist()).to_matrix())
        if node.vector_type == "TEXTURE":
            return (vector - shift) @ turn / scale
        return (vector * scale) @ turn.T + shift * (node.vector_type == "POINT")

    def _tex_image(self, node: Any, output: Any) -> Array:
        def places() -> Array:
            vector = node.inputs["Vector"]
            flat = vector in self._links and node.projection == "FLAT"
            return self.value(vector)[:, :2] if flat else self._points.uv("")

        return _part(picture_at(node, places, only_alpha=output.name == "Alpha"), output)


def _part(colours: Array, output: Any) -> Array:
    """What an output gives of (n, 4) colours."""
    return _spread(colours[:, 3]) if output.name == "Alpha" else colours[:, :3]
