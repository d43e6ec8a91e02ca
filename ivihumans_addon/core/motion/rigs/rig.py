"""An armature as plain data."""

from dataclasses import dataclass
from functools import cached_property

from ...arrays import Array

BoneMap = dict[str, int]  # from the name of a canonical joint to the index of a bone


@dataclass(frozen=True, eq=False)
class Rig:
    """The rest pose, in the armature's own space and units."""

    name: str
    bones: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for none
    rest: Array  # (b, 4, 4)
    tails: Array  # (b, 3)
    skin: Array  # (v, 3) vertices of its meshes, if it has any
    skinned: frozenset[int] = frozenset()  # the bones that move those meshes

    @property
    def heads(self) -> Array:
        return self.rest[:, :3, 3]

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: bone for bone, name in enumerate(self.bones)}

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.bones]
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(bone)
        return children

    def lineage(self, bone: int) -> list[int]:
        """From the topmost ancestor down to the bone itself."""
        line = []
        while bone >= 0:
            line.append(bone)
            bone = self.parents[bone]
        return line[::-1]

    def fork(self, first: int, second: int) -> int:
        """The nearest ancestor that two bones share, or -1."""
        pairs = zip(self.lineage(first), self.lineage(second), strict=False)
        return [-1, *(one for one, other in pairs if one == other)][-1]

    def below(self, ancestor: int, bone: int) -> list[int]:
        """The bone's lineage, without that of `ancestor`."""
        above = self.lineage(ancestor)
        return [each for each in self.lineage(bone) if each not in above]

    def family(self, bone: int) -> list[int]:
        """The bone and all its descendants."""
        return [bone, *(each for child in self.children[bone] for each in self.family(child))]
