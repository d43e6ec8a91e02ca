"""The crowd's modifier: who is drawn how finely, and their bodies."""

from functools import partial
from typing import Any, NamedTuple

from ....core.cast.rigid_parts import PARTS
from ....core.cast.skinning import INFLUENCES
from ....core.motion.loops import Range
from ....core.take import Timeline
from ...base.nodes import Graph, Value
from .lens import apparent_size
from .posing import CourseFields, posed
from .settings import DIALS

INFLUENCE = "ivihumans_bone_{}"  # on a full mesh: a bone's number, plus half its weight
FAR_SHARE = 1 / 3  # of the size above which people are full: below it they are coarse
# A realistic person's full mesh is so heavy that only some get it: those this many times that
# size, and at most this share of the full ones. For the rest, the light mesh bends in its place.
NEAR_TIMES, _NEAR_SHARE = 2, 1 / 25
_INSTANT = 0.01  # seconds over which the limbs' velocity is taken
_BUNCH = 16  # Joining instances costs the square of their number, so they are joined in bunches.


class Stock(NamedTuple):
    """The objects that the nodes read."""

    courses: Any
    poses: Any
    wholes: list[Any]  # of each body: the mesh that stands for its full one, then that
    parts: Any  # a collection: each body's light parts, then its coarse ones, in order of name
    bones: int  # the most that a body has
    tints: list[str]  # attributes of a person that the materials read from the instances


def crowd_tree(stock: Stock, scope: Range, timeline: Timeline) -> Any:
    graph = Graph("IViHumans Crowd", {"Geometry": "GEOMETRY"})
    graph.tree.is_modifier = True
    full_above, most_full, most_in_viewport = map(graph.number, DIALS.values())
    in_viewport = graph.node("GeometryNodeIsViewport")[0]
    frame = graph.node("GeometryNodeInputSceneTime")[1] - timeline.frame_start
    seconds = frame / timeline.fps

    # Who is there, and how finely, holds for a whole frame, and so while the shutter is open.
    tables = graph.geometry_of(stock.courses), graph.geometry_of(stock.poses)
    moment = CourseFields(graph, tables[0], (frame + 0.499).floor() / timeline.fps)
    people = graph.store(graph.inputs[0], "number", graph.index)
    people = graph.node("GeometryNodeMeshToPoints", people, moment.present() * graph.named("shown"))
    lens = partial(apparent_size, timeline.unit_scale)
    size, in_view = graph.group("Lens", lens, moment.place(), graph.named("height"))
    people, size, claim = graph.capture(people[0], size, size * in_view)
    people = graph.node("GeometryNodeSortElements", people, None, None, claim * -1)[0]
    closest = (claim > full_above * NEAR_TIMES) * (graph.index < most_full * _NEAR_SHARE)
    people = graph.store(people, "mesh", graph.named("body") * 2 + closest)
    room = graph.index < graph.either(in_viewport, most_full, most_in_viewport)
    near, others = graph.node("GeometryNodeSeparateGeometry", people, (claim > full_above) * room)

    def pose(*inputs: Any) -> Value:
        return graph.group("Pose", partial(posed, scope), *tables, *inputs)[0]

    coarse = (size > 0) * (size < full_above * FAR_SHARE)
    parts = pose(others, seconds, 1, PARTS)
    bones = (pose(near, time, 1 + PARTS, stock.bones) for time in (seconds, seconds + _INSTANT))
    jointed = graph.group("Jointed", partial(_jointed, stock), others, coarse, parts)
    skinned = graph.group("Skinned", partial(_skinned, stock), near, *bones)
    return graph.finish(graph.join(*jointed, *skinned))


def _placed(graph: Graph, instances: Value, matrix: Value, number: Value) -> list[Value]:
    """The number is what a renderer follows an instance by, from one moment to the next."""
    instances = graph.node("GeometryNodeSetInstanceTransform", instances, None, matrix)[0]
    inputs = instances, None, "id", number
    return graph.node(
        "GeometryNodeStoreNamedAttribute", *inputs, data_type="INT", domain="INSTANCE"
    )


def _tinted(stock: Stock, graph: Graph, instances: Value, people: Value, person: Value) -> Value:
    for name in stock.tints:
        tint = graph.sample(people, graph.named(name, "FLOAT_VECTOR"), person)
        kind = {"data_type": "FLOAT_VECTOR", "domain": "INSTANCE"}
        instances = graph.node(
            "GeometryNodeStoreNamedAttribute", instances, None, name, tint, **kind
        )[0]
    return instances


def _jointed(stock: Stock, graph: Graph, people: Value, coarse: Value, parts: Value) -> list[Value]:
    person, part = ((graph.index + 0.5) / PARTS).floor(), graph.index % PARTS
    first = graph.sample(people, (graph.named("body") * 2 + coarse) * PARTS, person)
    meshes = graph.node("GeometryNodeCollectionInfo", stock.parts, True, True)[0]
    points = graph.node("GeometryNodePoints", graph.count(parts))[0]
    instances = graph.node("GeometryNodeInstanceOnPoints", points, None, meshes, True, first + part)
    root, pose = (graph.named(name, "FLOAT4X4") for name in ("root", "pose"))
    number = graph.sample(people, graph.named("number"), person) * (PARTS + 1) + part
    tinted = _tinted(stock, graph, instances[0], people, person)
    return _placed(graph, tinted, graph.sample(parts, root @ pose, graph.index), number)


def _skin(graph: Graph, bones: Value, first: Value) -> list[Value]:
    """Where each point of a full mesh goes, whose person's bones begin at `first`."""
    rest, pose = graph.node("GeometryNodeInputPosition")[0], graph.named("pose", "FLOAT4X4")
    influences = [graph.named(INFLUENCE.format(rank)) for rank in range(INFLUENCES)]
    places = [graph.sample(bones, pose, each.floor() + first) @ rest for each in influences]
    return [graph.weighted(places, [each % 1 * 2 for each in influences])]


def _skinned(stock: Stock, graph: Graph, people: Value, now: Value, soon: Value) -> list[Value]:
    """A mesh for each person, so that one's coming or going leaves the others' blur alone."""
    count, in_viewport = graph.count(people), graph.node("GeometryNodeIsViewport")[0]

    def body(person: Value) -> Value:
        which = graph.sample(people, graph.named("mesh"), person)
        mesh = graph.geometry_of(graph.one_of(which, stock.wholes, "OBJECT"))
        here, next_ = (graph.group("Skin", _skin, b, person * stock.bones)[0] for b in (now, soon))
        # Cycles blurs by this attribute, where the next moment might hold another mesh or none.
        moving = graph.store(mesh, "velocity", (next_ - here) / _INSTANT)
        mesh = graph.either(in_viewport, moving, mesh, "GEOMETRY")
        mesh = graph.node("GeometryNodeSetPosition", mesh, None, here)[0]
        return graph.node("GeometryNodeGeometryToInstance", mesh)[0]

    def bunch(number: Value) -> Value:
        first = number * _BUNCH
        return graph.gather((count - first).at_most(_BUNCH), lambda each: body(first + each))

    instances = graph.gather(graph.math("CEIL", count / _BUNCH), bunch)
    root = graph.sample(now, graph.named("root", "FLOAT4X4"), graph.index * stock.bones)
    number = graph.sample(people, graph.named("number"), graph.index) * (PARTS + 1) + PARTS
    return _placed(graph, _tinted(stock, graph, instances, people, graph.index), root, number)
