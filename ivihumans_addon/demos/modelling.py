"""Just enough modelling for the demo sets: simple solids, gathered into one object."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import bmesh
import bpy
from mathutils import Color, Euler, Matrix, Vector

Point = Sequence[float]
Span = tuple[float, float]

UPRIGHT = (90, 0, 0)  # the `turn` that stands a flat thing up, facing -Y


def linear(colour: int) -> tuple[float, float, float]:
    """A colour as a picker shows it, 0xRRGGBB, in Blender's own terms."""
    red, green, blue = (channel / 255 for channel in colour.to_bytes(3))
    result = Color((red, green, blue)).from_srgb_to_scene_linear()
    return min(result.r, 1.0), min(result.g, 1.0), min(result.b, 1.0)  # Rounding can pass 1.


@dataclass(frozen=True)
class Finish:
    """A material that looks right in both Workbench and Cycles."""

    name: str
    colour: int  # 0xRRGGBB
    roughness: float = 0.5
    metallic: float = 0.0
    glow: float = 0.0  # emission strength
    alpha: float = 1.0

    def material(self) -> bpy.types.Material:
        # Not by name, which one of the author's own materials may have.
        for existing in bpy.data.materials:
            if existing.get("ivihumans_finish") == repr(self):
                return existing
        material: Any = bpy.data.materials.new(self.name)
        material["ivihumans_finish"] = repr(self)
        colour = linear(self.colour)
        # Workbench has no emission, and nothing but its lamps for a mirror to show.
        brightness = min(3.0, 1.0 + 10.0 * self.glow)
        material.diffuse_color = (*(channel * brightness for channel in colour), self.alpha)
        material.roughness = max(self.roughness, 0.35)
        material.metallic = self.metallic / 2
        # As lamps, the thousands of glowing faces would cost Cycles far more than they give.
        material.cycles.emission_sampling = "NONE"
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        shader = next(n for n in material.node_tree.nodes if n.type == "BSDF_PRINCIPLED").inputs
        shader["Base Color"].default_value = shader["Emission Color"].default_value = (*colour, 1)
        shader["Roughness"].default_value = self.roughness
        shader["Metallic"].default_value = self.metallic
        shader["Emission Strength"].default_value = self.glow
        shader["Alpha"].default_value = self.alpha
        return material


def arc(centre: Point, radius: float, start: float, end: float, steps: int = 12) -> list[Point]:
    """Points in the XY plane from one angle to another, in degrees, with both ends."""
    angles = (math.radians(start + (end - start) * i / steps) for i in range(steps + 1))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def rounded_outline(x: Span, y: Span, radius: float, steps: int = 5) -> list[Point]:
    """A rectangle with round corners, anticlockwise."""
    left, right, near, far = x[0] + radius, x[1] - radius, y[0] + radius, y[1] - radius
    corners = ((right, far), (left, far), (left, near), (right, near))
    return [p for i, c in enumerate(corners) for p in arc(c, radius, 90 * i, 90 * i + 90, steps)]


class Model:
    """The parts of one object, in metres. By custom it stands on z = 0 and faces -Y."""

    def __init__(self) -> None:
        self._vertices: list[Vector] = []
        self._faces: list[list[int]] = []
        self._finishes: list[Finish] = []  # one for each face, as is `_smooth`
        self._smooth: list[bool] = []
        self._frame = Matrix.Identity(4)
        self._mesh: bpy.types.Mesh | None = None

    @contextmanager
    def at(self, place: Point, turn: Point = (0, 0, 0), scale: Point = (1, 1, 1)) -> Iterator[None]:
        """Move the parts made inside the block. `turn` is in degrees about X, Y and Z."""
        outer = self._frame
        rotation = Euler([math.radians(angle) for angle in turn])
        self._frame = outer @ Matrix.LocRotScale(Vector(place), rotation, Vector(scale))
        yield
        self._frame = outer

    def faces(
        self,
        finish: Finish,
        vertices: Sequence[Any],
        faces: Sequence[Sequence[int]],
        smooth: bool | Sequence[bool] = False,
    ) -> None:
        first = len(self._vertices)
        self._vertices += [self._frame @ Vector(vertex) for vertex in vertices]
        self._faces += [[first + index for index in face] for face in faces]
        self._finishes += [finish] * len(faces)
        self._smooth += [smooth] * len(faces) if isinstance(smooth, bool) else smooth

    def box(self, finish: Finish, x: Span, y: Span, z: Span, rounding: float = 0.0) -> None:
        solid: Any = bmesh.new()
        for vertex in bmesh.ops.create_cube(solid)["verts"]:
            corner = zip((x, y, z), vertex.co, strict=True)
            vertex.co = [max(span) if side > 0 else min(span) for span, side in corner]
        solid.normal_update()
        if rounding:
            edges = solid.edges[:]
            bmesh.ops.bevel(
                solid, geom=edges, offset=rounding, segments=2, profile=0.5, affect="EDGES"
            )
        solid.verts.index_update()
        faces = [[vertex.index for vertex in face.verts] for face in solid.faces]
        curved = [max(map(abs, face.normal)) < 0.999 for face in solid.faces]
        self.faces(finish, [vertex.co for vertex in solid.verts], faces, curved)
        solid.free()

    def prism(self, finish: Finish, outline: Sequence[Point], z: Span) -> None:
        """An anticlockwise outline, given a thickness."""
        self._loft(finish, [[(x, y, height) for x, y in outline] for height in z])

    def lathe(self, finish: Finish, profile: Sequence[Span], sides: int = 16) -> None:
        """A profile of (radius, z), from the bottom up, spun about Z and closed at both ends."""
        rings = [[(x, y, z) for x, y in arc((0, 0), r, 0, 360, sides)[:-1]] for r, z in profile]
        self._loft(finish, rings)

    def cylinder(self, finish: Finish, radius: float, z: Span, sides: int = 16) -> None:
        self.lathe(finish, [(radius, z[0]), (radius, z[1])], sides)

    def ball(self, finish: Finish, radius: float, rings: int = 8, sides: int = 16) -> None:
        self.lathe(finish, [(r, z) for r, z in arc((0, 0), radius, -88, 88, rings)], sides)

    def tube(self, finish: Finish, points: Sequence[Point], radius: float, sides: int = 6) -> None:
        """A pipe along the points. Those of two coordinates lie on z = 0."""
        path = [Vector(point).to_3d() for point in points]
        runs = [(end - start).normalized() for start, end in pairwise(path)]
        facing = runs[0].to_track_quat("Z", "Y")
        circle = [Vector((x, y, 0)) for x, y in arc((0, 0), radius, 0, 360, sides)[:-1]]
        rings = []
        for point, before, after in zip(path, [runs[0], *runs], [*runs, runs[-1]], strict=True):
            # Carrying the frame along, rather than aiming it afresh, keeps the pipe from twisting.
            facing = (facing @ Vector((0, 0, 1))).rotation_difference(before + after) @ facing
            rings.append([point + facing @ offset for offset in circle])
        self._loft(finish, rings)

    def text(self, finish: Finish, words: str, size: float, bold: float = 0.015) -> None:
        """Flat lettering, centred on the origin of the XY plane."""
        curve: Any = bpy.data.curves.new("Lettering", "FONT")
        curve.body, curve.size, curve.offset = words, size, bold * size
        curve.align_x = curve.align_y = "CENTER"
        curve.resolution_u, curve.space_character = 3, 1.0 + 4 * bold
        holder = bpy.data.objects.new("Lettering", curve)
        mesh = holder.to_mesh()
        self.faces(finish, [v.co for v in mesh.vertices], [p.vertices[:] for p in mesh.polygons])
        bpy.data.batch_remove([holder, curve])

    def place(self, name: str, location: Point = (0, 0, 0), turn: float = 0.0) -> bpy.types.Object:
        """Add an object, turned about Z in degrees. Those placed from one model share a mesh."""
        self._mesh = self._mesh or self._make_mesh(name)
        obj = bpy.data.objects.new(name, self._mesh)
        obj.location, obj.rotation_euler = location, (0, 0, math.radians(turn))
        bpy.context.collection.objects.link(obj)
        return obj

    def _loft(self, finish: Finish, rings: Sequence[Sequence[Any]]) -> None:
        count, last = len(rings[0]), len(rings[0]) * (len(rings) - 1)
        sides = [
            (ring + i, ring + (i + 1) % count, ring + count + (i + 1) % count, ring + count + i)
            for ring in range(0, last, count)
            for i in range(count)
        ]
        ends = [range(count - 1, -1, -1), range(last, last + count)]
        vertices = [vertex for ring in rings for vertex in ring]
        self.faces(finish, vertices, [*sides, *ends], [True] * len(sides) + [False, False])

    def _make_mesh(self, name: str) -> bpy.types.Mesh:
        mesh: Any = bpy.data.meshes.new(name)
        mesh.from_pydata(self._vertices, [], self._faces)
        finishes = list(dict.fromkeys(self._finishes))
        for finish in finishes:
            mesh.materials.append(finish.material())
        mesh.polygons.foreach_set("material_index", [finishes.index(f) for f in self._finishes])
        mesh.set_sharp_from_angle(angle=math.radians(65))
        mesh.polygons.foreach_set("use_smooth", self._smooth)
        return mesh
