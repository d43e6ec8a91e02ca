"""`Moment`: one person's pose at an instant, and a little later, for motion blur."""

import io
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..motion.performer import Animation, Performer
from ..motion.pose import Poses
from ..motion.prop_models import PropModel
from ..motion.props import joined, props_of
from ..motion.rotations import Z, about, multiply, rotate

RATE = 48  # its two rows are one over this apart, in seconds
_WIDEST_BLINK = 0.15  # nobody wants a picture in which they blink


@dataclass(frozen=True, eq=False)
class Moment:
    """Metres, from where the root is in the first row, facing -Y."""

    poses: Poses  # two rows
    root: Array  # (2, 3)
    yaw: Array  # (2,)
    face: dict[str, float]
    props: list[tuple[PropModel, Array, Array]] = field(default_factory=list)  # (2, 3) and (2, 4)

    @classmethod
    def of(cls, performer: Performer, motion: Animation, row: int = 0) -> "Moment":
        rows, origin, back = slice(row, row + 2), motion.root[row], -float(motion.yaw[row])
        face = {name: float(weights[row]) for name, weights in motion.face.items()}
        face |= {n: min(w, _WIDEST_BLINK) for n, w in face.items() if n.startswith("eyeBlink")}
        placed: dict[str, tuple[PropModel, Array, Array]] = {}
        for prop, shown in joined(props_of(performer, motion), motion):
            at, turn = prop.position[rows], prop.rotation[rows]
            if not shown[row] or (prop.parent and prop.parent not in placed):
                continue
            if prop.parent:
                _, base, tilt = placed[prop.parent]
                at, turn = base + rotate(tilt, at), multiply(tilt, turn)
            else:
                at, turn = turned(at - origin, back), multiply(about(Z, back), turn)
            placed[prop.model.name] = prop.model, at, turn
        root = turned(motion.root[rows] - origin, back)
        return cls(motion.poses.rows(rows), root, motion.yaw[rows] + back, face, [*placed.values()])

    def ahead_by(self, metres: float) -> "Moment":
        """With the root so far before the origin, as a sitter's is before the seat."""
        by = np.array([0, -metres, 0])
        props = [(model, at + by, turn) for model, at, turn in self.props]
        return replace(self, root=self.root + by, props=props)

    def to_bytes(self) -> bytes:
        """Without its props."""
        arrays = (self.poses.angles, self.poses.shift, self.root, self.yaw, [*self.face.values()])
        np.savez(stream := io.BytesIO(), *arrays, np.array(list(self.face), str))
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Moment":
        angles, shift, root, yaw, weights, names = np.load(io.BytesIO(stored)).values()
        face = dict(zip(names.tolist(), weights.tolist(), strict=True))
        return cls(Poses(angles, shift), root, yaw, face)
