"""`ShaderGraph`: a shader group in the making, with what all of them need."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from .....core.cast.shading import LUMA, REST
from ....base.nodes import Graph, Value

WHITE = (1.0, 1.0, 1.0)
# Cycles draws black after eight clear surfaces, unless the artist has allowed more.
MOST_VEILS = 6

# The inputs of a group whose map is dyed, with their defaults.
DYED = {"Colour": WHITE, "Roughness": 0.5, "Map": WHITE, "Map Mean": WHITE, "Contrast": 1.0}


class ShaderGraph(Graph):
    TREE_TYPE = "ShaderNodeTree"

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        """An input is a colour, a number, or a vector if its default is None."""
        kinds = {tuple: "RGBA", float: "VALUE", type(None): "VECTOR"}
        super().__init__(name, {label: kinds[type(value)] for label, value in defaults.items()})
        for socket, value in zip(self.tree.interface.items_tree, defaults.values(), strict=True):
            if value is not None:
                socket.default_value = (*value, 1) if isinstance(value, tuple) else value
        self._named = dict(zip(defaults, self.inputs, strict=True))

    def __getitem__(self, label: str) -> Value:
        return self._named[label]

    def shader(self, kind: str, settings: Mapping[str, Any] = {}, **inputs: Any) -> Value:
        """Its inputs are given by name, with underscores for spaces."""
        node = self.new(f"ShaderNode{kind}", **settings)
        sockets = {socket.identifier: socket for socket in node.inputs}
        for label, value in inputs.items():
            self.feed(sockets[label.replace("_", " ")], value)
        return Value(self, node.outputs[0])

    def attribute(self, name: str) -> list[Value]:
        """As a colour, a vector, a number and an alpha."""
        return self.node("ShaderNodeAttribute", attribute_name=name)

    @cached_property
    def rest(self) -> Value:
        return self.attribute(REST)[1]

    @cached_property
    def backfacing(self) -> Value:
        return Value(self, self.new("ShaderNodeNewGeometry").outputs["Backfacing"])

    @cached_property
    def too_deep(self) -> Value:
        """1 where a clear surface must be solid, lest what is behind it come out black."""
        path = self.new("ShaderNodeLightPath")
        depth, shadow = (
            Value(self, path.outputs[n]) for n in ("Transparent Depth", "Is Shadow Ray")
        )
        return (depth > MOST_VEILS - 0.5) * (1 - shadow)

    def noise(self, at: Value, size: float, detail: float = 0.0, flat: bool = False) -> Value:
        """From about -0.25 to 0.25, with features of this size."""
        node = self.new("ShaderNodeTexNoise", noise_dimensions="2D" if flat else "3D")
        return self.wire(node, at, 1 / size, detail, 0.6)[0] - 0.5

    def ramp(self, value: Value, start: Any, end: Any, low: Any = 0.0, high: Any = 1.0) -> Value:
        return self.node("ShaderNodeMapRange", value, start, end, low, high)[0]

    def mix(self, share: Any, first: Any, second: Any) -> Value:
        """Of two colours."""
        return self.node("ShaderNodeMix", share, first, second, data_type="RGBA")[0]

    def dot(self, first: Value, second: Any) -> Value:
        return self.node("ShaderNodeVectorMath", first, second, operation="DOT_PRODUCT")[0]

    def lightness(self) -> Value:
        """The map against its own mean: 1 where it is average."""
        ratio = self.dot(self["Map"], LUMA) / self.dot(self["Map Mean"], LUMA).at_least(1e-4)
        return self.math("POWER", ratio.at_least(1e-3), self["Contrast"])

    def bump(self, metres: Value, normal: Value | None = None) -> Value:
        """The group needs the input Metre: that length in the scene's units."""
        return self.shader("Bump", Height=metres, Distance=self["Metre"], Normal=normal)
