"""The nodes that read people's courses at a time, and blend their loops into matrices."""

from functools import cache
from itertools import accumulate
from typing import Any

from ...core.body.crowd.courses import INTERVAL, MARGIN, STEPS_A_SAMPLE, UNITS
from ...core.body.crowd.loops import REST_SECONDS, Range
from .nodes import Graph, Value

AXES = ("x", "y", "z", "position")  # the attributes of a matrix in the table of poses
VECTOR = "FLOAT_VECTOR"


class Moment:
    """Fields on the people's points: their courses at one time."""

    def __init__(self, graph: Graph, courses: Any, seconds: Value) -> None:
        self.graph, self.courses = graph, graph.geometry_of(courses)
        place = (seconds / INTERVAL).at_least(-1) + MARGIN
        self.share = place % 1
        own, last = place.floor() - graph.named("first"), graph.named("count") - 1
        start = graph.named("start")
        self._row = cache(lambda ahead: (own + ahead).at_least(0).at_most(last) + start)

    def _samples(self, name: str, *ahead: int) -> list[Value]:
        field = self.graph.named(name, VECTOR if name == "position" else "FLOAT")
        return [self.graph.sample(self.courses, field, self._row(each)) for each in ahead]

    def splines(self, *names: str) -> list[Value]:
        """By Catmull and Rom."""
        on, back = self.share, 1 - self.share
        before, after = on * back * back * -0.5, on * on * back * -0.5
        weights = [before, back + after - before * 2, on + before - after * 2, after]
        return [self.graph.weighted(self._samples(name, -1, 0, 1, 2), weights) for name in names]

    def line(self, name: str) -> Value:
        before, after = self._samples(name, 0, 1)
        return (before + (after - before) * self.share) * UNITS.get(name, 1.0)

    def present(self) -> Value:
        bit = self.graph.math("POWER", 2, (self.share * STEPS_A_SAMPLE + 1e-3).floor().at_most(3))
        return (self._samples("present", 0)[0] / bit).floor() % 2


def _ladder(
    graph: Graph, counts: list[int], start: int, rung: Value, phase: Value, weight: Value
) -> list[tuple[Value, Value]]:
    """The four rows of the table round a place on a ladder of loops, and their weights."""
    starts = list(accumulate(counts, initial=start))[:-1]
    lower, climbed = rung.floor(), rung % 1
    rows = []
    for number, share in ((lower, 1 - climbed), ((lower + 1).at_most(len(counts) - 1), climbed)):
        first, count = graph.one_of(number, starts), graph.one_of(number, counts)
        place = (phase % 1) * count
        row, on, share = place.floor(), place % 1, share * weight
        rows += [(first + row % count, share * (1 - on)), (first + (row + 1) % count, share * on)]
    return rows


def posing_group(courses: Any, poses: Any, scope: Range) -> Any:
    """Gives `columns` points for each person, with the matrices `root` and `pose`.

    The table of poses has a row for each pose of a body. In it, column 0 holds the neck's place.
    """
    graph = Graph(
        ".IViHumans Posing", people="Geometry", seconds="Float", first="Float", columns="Float"
    )
    people, seconds, first_column, columns = graph.inputs
    moment, table = Moment(graph, courses, seconds), graph.geometry_of(poses)
    position, yaw, phase = moment.splines("position", "yaw", "phase")
    gait, (gaits, rests) = moment.line("gait"), scope.rows()
    moving, clock = gait.at_most(1), seconds * graph.named("tempo") / REST_SECONDS
    rows = _ladder(graph, gaits, 0, (gait - 1).at_least(0).at_most(len(gaits) - 1), phase, moving)
    rest = moment.line("rest").at_most(len(rests) - 1)
    rows += _ladder(graph, rests, sum(gaits), rest, clock + graph.named("lead"), 1 - moving)
    start, width = graph.named("table"), graph.named("width")
    cells, weights = [row * width + start for row, _ in rows], [weight for _, weight in rows]
    axes = [graph.named(name, VECTOR) for name in AXES]

    def blended(axis: Value, cells: list[Value], weights: list[Value]) -> Value:
        return graph.weighted([graph.sample(table, axis, cell) for cell in cells], weights)

    scale, slope = graph.named("scale"), moment.line("slope")
    cos, sin = (graph.math(name, yaw) * scale for name in ("COSINE", "SINE"))
    place = position + graph.named("offset", VECTOR)
    # On a slope the body is sheared, so that the feet follow the ground and the back stays upright.
    root = graph.matrix((cos, sin, 0), (sin * -1, cos, slope * scale * -1), (0, 0, scale), place)
    turns = graph.vector(*map(moment.line, ("nod", "turn", "twist")))
    neck = blended(axes[3], cells, weights)
    people, *kept = graph.capture(people, root, turns, neck, *cells, *weights)

    person = ((graph.index + 0.5) / columns).floor()
    column = graph.index - person * columns + first_column
    root, turns, neck, *kept = (graph.sample(people, field, person) for field in kept)
    cells, weights = [cell + column for cell in kept[: len(rows)]], kept[len(rows) :]
    pose = graph.matrix(*(blended(axis, cells, weights) for axis in axes))
    head, chest = (
        graph.sample(table, graph.named(name), cells[0]) * 0.01 for name in ("head", "chest")
    )
    nod, turn, twist = turns
    angles = graph.vector(nod * head * -1, 0, turn * head + twist * chest)
    there, back = (
        graph.node("FunctionNodeCombineTransform", *each)[0]
        for each in ((neck, angles), (neck * -1,))
    )
    points = graph.node("GeometryNodePoints", graph.count(people) * columns)[0]
    return graph.finish(graph.store(graph.store(points, "root", root), "pose", there @ back @ pose))
