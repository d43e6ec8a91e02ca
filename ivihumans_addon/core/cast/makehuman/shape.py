"""Shape the base mesh as one person: `shaped(library, look)`."""

from dataclasses import dataclass
from functools import cached_property

from ...arrays import Array
from ...motion.skeleton import Skeleton
from ..look import Look
from .library import Library
from .mesh import Mesh
from .rigging import rigged
from .targets import target_mix

SOLE = 0.02  # metres of a look's height that are left for shoes, on an adult


@dataclass(frozen=True, eq=False)
class Shaped:
    """Every base point, helpers included, in the bind pose with bare soles at z = 0."""

    base: Mesh  # unshaped, for its faces
    skeleton: Skeleton
    points: Array  # (base points, 3) metres
    weights: Array  # (base points, `JOINTS`) float32, shared by everyone
    unposed: Array  # (base points, 3) the same body in MakeHuman's pose
    turns: Array  # (base points, 4) each point's rotation from that pose to this

    @cached_property
    def normals(self) -> Array:
        """(base points, 3)"""
        return self.base.normals(self.points)


def shaped(library: Library, look: Look) -> Shaped:
    points = library.base.points.copy()
    for name, share in target_mix(look).items():
        if abs(share) > 0.01 and (target := library.target(name)):
            points[target.indices] += share * target.offsets
    barefoot = look.height * (1 - SOLE / 1.75)
    skeleton, points, unposed, turns = rigged(library, points, barefoot, look.proportions)
    return Shaped(library.base, skeleton, points, library.weights, unposed, turns)
