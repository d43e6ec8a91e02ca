"""Writing node groups as expressions, with the nodes that every supported Blender has."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import bpy

from .stamps import BAKED

_DATA_TYPES = {"VALUE": "FLOAT", "VECTOR": "FLOAT_VECTOR", "MATRIX": "FLOAT4X4"}
_ITEM_TYPES = {"VALUE": "FLOAT"}
_SOCKET_TYPES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}


def _socket_type(kind: str) -> str:
    return f"NodeSocket{_SOCKET_TYPES.get(kind, kind.title())}"


class Value:
    """An output socket. Arithmetic on it adds nodes; a comparison gives 0 or 1."""

    def __init__(self, graph: "Graph", socket: Any) -> None:
        self.graph, self.socket = graph, socket

    @property
    def kind(self) -> str:
        return self.socket.type

    def _with(self, operation: str, other: Any, swap: bool = False) -> "Value":
        pair = (other, self) if swap else (self, other)
        if any(isinstance(x, tuple) or getattr(x, "kind", "") in ("VECTOR", "RGBA") for x in pair):
            return self.graph.node("ShaderNodeVectorMath", *pair, operation=operation)[0]
        return self.graph.math(operation, *pair)

    def __add__(self, other: Any) -> "Value":
        return self._with("ADD", other)

    def __sub__(self, other: Any) -> "Value":
        return self._with("SUBTRACT", other)

    def __rsub__(self, other: Any) -> "Value":
        return self._with("SUBTRACT", other, swap=True)

    def __mul__(self, other: Any) -> "Value":
        return self._with("MULTIPLY", other)

    def __truediv__(self, other: Any) -> "Value":
        return self._with("DIVIDE", other)

    def __lt__(self, other: Any) -> "Value":
        return self.graph.math("LESS_THAN", self, other)

    def __gt__(self, other: Any) -> "Value":
        return self.graph.math("GREATER_THAN", self, other)

    def __mod__(self, other: Any) -> "Value":
        return self.graph.math("FLOORED_MODULO", self, other)

    def __matmul__(self, other: "Value") -> "Value":
        if other.kind == "MATRIX":
            return self.graph.node("FunctionNodeMatrixMultiply", self, other)[0]
        return self.graph.node("FunctionNodeTransformPoint", other, self)[0]

    def __iter__(self) -> Iterator["Value"]:
        return iter(self.graph.node("ShaderNodeSeparateXYZ", self))

    def floor(self) -> "Value":
        return self.graph.math("FLOOR", self)

    def at_most(self, other: Any) -> "Value":
        return self.graph.math("MINIMUM", self, other)

    def at_least(self, other: Any) -> "Value":
        return self.graph.math("MAXIMUM", self, other)

    def length(self) -> "Value":
        return self.graph.node("ShaderNodeVectorMath", self, operation="LENGTH")[0]


class Graph:
    """A node group in the making. `inputs` are names with their types, as in `Value.kind`."""

    TREE_TYPE: Any = "GeometryNodeTree"

    def __init__(self, name: str, inputs: Mapping[str, str], groups: dict | None = None) -> None:
        self.tree: Any = bpy.data.node_groups.new(name, self.TREE_TYPE)
        self.tree[BAKED] = True
        for label, kind in inputs.items():
            self.tree.interface.new_socket(label, socket_type=_socket_type(kind))
        self._groups: dict[str, Any] = {} if groups is None else groups
        # Each link updates the whole tree, so groups are kept small, and links are made last.
        self._links: list[tuple[Any, Any]] = []
        self._depths: dict[Any, int] = {}
        self.inputs = self.node("NodeGroupInput")[: len(inputs)]

    @cached_property
    def index(self) -> Value:
        return self.node("GeometryNodeInputIndex")[0]

    def group(self, name: str, make: Callable[..., Sequence[Value]], *inputs: Any) -> list[Value]:
        """The outputs of `make(graph, *inputs)`, which is written once, as a group of this name."""
        if name not in self._groups:
            kinds = [
                getattr(x, "kind", "STRING" if isinstance(x, str) else "VALUE") for x in inputs
            ]
            labels = {f"In {number}": kind for number, kind in enumerate(kinds, 1)}
            inner = Graph(f".IViHumans {name}", labels, self._groups)
            self._groups[name] = inner.finish(*make(inner, *inner.inputs))
        return self.node("GeometryNodeGroup", *inputs, node_tree=self._groups[name])

    def new(self, kind: str, **settings: Any) -> Any:
        node = self.tree.nodes.new(kind)
        for name, value in settings.items():
            setattr(node, name, value)
        return node

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, Value):
            self._links.append((value.socket, socket))
            depth = self._depths.get(value.socket.node, 0) + 1
            self._depths[socket.node] = max(depth, self._depths.get(socket.node, 0))
        elif socket.type == "VECTOR" and isinstance(value, int | float):
            socket.default_value = [value] * 3
        elif socket.type == "RGBA" and isinstance(value, tuple):
            socket.default_value = (*value[:3], 1)
        elif value is not None:
            socket.default_value = value

    def wire(self, node: Any, *inputs: Any) -> list[Value]:
        """Feed a node's inputs in order, skipping those given as None. Returns its outputs."""
        for socket, value in zip((s for s in node.inputs if s.enabled), inputs, strict=False):
            self.feed(socket, value)
        return [Value(self, socket) for socket in node.outputs if socket.enabled]

    def node(self, kind: str, *inputs: Any, **settings: Any) -> list[Value]:
        return self.wire(self.new(kind, **settings), *inputs)

    def math(self, operation: str, *inputs: Any) -> Value:
        return self.node("ShaderNodeMath", *inputs, operation=operation)[0]

    def number(self, name: str, value: float = 0.0) -> Value:
        """A Value node that can be found again by its name."""
        number = self.node("ShaderNodeValue", name=name, label=name)[0]
        number.socket.default_value = value
        return number

    def vector(self, *components: Any) -> Value:
        return self.node("ShaderNodeCombineXYZ", *components)[0]

    def matrix(self, *columns: Sequence[Any] | Value) -> Value:
        """An affine map, from its axes and its translation."""
        cells = [cell for n, column in enumerate(columns) for cell in (*column, float(n == 3))]
        return self.node("FunctionNodeCombineMatrix", *cells)[0]

    def weighted(self, values: Sequence[Value], weights: Sequence[Value]) -> Value:
        total = values[0] * weights[0]
        kind = "ShaderNodeVectorMath" if total.kind == "VECTOR" else "ShaderNodeMath"
        for value, weight in zip(values[1:], weights[1:], strict=True):
            total = self.node(kind, value, weight, total, operation="MULTIPLY_ADD")[0]
        return total

    def either(self, condition: Value, no: Any, yes: Any, kind: str = "FLOAT") -> Value:
        return self.node("GeometryNodeSwitch", condition, no, yes, input_type=kind)[0]

    def one_of(self, index: Value, options: Sequence[Any], kind: str = "INT") -> Value:
        node = self.new("GeometryNodeIndexSwitch", data_type=kind)
        for _ in options[len(node.index_switch_items) :]:
            node.index_switch_items.new()
        return self.wire(node, index, *options)[0]

    def named(self, name: str | Value, kind: str = "FLOAT") -> Value:
        return self.node("GeometryNodeInputNamedAttribute", name, data_type=kind)[0]

    def sample(self, geometry: Value, field: Value, index: Value) -> Value:
        kind = _DATA_TYPES.get(field.kind, field.kind)
        return self.node("GeometryNodeSampleIndex", geometry, field, index, data_type=kind)[0]

    def store(self, geometry: Value, name: str, field: Value) -> Value:
        kind, inputs = _DATA_TYPES.get(field.kind, field.kind), (geometry, None, name, field)
        return self.node("GeometryNodeStoreNamedAttribute", *inputs, data_type=kind)[0]

    def capture(self, geometry: Value, *fields: Value) -> list[Value]:
        """The geometry, and then the fields as they are on its points now."""
        node = self.new("GeometryNodeCaptureAttribute")
        names = [f"Value {number}" for number in range(len(fields))]
        for name, field in zip(names, fields, strict=True):
            node.capture_items.new(_ITEM_TYPES.get(field.kind, field.kind), name)
        for name, field in zip(names, fields, strict=True):
            self.feed(node.inputs[name], field)
        return [self.wire(node, geometry)[0], *(Value(self, node.outputs[n]) for n in names)]

    def geometry_of(self, obj: Any) -> Value:
        return self.node("GeometryNodeObjectInfo", obj)[4]

    def count(self, points: Value) -> Value:
        return self.node("GeometryNodeAttributeDomainSize", points, component="POINTCLOUD")[0]

    def join(self, *geometries: Value) -> Value:
        """In this order."""
        node = self.new("GeometryNodeJoinGeometry")
        for geometry in reversed(geometries):
            self.feed(node.inputs[0], geometry)
        return self.wire(node)[0]

    def gather(self, times: Value, make: Callable[[Value], Value]) -> Value:
        """What `make` gives for each number below `times`, joined in order."""
        last, first = self.new("GeometryNodeRepeatOutput"), self.new("GeometryNodeRepeatInput")
        first.pair_with_output(last)
        last.repeat_items.new("FLOAT", "Number")
        self.feed(first.inputs[0], times)
        gathered, number = self.wire(first)[-3:-1]
        return self.wire(last, self.join(gathered, make(number)), number + 1)[0]

    def finish(self, *outputs: Value) -> Any:
        for number, output in enumerate(outputs, 1):
            kind = _socket_type(output.kind)
            self.tree.interface.new_socket(f"Out {number}", in_out="OUTPUT", socket_type=kind)
        self.node("NodeGroupOutput", *outputs)
        for source, target in self._links:
            self.tree.links.new(source, target, verify_limits=False)
        filled: Counter[int] = Counter()
        for node in self.tree.nodes:
            depth = self._depths.get(node, 0)
            node.location, node.select = (220 * depth, -220 * filled[depth]), False
            filled[depth] += 1
        return self.tree
