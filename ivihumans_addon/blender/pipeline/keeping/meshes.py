"""Give a kept mesh the new bake's shape, with the artist's UV maps, weights and sculpting."""

import json
import zlib
from functools import cache
from typing import Any

import numpy as np

from ....core.arrays import Array
from ...base.datablocks.aside import keep_copy
from ...base.datablocks.mesh_layers import (
    MeshLayer,
    array_of,
    digest,
    layers_of,
    shapes_of,
    topology_of,
    weights_of,
    write_layer,
    write_weights,
)
from ...base.datablocks.replacing import successor
from ...base.datablocks.states import State, as_made, item_path, stem
from ...base.meshes import nearest_points
from ...base.stamps import BAKED, IDS, PAINTS, UNWATCHED, put

_POINTS = "ivihumans_points"  # bytes: where the bake put each vertex
_SLOTS = "ivihumans_slots"  # bytes: the material slot that it gave each face
SHAPE = ("topology", "attributes[", "vertex_groups[", "points[")
MARKS = (_POINTS, _SLOTS, PAINTS, IDS, UNWATCHED)


def points_of(mesh: Any) -> Array:
    return array_of(mesh.vertices, "co", 3)


def slots_of(mesh: Any) -> Array:
    return array_of(mesh.polygons, "material_index", 1, np.int32)[:, 0]


def record_shape(mesh: Any, slots: Array | None = None) -> None:
    """Note what is needed to tell sculpting, and faces that were given another material."""
    slots = slots_of(mesh) if slots is None else slots
    for mark, values in ((_POINTS, points_of(mesh)), (_SLOTS, slots)):
        put(mesh, mark, zlib.compress(values.tobytes(), 1))


def _recorded(mesh: Any, mark: str, dtype: type) -> Array:
    return np.frombuffer(zlib.decompress(mesh[mark]), dtype)


def _made(obj: Any) -> State:
    """The digests of its shape as the bake made it."""
    blocks = filter(None, (obj, obj.data, obj.data.shape_keys))
    return {p: v for each in blocks for p, v in as_made(each).items() if p.startswith(SHAPE)}


class Match:
    """For each element of the new mesh, the old one's that it takes after, or -1."""

    def __init__(self, old: Any, points: Array, new: Any) -> None:
        self._meshes = old, new
        self.is_exact = IDS in new or topology_of(old) == topology_of(new)
        target = points_of(new)
        tops = [max(float(np.abs(each).max(initial=0)), 1e-9) for each in (points, target)]
        self._points = points * (tops[1] / tops[0]), target  # whoever has grown is compared so
        self.rows = cache(self._rows)

    def _rows(self, domain: str) -> Array:
        old, new = self._meshes
        if IDS in new:
            ids = [np.frombuffer(each.get(IDS, b""), np.int64).tolist() for each in (old, new)]
            rows = dict(zip(ids[0], range(len(old.vertices)), strict=False))
            own = ids[1] if domain == "POINT" else ()
            return np.array([rows.get(each, -1) for each in own], np.int64)
        if self.is_exact:
            items = {"POINT": new.vertices, "EDGE": new.edges, "FACE": new.polygons}
            return np.arange(len(items.get(domain, new.loops)))
        if domain == "CORNER":
            return self._corners()
        return nearest_points(*(self._middles(side, domain) for side in (0, 1)))

    def _faces(self, side: int) -> tuple[Array, Array, Array]:
        """Each face's first corner and its number of them, and where each corner is."""
        mesh = self._meshes[side]
        first, count = (
            array_of(mesh.polygons, name, 1, np.int32)[:, 0]
            for name in ("loop_start", "loop_total")
        )
        corners = array_of(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
        return first, count, self._points[side][corners]

    def _middles(self, side: int, domain: str) -> Array:
        points = self._points[side]
        if domain == "EDGE":
            return points[array_of(self._meshes[side].edges, "vertices", 2, np.int32)].mean(axis=1)
        if domain == "FACE":
            first, count, corners = self._faces(side)
            return np.add.reduceat(corners, first) / count[:, None] if len(first) else corners
        return points

    def _corners(self) -> Array:
        """All of a face's come from one face, so that none is stretched over a seam."""
        (first, count, old), (_, own, new) = self._faces(0), self._faces(1)
        if not len(first):
            return np.full(len(new), -1)
        faces = np.repeat(self.rows("FACE"), own)
        choices = first[faces, None] + np.arange(min(count.max(), 16)) % count[faces, None]
        gaps = np.linalg.norm(old[choices] - new[:, None], axis=2)
        return choices[np.arange(len(new)), gaps.argmin(axis=1)]

    def onward(self, vertices: Any) -> list[int]:
        """The new vertices that are where these old ones were."""
        old, new = self._points
        return nearest_points(new, old[np.clip(vertices[:], 0, len(old) - 1)]).tolist()

    def of(self, values: Array, domain: str = "POINT", otherwise: Any = 0) -> Array:
        last = np.full((1, *values.shape[1:]), otherwise, values.dtype)
        return np.concatenate([values, last])[self.rows(domain)]


def reshape(kept: Any, fresh: Any, known: dict[Any, Any], is_unsure: bool) -> None:
    """Both are mesh objects. The first keeps its mesh, which whatever points at it still finds.

    A copy is set aside if the artist's work can only be approximated, or if it `is_unsure`.
    """
    old, base = kept.data, _made(kept)
    is_whole = topology_of(old) == base["topology"]
    points = _recorded(old, _POINTS, np.float32).reshape(-1, 3) if is_whole else points_of(old)
    match, materials = Match(old, points, fresh.data), _Materials(kept, fresh.data, is_whole)
    wanted = _made(fresh)
    if _lost_shapes(old):
        wanted = {path: each for path, each in wanted.items() if not path.startswith("points[")}
    if base == wanted and old.get(IDS) == fresh.data.get(IDS):
        materials.recolour(known)
        return
    faces = materials.plan(match, known)
    _rebuild(kept, fresh, base, match, points_of(old) - points, is_unsure or not is_whole)
    materials.assign(faces)


def _lost_shapes(mesh: Any) -> bool:
    """Whether the artist has removed all its shape keys, as to apply a modifier."""
    return "shape_keys" in as_made(mesh) and not mesh.shape_keys


def _rebuild(
    kept: Any, fresh: Any, base: State, match: Match, sculpted: Array, is_lossy: bool
) -> None:
    old, new = kept.data, fresh.data

    def is_theirs(kind: str, name: str, values: Array) -> bool:
        path = item_path(kind, name)
        return base.get(path) != digest(values) and path not in old.get(UNWATCHED, ())

    had = layers_of(old)
    layers = {
        name: layer._replace(values=match.of(layer.values, layer.domain))
        for name, layer in had.items()
        if name not in ("position", "material_index") and is_theirs("attributes", name, layer[2])
    }
    # The bake's textures fit only its own UV maps, so one of the artist's makes way on a new mesh.
    arriving = [] if match.is_exact else new.uv_layers.keys()
    layers = {f"{name}.001" if name in arriving else name: each for name, each in layers.items()}
    weights = {
        name: match.of(row, otherwise=np.nan)
        for name, row in weights_of(kept).items()
        if is_theirs("vertex_groups", name, row)
    }
    before = shapes_of(old)
    basis = next(iter(before.values()), points_of(old))
    shapes = {
        name: match.of(shape - basis)
        for name, shape in list(before.items())[1:]
        if is_theirs("points", name, shape)
    }
    if is_lossy or (not match.is_exact and (layers or weights or shapes or sculpted.any())):
        keep_copy(old, kept.name)
    sculpted = match.of(sculpted)
    points = points_of(new) + sculpted
    layers = layers_of(new) | layers | {"position": MeshLayer("FLOAT_VECTOR", "POINT", points)}
    weights = weights_of(fresh) | weights
    ours = {name: shape + sculpted for name, shape in shapes_of(new).items()}
    ours = {} if _lost_shapes(old) else ours
    shapes = (
        dict.fromkeys(list(before)[:1], points) | ours | {n: points + shapes[n] for n in shapes}
    )

    shown = arriving[:1] or [each.name for each in old.uv_layers if each.active_render]
    colours = old.attributes.default_color_name, old.attributes.active_color_name
    if topology_of(old) != topology_of(new):
        _copy_faces(new, old)
        for child in (each for each in kept.children if each.parent_type.startswith("VERTEX")):
            child.parent_vertices = match.onward(child.parent_vertices)
    for name in had.keys() - layers.keys():
        if name in old.attributes:
            old.attributes.remove(old.attributes[name])
    for name, layer in layers.items():
        write_layer(old, name, layer)
    for each in (each for each in old.uv_layers if each.name in shown):
        each.active_render, old.uv_layers.active = True, each
    old.attributes.default_color_name, old.attributes.active_color_name = colours
    write_weights(kept, weights)
    for name in before.keys() - shapes.keys():
        kept.shape_key_remove(old.shape_keys.key_blocks[name])
    for name, shape in shapes.items():
        if name not in before:
            kept.shape_key_add(name=name, from_mix=False).value = 0
        old.shape_keys.key_blocks[name].points.foreach_set("co", shape.ravel())
    old.update()


def _copy_faces(source: Any, target: Any) -> None:
    """This way alone resizes the target's shape keys, which so keep their animation."""
    import bmesh

    mesh = bmesh.new()
    mesh.from_mesh(source)
    for layer in mesh.verts.layers.shape.values():
        mesh.verts.layers.shape.remove(layer)
    mesh.to_mesh(target)
    mesh.free()


class _Materials:
    """A kept mesh's material slots, which the artist may have filled, added to and reordered."""

    def __init__(self, kept: Any, new: Any, is_whole: bool) -> None:
        self._kept, self._new, old = kept, new, kept.data
        self._now = now = slots_of(old)
        self._names = as_made(old).get("materials", [])
        made = _recorded(old, _SLOTS, np.int32) if is_whole else now
        # The slot that most faces of each of the bake's slots are in now.
        self._moved = {int(s): int(np.bincount(now[made == s]).argmax()) for s in np.unique(made)}
        self._by_hand = np.array([self._moved[each] for each in made.tolist()]) != now
        self._slots: list[tuple[Any, int | None]] = []  # a material, and the slot that it was in

    def _heir(self, slot: int, known: dict[Any, Any]) -> tuple[Any, int | None]:
        """What goes in a slot of the new mesh."""
        old, fresh = self._kept.data, self._new.materials[slot]
        was, wanted = (
            json.loads(mesh[PAINTS]) if PAINTS in mesh else [[n] for n in range(count)]
            for mesh, count in ((old, len(self._names)), (self._new, len(self._new.materials)))
        )
        made = next((n for p in wanted[slot] for n, own in enumerate(was) if p in own), None)
        if made is None or (at := self._moved.get(made, made)) >= len(old.materials):
            return fresh, None
        now = old.materials[at]
        name = now and (as_made(now).get("name") or stem(now.name))
        if name != self._names[made]:
            return now, at
        return successor(now, fresh, known) if now and fresh and BAKED in now else fresh, at

    def recolour(self, known: dict[Any, Any]) -> None:
        """For a mesh whose faces stay as they are."""
        for material, at in [self._heir(n, known) for n in range(len(self._new.materials))]:
            if at is not None and self._kept.data.materials[at] != material:
                self._kept.data.materials[at] = material

    def plan(self, match: Match, known: dict[Any, Any]) -> Array:
        """The slot of each new face. The artist's further slots come last."""
        old, faces = self._kept.data, slots_of(self._new)
        self._slots = [self._heir(n, known) for n in range(len(self._new.materials))]
        taken, by_hand = {at for _, at in self._slots}, set(self._now[self._by_hand].tolist())
        for at, material in enumerate(old.materials):
            is_ours = material and stem(material.name) in self._names
            if at not in taken and (at in by_hand or not is_ours):
                self._slots.append((material, at))
        if by_hand:
            places = {at: n for n, (_, at) in enumerate(self._slots)}
            given = match.of(np.where(self._by_hand, self._now, -1), "FACE", -1)
            faces = np.array([places.get(a, b) for a, b in zip(given, faces, strict=True)])
        self._own = [(s.link, s.material) for s in self._kept.material_slots]
        return faces.astype(np.int32)

    def assign(self, faces: Array) -> None:
        mesh = self._kept.data
        mesh.materials.clear()
        for material, _ in self._slots:
            mesh.materials.append(material)
        for slot, (_, at) in zip(self._kept.material_slots, self._slots, strict=True):
            slot.link, material = ("DATA", None) if at is None else self._own[at]
            if slot.link == "OBJECT":
                slot.material = material
        if faces.any() or "material_index" in self._new.attributes:
            write_layer(mesh, "material_index", MeshLayer("INT", "FACE", faces))
