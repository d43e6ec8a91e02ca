"""The crowd's modifier: who is drawn how finely, and their bodies."""

from typing import Any, NamedTuple

from ...core.body.crowd.jointing import PARTS
from ...core.body.crowd.loops import Range
from ...core.body.crowd.skins import INFLUENCES
from ...core.take import Timeline
from .lens import apparent_size
from .nodes import Graph, Value
from .posing import VECTOR, Moment, posing_group

# The Value nodes that follow the scene's settings.
DIALS = {
    "full_above": "Full Above",
    "most_full": "Most Full",
    "most_full_in_viewport": "Most Full in Viewport",
}
INFLUENCE = "ivihumans_bone_{}"  # on a full mesh: a bone's number, plus half its weight
FAR_SHARE = 1 / 3  # of the size above which people are full: below it they are coarse
_INSTANT = 0.01  # seconds over which the limbs' velocity is taken
_BUNCH = 16  # Joining instances costs the square of their number, so they are joined in bunches.


class Stock(NamedTuple):
    """The objects that the nodes read."""

    courses: Any
    poses: Any
    wholes: list[Any]  # the full mesh of each body
    parts: Any  # a collection: each body's light parts, then its coarse ones, in order of name
    bones: int  # the most that a body has


def crowd_tree(stock: Stock, scope: Range, timeline: Timeline) -> Any:
    graph = Graph("IViHumans Crowd", geometry="Geometry")
    graph.tree.is_modifier = True
    full_above, most_full, most_in_viewport = map(graph.number, DIALS.values())
    in_viewport = graph.node("GeometryNodeIsViewport")[0]
    frame = graph.node("GeometryNodeInputSceneTime")[1] - timeline.frame_start
    seconds = frame / timeline.fps

    # Who is there, and how finely, holds for a whole frame, and so while the shutter is open.
    moment = Moment(graph, stock.courses, (frame + 0.499).floor() / timeline.fps)
    people = graph.store(graph.inputs[0], "number", graph.index)
    people = graph.node("GeometryNodeMeshToPoints", people, moment.present() * graph.named("shown"))
    place = moment.line("position") + graph.named("offset", VECTOR)
    size, in_view = apparent_size(graph, place, graph.named("height"), timeline.unit_scale)
    people, size, claim = graph.capture(people[0], size, size * in_view)
    people = graph.node("GeometryNodeSortElements", people, None, None, claim * -1)[0]
    room = graph.index < graph.either(in_viewport, most_full, most_in_viewport)
    near, others = graph.node("GeometryNodeSeparateGeometry", people, (claim > full_above) * room)

    group = posing_group(stock.courses, stock.poses, scope)

    def posed(*inputs: Any) -> Value:
        return graph.node("GeometryNodeGroup", *inputs, node_tree=group)[0]

    coarse = (size > 0) * (size < full_above * FAR_SHARE)
    jointed = _jointed(graph, stock, others, coarse, posed(others, seconds, 1, PARTS))
    now, soon = (
        posed(near, time, 1 + PARTS, stock.bones) for time in (seconds, seconds + _INSTANT)
    )
    return graph.finish(graph.join(jointed, _skinned(graph, stock, near, now, soon, in_viewport)))


def _placed(graph: Graph, instances: Value, matrix: Value, number: Value) -> Value:
    """The number is what a renderer follows an instance by, from one moment to the next."""
    instances = graph.node("GeometryNodeSetInstanceTransform", instances, None, matrix)[0]
    inputs = instances, None, "id", number
    return graph.node(
        "GeometryNodeStoreNamedAttribute", *inputs, data_type="INT", domain="INSTANCE"
    )[0]


def _jointed(graph: Graph, stock: Stock, people: Value, coarse: Value, posed: Value) -> Value:
    person, part = ((graph.index + 0.5) / PARTS).floor(), graph.index % PARTS
    first = graph.sample(people, (graph.named("body") * 2 + coarse) * PARTS, person)
    parts = graph.node("GeometryNodeCollectionInfo", stock.parts, True, True)[0]
    points = graph.node("GeometryNodePoints", graph.count(posed))[0]
    instances = graph.node("GeometryNodeInstanceOnPoints", points, None, parts, True, first + part)
    root, pose = (graph.named(name, "FLOAT4X4") for name in ("root", "pose"))
    number = graph.sample(people, graph.named("number"), person) * (PARTS + 1) + part
    return _placed(graph, instances[0], graph.sample(posed, root @ pose, graph.index), number)


def _skinned(
    graph: Graph, stock: Stock, people: Value, now: Value, soon: Value, in_viewport: Value
) -> Value:
    """A mesh for each person, so that one's coming or going leaves the others' blur alone."""
    count = graph.count(people)

    def body(person: Value) -> Value:
        which = graph.sample(people, graph.named("body"), person)
        mesh = graph.geometry_of(graph.one_of(which, stock.wholes, "OBJECT"))
        rest, pose = graph.node("GeometryNodeInputPosition")[0], graph.named("pose", "FLOAT4X4")
        influences = [graph.named(INFLUENCE.format(rank)) for rank in range(INFLUENCES)]
        cells = [each.floor() + person * stock.bones for each in influences]
        weights = [each % 1 * 2 for each in influences]
        here, next_ = (
            graph.weighted([graph.sample(posed, pose, cell) @ rest for cell in cells], weights)
            for posed in (now, soon)
        )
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
    return _placed(graph, instances, root, number)
