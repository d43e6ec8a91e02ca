"""Checkpoints taken as a run goes, from which it can be put back to any of its steps."""

from dataclasses import replace
from time import perf_counter, thread_time

from .simulation import Checkpoint, Simulation
from .snapshots import NotDataError
from .world.clock import STEPS_PER_SECOND
from .world.stage import NO_INPUTS, Inputs

_MOST_BYTES = 256 * 2**20
_SPARING = 50  # times a checkpoint's cost that the run goes on before it takes the next
_QUICK = 500  # agents, among whom the first checkpoint is too cheap to be put off
_COST = 4e-5  # seconds that a checkpoint takes for each agent, about
_ENTRY = 300  # bytes of a piece's matrix, a property or a message among the inputs, about


class Rewinder:
    """Steps a simulation, and keeps its inputs and some checkpoints, within a budget of memory.

    Where the checkpoints fall depends on the processor's time, which stands still while the run
    waits. What they lead to does not.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self._keeps = simulation, True
        self._checkpoints: list[Checkpoint] = []
        self._inputs: list[Inputs] = []  # of each step
        self._spent, self._steps = 0.0, 0
        self._input_bytes, self._gap = 0, STEPS_PER_SECOND
        count = len(simulation.scenario.agents)
        self._due_at = thread_time() + _SPARING * _COST * count * (count > _QUICK)

    def step(self, inputs: Inputs) -> None:
        if self._keeps:
            self._keep(inputs)
        start = perf_counter()
        self.simulation.step(inputs)
        self._spent, self._steps = self._spent + perf_counter() - start, self._steps + 1

    @property
    def step_seconds(self) -> float:
        """The mean time that a step has taken."""
        return self._spent / max(self._steps, 1)

    def _keep(self, inputs: Inputs) -> None:
        kept = self._checkpoints
        is_spaced = not kept or len(self._inputs) >= kept[-1].step + self._gap
        if is_due := is_spaced and thread_time() >= self._due_at:
            start = thread_time()
            try:
                kept.append(self.simulation.checkpoint())
            except NotDataError:  # such as a camera that is watched
                self.forget()
                return
            self._due_at = start + _SPARING * (thread_time() - start)
        size = _size(inputs)
        self._inputs.append(inputs if size else NO_INPUTS)
        self._input_bytes += size
        if size or is_due:
            self._thin_out()

    def _thin_out(self) -> None:
        kept = self._checkpoints
        while self._input_bytes + sum(each.state.size for each in kept) > _MOST_BYTES:
            if len(kept) < 2:
                self.forget()
                return
            del kept[1::2]
            self._gap *= 2

    def forget(self) -> None:
        """Keep nothing, from here on either."""
        self._keeps, self._checkpoints, self._inputs = False, [], []

    def rewound(self, step: int, seconds: float) -> "tuple[Rewinder, list[Inputs]] | None":
        """Put the simulation back to a checkpoint before a step, to run for so many seconds.

        Returns what is to step it from there, and the inputs that lead to that step. This one
        stays whole, so the same run can be rewound again.
        """
        earlier = [each for each in self._checkpoints if each.step < max(step, 1)]
        if not earlier or step > len(self._inputs):
            return None
        last, fork = earlier[-1], Rewinder(self.simulation)
        self.simulation.restore(last, seconds)
        # They begin alike, so the tracks of the run that is left need not be held.
        tracks = self.simulation.tracks()
        fork._checkpoints = [replace(each, tracks=tracks) for each in earlier]
        fork._inputs, fork._gap = self._inputs[: last.step], self._gap
        fork._input_bytes = sum(map(_size, fork._inputs))
        return fork, self._inputs[last.step : step]


def _size(inputs: Inputs) -> int:
    """In bytes."""
    if inputs is NO_INPUTS or not any(vars(inputs).values()):
        return 0
    shapes = [*inputs.shapes.values(), *(each.shape for each in inputs.drawings.values())]
    meshes = sum(each.vertices.nbytes + each.triangles.nbytes for each in shapes if each)
    return meshes + _ENTRY * sum(map(len, vars(inputs).values()))
