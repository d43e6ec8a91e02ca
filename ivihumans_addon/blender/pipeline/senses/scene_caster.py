"""Rays through `scene.ray_cast`, made to agree with what a render shows."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.perception.caster import NO_PANES, PAST_SURFACE, Hits, Panes, nearest
from ....core.perception.embree import EmbreeCaster
from ....core.world.stage import Stage
from ...base.units import in_metres
from ..scenery.reading import SetReading

_MOST_SURFACES = 256  # passed through by one ray


class SceneCaster:
    """`scene.ray_cast` follows the viewport.

    So hits on what is no piece of scenery are passed through, and the pieces that the viewport
    lacks, that change their shape, that people have pulled out, or that have clear materials,
    are left to Embree.
    """

    def __init__(self, reading: SetReading, stage: Stage) -> None:
        self._reading, self._stage = reading, stage
        self._pieces_of: dict[int, list[int]] = {}
        for index, origin in enumerate(reading.origins):
            self._pieces_of.setdefault(origin.source, []).append(index)
        self._owners = {origin.owner for origin in reading.origins}
        self._shown: set[int] | None = None
        self._shifted = 0  # things
        self._unseen: set[int] = set()
        self._for_unseen: EmbreeCaster | None = None

    def cast(self, origins: Array, directions: Array, lengths: Array) -> Hits:
        context, scale = bpy.context, self._reading.unit_scale
        depsgraph, ray_cast = context.evaluated_depsgraph_get(), context.scene.ray_cast
        self._follow_viewport(context.view_layer)
        pieces = self._stage.scenery.pieces
        thing, distance = np.full(len(origins), -1, np.int32), lengths.copy()
        # Blender has only float32, so far from the origin a ray must go farther to leave a surface.
        past = max(PAST_SURFACE, 4e-7 * float(np.abs(origins).max(initial=0.0))) / scale
        known: dict[Any, int] = {}
        panes = []
        rays = zip((origins / scale).tolist(), directions.tolist(), lengths / scale, strict=True)
        for ray, ((x, y, z), way, length) in enumerate(rays):
            gone = 0.0
            for _ in range(_MOST_SURFACES):
                if gone >= length:
                    break
                start = (x + gone * way[0], y + gone * way[1], z + gone * way[2])
                hit, at, _, _, obj, matrix = ray_cast(depsgraph, start, way, distance=length - gone)
                if not hit:
                    break
                away = max((at.x - x) * way[0] + (at.y - y) * way[1] + (at.z - z) * way[2], gone)
                key = (obj, matrix.freeze())
                if key not in known:
                    known[key] = self._piece(obj, matrix)
                if (piece := known[key]) >= 0 and not pieces[piece].see_through:
                    thing[ray], distance[ray] = pieces[piece].thing, min(away, length) * scale
                    break
                if piece >= 0:
                    panes.append((ray, pieces[piece].thing, away * scale))
                gone = away + past
        crossed = Panes(*map(np.array, zip(*panes, strict=True))) if panes else NO_PANES
        hits = Hits(thing, distance, crossed._replace(thing=crossed.thing.astype(np.int32)))
        if self._for_unseen:
            return nearest(hits, self._for_unseen.cast(origins, directions, lengths))
        return hits

    def _follow_viewport(self, view_layer: bpy.types.ViewLayer) -> None:
        """The author may hide a wall while it runs."""
        shown = {o.session_uid for o in view_layer.objects if o and o.visible_get()} & self._owners
        stage = self._stage
        if shown != self._shown or self._shifted != len(stage.shifts):
            self._shown, self._shifted = shown, len(stage.shifts)
            placed = zip(self._stage.scenery.pieces, self._reading.origins, strict=True)
            self._unseen = self._stage.drawings.keys() | {
                index
                for index, (piece, origin) in enumerate(placed)
                if not piece.in_viewport or origin.owner not in shown or piece.shape.parts
            }
            self._unseen.update(index for thing in stage.shifts for index in stage.pieces_of[thing])
            self._for_unseen = EmbreeCaster(self._stage, self._unseen) if self._unseen else None

    def _piece(self, obj: Any, matrix: Any) -> int:
        """Which piece was hit, or -1. Instances of one object are told apart by their matrices."""
        placed, best, least = in_metres(matrix, self._reading.unit_scale), -1, 0.01
        for index in self._pieces_of.get(obj.original.session_uid, ()):
            if (now := self._stage.matrix(index)) is None:
                continue
            gap = float(np.abs(now - placed).max())
            if not self._reading.origins[index].path and matrix == obj.matrix_world:
                gap = min(gap, 0.005)  # the object itself, wherever it has got to
            if gap < least:
                best, least = index, gap
        return -1 if best in self._unseen else best
