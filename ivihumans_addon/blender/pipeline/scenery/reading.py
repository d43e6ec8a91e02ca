"""Reading the set: the evaluated triangles of all that shows in a render."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.navigation.grass import is_grass
from ....core.world.scenery import Footing, Piece, Scenery, Shape, Thing, transformed
from ...base.changes import own_work
from ...base.properties import settings_of
from ...base.properties.senses import is_opaque, is_see_through, is_smart
from ...base.stamps import BAKED, FROZEN, POSED
from ...base.units import in_metres, unit_scale
from .animated import deforms, gains_instances, is_animated, moving_particles
from .authored import as_authored
from .characters import character_objects
from .footings import footing_of
from .newcomers import SPARES
from .panes import materials_of
from .particles import is_weather
from .render_view import RenderView, render_view
from .shapes import ShapeReader, block_of
from .transparency import dials_read, is_displaced, is_fog

Object = bpy.types.Object

# Stands for a deforming mesh that has no faces yet.
_UNGROWN = Shape(np.eye(3, dtype=np.float32) * 1e-3, np.array([[0, 1, 2]], np.int32))
_FIELD = 2000  # instances that are not followed, from which more of them are not looked for


class Origin(NamedTuple):
    """Where a piece comes from. Objects are given by `session_uid`, which outlasts renaming."""

    owner: int  # the scene's object: the piece itself, or its instancer
    source: int  # the object whose geometry it is, which `scene.ray_cast` returns
    path: tuple[int, ...]  # an instance's `persistent_id`; empty for the object itself

    @property
    def is_spare(self) -> bool:
        """It is kept for the instances that appear later: see `newcomers`."""
        return bool(self.path) and self.path[0] < 0


@dataclass(frozen=True, eq=False)
class SetReading:
    """The scenery, and the way back from it to Blender's objects."""

    scenery: Scenery
    origins: tuple[Origin, ...]  # for each piece
    thing_uids: tuple[int, ...]  # for each thing, the object that holds its tags
    unit_scale: float
    hidden: bool = False  # some of it is hidden in the viewport, which reports no moves of that
    plain: frozenset[int] = frozenset()  # the pieces whose materials the author has overruled

    def thing_objects(self) -> list[Object | None]:
        """Looked up afresh, as references dangle after an undo. None for one that is deleted."""
        objects = {obj.session_uid: obj for obj in bpy.data.objects}
        return [objects.get(uid) for uid in self.thing_uids]


def read_scenery(context: bpy.types.Context) -> SetReading:
    with own_work(context), as_authored(context.scene), render_view(context.view_layer) as view:
        return _SetReader(context.scene, view).read(context.evaluated_depsgraph_get())


def origin_of(instance: Any) -> Origin:
    source = instance.object.original.session_uid
    if not instance.is_instance:
        return Origin(source, source, ())
    return Origin(instance.parent.original.session_uid, source, tuple(instance.persistent_id))


def _lineage(obj: Object | None) -> Iterator[Object]:
    while obj:
        yield obj
        obj = obj.parent


def _character(obj: Any) -> Object:
    """The meshes of an animated character are one thing, named after its armature."""
    skins = (each.object for each in obj.modifiers if each.type == "ARMATURE")
    return next((rig for rig in skins if rig in _lineage(obj) and is_animated(rig)), obj)


def _holder(owner: Object, source: Object) -> Object:
    family = (*_lineage(source), *_lineage(owner))
    return next((obj for obj in family if is_smart(obj)), None) or _character(owner)


def _overruling(owner: Object, source: Object) -> Object | None:
    """The object whose switches say whether a piece is see-through, if its materials do not."""
    nearest = (source, owner, _holder(owner, source))
    return next((obj for obj in nearest if is_see_through(obj) or is_opaque(obj)), None)


class _SetReader:
    def __init__(self, scene: bpy.types.Scene, view: RenderView) -> None:
        self.scene, self.view, self.scale = scene, view, unit_scale(scene)
        self.characters = character_objects(scene)
        ground = settings_of(scene).ground
        self.detected = set()
        if ground.detect:
            self.detected = set(
                ground.collection.all_objects if ground.collection else view.objects
            )
        self.things: dict[tuple[Any, ...], int] = {}
        self.holders: list[tuple[str, Object]] = []
        self.places: dict[int, Array] = {}
        self.shapes: dict[Any, Shape | None] = {}
        self.edited: dict[Object, Any] = {}
        self.meshes = ShapeReader(scene)
        self.deforms, self.is_plain = cache(deforms), cache(self._is_plain)
        self.traits, self.reads_object = cache(self._traits), cache(self._reads_object)
        self.is_scenery, self.particles = cache(self._is_scenery), cache(self._particles)

    def read(self, depsgraph: bpy.types.Depsgraph) -> SetReading:
        pieces, origins, plain = [], [], set()
        for instance in depsgraph.object_instances:
            evaluated: Any = instance.object
            source = evaluated.original
            parent: Any = instance.parent
            owner = parent.original if instance.is_instance else source
            if not self.is_scenery(owner, source):
                continue
            system = instance.particle_system
            emitted = self.particles(owner).get(system.name, False) if system else False
            if emitted is None and not is_smart(source):
                continue
            # Curves, text and the like come again as instances of their evaluated meshes.
            has_faces = evaluated.type == "MESH" and (instance.is_instance or instance.show_self)
            overruled = self.is_plain(owner, source)
            shape = self._shape(instance, depsgraph, overruled) if has_faces else None
            grows = has_faces and not shape and not instance.is_instance and self.deforms(source)
            if shape is None and not (grows or is_smart(source)):
                continue
            origin = origin_of(instance)
            matrix = in_metres(instance.matrix_world, self.scale)
            holder, footing, traits = self.traits(owner, source)
            if emitted:  # Each goes its own way.
                holder, traits = source, traits | {"animated": True}
                footing = None if footing == Footing.WALKABLE else footing
            thing = self._thing(owner, holder, origin.path if holder == source != owner else ())
            self.places.setdefault(thing, matrix[:3, 3])
            if grows:
                shape, traits = _UNGROWN, traits | {"present": False}
            if shape is None or not np.isfinite(matrix).all():
                continue
            if footing is None and not grows and is_grass(shape, matrix):
                standing = Footing.PASSABLE
                if origin.path and self.deforms(owner):  # a field in the wind is not followed
                    traits = traits | {"animated": False}
            elif footing is None:
                standing = Footing.DETECTED if owner in self.detected else Footing.OBSTACLE
            else:
                standing = footing
            if overruled:
                plain.add(len(pieces))
            pieces.append(Piece(thing, shape, matrix, standing, **traits))
            origins.append(origin)
        self._add_spares(pieces, origins)
        return SetReading(
            Scenery(self._finished_things(pieces), tuple(pieces)),
            tuple(origins),
            tuple(holder.session_uid for _, holder in self.holders),
            self.scale,
            bool(self.view.hidden),
            frozenset(plain),
        )

    def _particles(self, owner: Object) -> dict[str, bool | None]:
        """By a system's name: true if it is followed, and None if it is left out."""
        weather = {each.name: None for each in owner.particle_systems if is_weather(each)}
        return weather | {each.name: True for each in moving_particles(owner)}

    def _add_spares(self, pieces: list[Piece], origins: list[Origin]) -> None:
        still = Counter(o.owner for o, p in zip(origins, pieces, strict=True) if not p.animated)
        owners = (obj for obj in self.view.objects if obj.modifiers or obj.is_instancer)
        for owner in sorted(filter(gains_instances, owners), key=lambda obj: obj.name_full):
            uid, matrix = owner.session_uid, in_metres(owner.matrix_world, self.scale)
            if not self.is_scenery(owner, owner) or (still[uid] > _FIELD and self.deforms(owner)):
                continue
            _, footing, traits = self.traits(owner, owner)
            if footing is None or footing == Footing.WALKABLE:
                footing = Footing.OBSTACLE
            traits = traits | {"animated": True, "present": False, "in_viewport": False}
            for number in range(1, SPARES + 1):
                pieces.append(Piece(len(self.holders), _UNGROWN, matrix, footing, **traits))
                origins.append(Origin(uid, uid, (-number,)))
                self.holders.append((f"{owner.name}/Instance.{number}", owner))

    def _is_scenery(self, owner: Object, source: Object) -> bool:
        if owner not in self.view.objects or owner in self.characters:
            return False
        # Also a hat on a baked agent.
        if any(BAKED in obj or FROZEN in obj for obj in _lineage(owner)):
            return False
        if (
            settings_of(owner).kind != "NONE"
            or source in self.view.cutters
            or self._is_volume(source)
        ):
            return False
        if source != owner and owner.instance_type == "COLLECTION" and owner.instance_collection:
            return source not in self.view.unrendered(owner.instance_collection)
        # A holdout or a shadow catcher stands for something in the filmed plate, so it stays.
        return source.visible_camera

    def _reads_object(self, material: Any) -> bool:
        """Its colour, its properties or its place."""
        dials = dials_read(material, self.scene.render.engine) if material else ()
        return any(owner is None for owner, _ in dials)

    def _is_plain(self, owner: Object, source: Object) -> bool:
        return _overruling(owner, source) is not None

    def _traits(self, owner: Object, source: Object) -> tuple[Object, Footing | None, Any]:
        family, holder = [*_lineage(source), *_lineage(owner)], _holder(owner, source)
        overruling = _overruling(owner, source)
        footings = (footing_of(self.scene, obj) for obj in family)
        footing = next((Footing[name] for name in footings if name != "AUTO"), None)
        materials, engine = (
            (slot.material for slot in source.material_slots),
            self.scene.render.engine,
        )
        reshaped = self.deforms(source) or any(is_displaced(each, engine) for each in materials)
        traits = {
            "see_through": bool(overruling and is_see_through(overruling)),
            "animated": is_animated(owner) or is_animated(source),
            "present": not owner.hide_render,
            "in_viewport": not ({owner, source} & self.view.altered or reshaped),
        }
        return holder, footing, traits

    def _thing(self, owner: Object, holder: Object, path: tuple[int, ...]) -> int:
        inside = holder not in _lineage(owner)
        # A collection instance holds one of each object; a scatter may hold many.
        apart = path if owner.instance_type != "COLLECTION" else ()
        key = (holder, owner, apart) if inside else (holder,)
        if key not in self.things:
            self.things[key] = len(self.holders)
            number = f".{apart[0]}" if apart else ""
            name = f"{owner.name}/{holder.name}{number}" if inside else holder.name
            self.holders.append((name, holder))
        return self.things[key]

    def _finished_things(self, pieces: list[Piece]) -> tuple[Thing, ...]:
        boxes: dict[int, list[Array]] = {}
        for piece in pieces:
            boxes.setdefault(piece.thing, []).append(transformed(piece.shape.box, piece.matrix))
        for thing, parts in boxes.items():
            corners = np.concatenate(parts)
            self.places[thing] = (corners.min(axis=0) + corners.max(axis=0)) / 2
        return tuple(
            Thing(name, self.places[index], is_smart(holder))
            for index, (name, holder) in enumerate(self.holders)
        )

    def _mesh(self, evaluated: Any, depsgraph: bpy.types.Depsgraph) -> Any:
        source = evaluated.original
        if source.type != "MESH" or not source.data.is_editmode or len(evaluated.data.vertices):
            return evaluated.data
        # In Edit Mode the evaluated mesh is an empty wrapper. An instance is only a temporary copy
        # of the evaluated object, and must not be asked for the real mesh.
        if source not in self.edited:
            self.edited[source] = source.evaluated_get(depsgraph).to_mesh()
        return self.edited[source]

    def _shape(self, instance: Any, depsgraph: bpy.types.Depsgraph, plain: bool) -> Shape | None:
        evaluated = instance.object
        mesh = self._mesh(evaluated, depsgraph)
        if POSED in evaluated.original:
            return block_of(mesh)
        own = any(map(self.reads_object, materials := materials_of(evaluated)))
        key = mesh.as_pointer(), plain, materials, own and evaluated.original
        if key not in self.shapes:
            self.shapes[key] = self.meshes.read(evaluated, mesh, instance.matrix_world, plain)
        return self.shapes[key]

    def _is_volume(self, obj: Object) -> bool:
        """A mesh that only bounds fog."""
        slots, engine = obj.material_slots, self.scene.render.engine
        return bool(slots) and all(is_fog(slot.material, engine) for slot in slots)
