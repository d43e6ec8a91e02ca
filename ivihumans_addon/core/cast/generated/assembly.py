"""Build a whole person from a look."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...motion.skeleton import INDEX, REFERENCE_HEIGHT, Skeleton, skeleton_of
from ..look import Finish, Look
from .belongings import belongings
from .fitting import Fitting
from .garments import garments, uncovered
from .head import face_of, worn_on_head
from .limbs import arm, leg
from .shoes import shoes
from .surface import SkinnedMesh, both_sides, finished, joined, welded
from .tailoring import cut_of
from .trunk import Trunk


@dataclass(frozen=True, eq=False)
class GeneratedBody:
    """In metres, in the bind pose. The face is apart so that its shapes need not hold the body."""

    skeleton: Skeleton
    body: SkinnedMesh
    face: SkinnedMesh
    shapes: Array | None  # (`SHAPES`, face points, 3) float32 displacements


def build_figure(look: Look) -> GeneratedBody:
    trunk = Trunk(look, skeleton_of(REFERENCE_HEIGHT, look.proportions), cut_of(look))
    half, armhole, hip = trunk.half()
    cage = welded(both_sides(joined([half, arm(trunk, armhole), leg(trunk, hip)])))
    clothed = finished(cage, look.light)

    size = look.proportions.head
    eye_level = np.array([0, 0, trunk.skeleton.joints[INDEX["left_eye"], 2]])
    worn = [part.at(part.points * size + eye_level) for part in worn_on_head(look)]
    fitting = Fitting(trunk, clothed)
    if look.finish == Finish.GHOST:
        clothed = uncovered(trunk, clothed)
    body = joined([clothed, shoes(trunk), *garments(fitting), *belongings(fitting), *worn])
    face, shapes = face_of(look)
    scale = look.height / REFERENCE_HEIGHT
    return GeneratedBody(
        skeleton_of(look.height, look.proportions),
        body.at(body.points * scale),
        face.at((face.points * size + eye_level) * scale),
        None if shapes is None else shapes * np.float32(size * scale),
    )
