"""The nodes that read people's courses at a time, and blend their loops into matrices."""

from functools import partial
from itertools import accumulate

from ....core.motion.instances.courses import INTERVAL, MARGIN, STEPS_A_SAMPLE, UNITS
from ....core.motion.loops import IDLE_RUNGS, REST_SECONDS, STANDING, TALKING_SEATED, Range
from ...base.nodes import Graph, Value

AXES = ("x", "y", "z", "position")  # the attributes of a matrix in the table of poses
VECTOR = "FLOAT_VECTOR"


class CourseFields:
    """Fields on the people's points: their courses at one time."""

    def __init__(self, graph: Graph, courses: Value, seconds: Value) -> None:
        self.graph, self.courses = graph, courses
        self.share, *self.rows = graph.group("Samples", _samples, seconds)

    def spline(self, name: str) -> Value:
        inputs = self.courses, name, self.share, *self.rows
        return self.graph.group("Spline", _spline, *inputs)[0]

    def line(self, name: str) -> Value:
        inputs = self.courses, name, UNITS[name], self.share, *self.rows[1:3]
        return self.graph.group("Line", _line, *inputs)[0]

    def place(self) -> Value:
        return self.spline("position") + self.graph.named("offset", VECTOR)

    def present(self) -> Value:
        graph, step = self.graph, (self.share * STEPS_A_SAMPLE + 1e-3).floor()
        bits = graph.sample(self.courses, graph.named("present"), self.rows[1])
        return (bits / graph.math("POWER", 2, step.at_most(STEPS_A_SAMPLE - 1))).floor() % 2


def _samples(graph: Graph, seconds: Value) -> list[Value]:
    """How far a time is past a sample, and the rows of the two samples on either side."""
    place = (seconds / INTERVAL).at_least(-1) + MARGIN
    own, last = place.floor() - graph.named("first"), graph.named("count") - 1
    start = graph.named("start")
    return [place % 1, *((own + n).at_least(0).at_most(last) + start for n in (-1, 0, 1, 2))]


def _blend(graph: Graph, table: Value, name: Value, *pairs: Value) -> list[Value]:
    """The sum of an attribute's values in some rows, each followed by its weight."""
    field = graph.named(name, VECTOR)
    return [graph.weighted([graph.sample(table, field, row) for row in pairs[::2]], pairs[1::2])]


def _spline(graph: Graph, courses: Value, name: Value, on: Value, *rows: Value) -> list[Value]:
    """By Catmull and Rom."""
    back, field = 1 - on, graph.named(name, VECTOR)
    before, after = on * back * back * -0.5, on * on * back * -0.5
    weights = [before, back + after - before * 2, on + before - after * 2, after]
    return [graph.weighted([graph.sample(courses, field, row) for row in rows], weights)]


def _line(
    graph: Graph, courses: Value, name: Value, unit: Value, on: Value, *rows: Value
) -> list[Value]:
    field = graph.named(name)
    before, after = (graph.sample(courses, field, row) for row in rows)
    return [(before + (after - before) * on) * unit]


def _loop(graph: Graph, first: Value, count: Value, phase: Value, weight: Value) -> list[Value]:
    """The cells in the table where the two rows round a phase begin, each with its weight."""
    place, start, width = (phase % 1) * count, graph.named("table"), graph.named("width")
    row, on = place.floor(), place % 1
    before, after = ((first + each % count) * width + start for each in (row, row + 1))
    return [before, weight * (1 - on), after, weight * on]


def _ladder(
    graph: Graph, counts: list[int], start: int, rung: Value, phase: Value, weight: Value
) -> list[Value]:
    """The same for the two loops round a place on a ladder."""
    starts, top = list(accumulate(counts, initial=start))[:-1], len(counts) - 1
    rung = rung.at_least(0).at_most(top)
    lower, climbed, pairs = rung.floor(), rung % 1, []
    for number, share in ((lower, 1 - climbed), ((lower + 1).at_most(top), climbed)):
        first, count = graph.one_of(number, starts), graph.one_of(number, counts)
        pairs += graph.group("Loop", _loop, first, count, phase, share * weight)
    return pairs


def _follow(scope: Range, graph: Graph, courses: Value, seconds: Value) -> list[Value]:
    """Each person's root, the turns of their head and chest, and the poses that they blend."""
    moment, (gaits, rests) = CourseFields(graph, courses, seconds), scope.rows()
    (yaw, *_), (phase, *_) = moment.spline("yaw"), moment.spline("phase")
    gait = moment.line("gait")
    moving = gait.at_most(1)
    clock = seconds * graph.named("tempo") / REST_SECONDS + graph.named("lead")
    pairs = _ladder(graph, gaits, 0, gait - 1, phase, moving)
    rest = moment.line("rest") + STANDING
    if scope.idles:
        idle = graph.sample(courses, graph.named("idle"), moment.rows[1])
        own, first = idle.at_most(1), (idle - 1) * IDLE_RUNGS + (TALKING_SEATED + 1)
        rest = rest * (1 - own) + (first + moment.line("posed")) * own
        clock = clock * (1 - own) + (moment.line("sway") + 1) / 3 * own
    pairs += _ladder(graph, rests, sum(gaits), rest, clock, 1 - moving)
    shift = graph.sample(courses, graph.named("shift"), moment.rows[1])
    pairs[::2] = [cell + shift for cell in pairs[::2]]  # to the loops for their present seat
    scale = graph.named("scale")
    cos, sin = (graph.math(name, yaw) * scale for name in ("COSINE", "SINE"))
    # On a slope the body is sheared, so that the feet follow the ground and the back stays upright.
    back = sin * -1, cos, moment.line("slope") * scale * -1
    root = graph.matrix((cos, sin, 0), back, (0, 0, scale), moment.place())
    return [root, graph.vector(*map(moment.line, ("nod", "turn", "twist"))), *pairs]


def posed(
    scope: Range,
    graph: Graph,
    courses: Value,
    table: Value,
    people: Value,
    seconds: Value,
    first: Value,
    columns: Value,
) -> list[Value]:
    """Points for some columns of each person, with the matrices `root` and `pose`.

    The table has a row for each pose of a body. Column 0 holds the place of the neck.
    """
    root, turns, *pairs = graph.group("Follow", partial(_follow, scope), courses, seconds)
    (neck,) = graph.group("Blend", _blend, table, AXES[3], *pairs)
    people, *kept = graph.capture(people, root, turns, neck, *pairs)

    person = ((graph.index + 0.5) / columns).floor()
    column = graph.index - person * columns + first
    root, turns, neck, *pairs = (graph.sample(people, field, person) for field in kept)
    pairs[::2] = [cell + column for cell in pairs[::2]]
    pose = graph.matrix(*(graph.group("Blend", _blend, table, axis, *pairs)[0] for axis in AXES))
    head, chest = (graph.sample(table, graph.named(n), pairs[0]) for n in ("head", "chest"))
    nod, turn, twist = turns * 0.01  # as the shares are percentages
    angles = graph.vector(nod * head * -1, 0, turn * head + twist * chest)
    there, back = (
        graph.node("FunctionNodeCombineTransform", *each)[0]
        for each in ((neck, angles), (neck * -1,))
    )
    points = graph.node("GeometryNodePoints", graph.count(people) * columns)[0]
    return [graph.store(graph.store(points, "root", root), "pose", there @ back @ pose)]
