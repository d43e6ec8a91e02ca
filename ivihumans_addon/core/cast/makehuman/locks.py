"""Loose strands: thin ribbons combed along a hair asset, which break up its hard outline."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, triangle_normals, unit
from ..textures import sample
from .mesh import Mesh
from .skull import CENTRE


class Strands(NamedTuple):
    """Metres."""

    number: int
    length: float
    lift: float  # how far a usual one strays from the surface
    width: float = 0.0009
    curl: float = 0.0  # the radius of a ringlet; 0 for strands that follow the surface


SLEEK = Strands(1100, 0.05, 0.002, 0.0007)
FLOWING = Strands(1400, 0.09, 0.0035)
TOUSLED = Strands(1500, 0.026, 0.0035, 0.0007)
CURLS = Strands(1700, 0.04, 0.007, 0.0016, 0.008)
COILS = Strands(1700, 0.016, 0.004, 0.0012, 0.0035)

_SAMPLES = 6000
_ALONG = np.linspace(-0.5, 0.5, 5)
# A ribbon's points: the station along it, and the side. It comes to a point at each end.
_STATIONS, _SIDES = np.array([0, 1, 1, 2, 2, 3, 3, 4]), np.array([0, -1, 1, -1, 1, -1, 1, 0])
_CORNERS, _SIZES = np.array([0, 2, 1, 1, 2, 4, 3, 3, 4, 6, 5, 5, 6, 7]), np.array([3, 4, 4, 3])


class _Field(NamedTuple):
    """Places where the map has hair."""

    places: Array  # (s, 3)
    ways: Array  # (s, 3) along the hair, in either sense
    normals: Array  # (s, 3) away from the head
    uvs: Array  # (s, 2)
    points: Array  # (s,) a point of the mesh that is near


def with_strands(mesh: Mesh, flow: Array, colour_map: Path, strands: Strands) -> tuple[Mesh, Array]:
    """The mesh with ribbons added, and for each of its points the old one that it stands for."""
    random = np.random.default_rng(0)
    field = _field(mesh, flow, colour_map, random)
    count = min(strands.number, len(field.places))
    if mesh.uvs is None or not count:
        return mesh, np.arange(len(mesh.points))
    spans = strands.length * random.uniform(0.6, 1.3, count)
    lifts = strands.lift * random.exponential(1, (count, 1, 1)).clip(0.15, 1.8)
    normals = field.normals[:count, None]
    if strands.curl:
        one = unit(normals + random.normal(0, 0.7, (count, 1, 3)))
        other = unit(np.cross(one, random.normal(0, 1, (count, 1, 3))))
        angles = (np.outer(spans, _ALONG) / strands.curl)[..., None]
        lines = field.places[:count, None] + 0.5 * lifts * normals
        lines = lines + strands.curl * (one * np.cos(angles) + other * np.sin(angles))
    else:
        lines = _combed(field, spans)
        # One end lies on the hair, and the other floats and wanders.
        floats = (_ALONG[:, None] + 0.5) ** 1.5
        lines += lifts * (normals * (0.3 + floats) + random.normal(0, 0.5, (count, 1, 3)) * floats)
    # Each is rolled a little, so that some show from the side.
    facing = normals + random.normal(0, 0.6, (count, 1, 3))
    across = unit(np.cross(np.gradient(lines, axis=1), facing)) * (strands.width / 2)
    points = lines[:, _STATIONS] + across[:, _STATIONS] * _SIDES[:, None]
    corners = _CORNERS + len(mesh.points) + len(_STATIONS) * np.arange(count)[:, None]
    whole = Mesh(
        np.concatenate([mesh.points, points.reshape(-1, 3)]),
        np.concatenate([mesh.corners, corners.ravel()]),
        np.concatenate([mesh.sizes, np.tile(_SIZES, count)]),
        np.concatenate([mesh.uvs, np.repeat(field.uvs[:count], len(_CORNERS), 0)]),
    )
    roots = np.repeat(field.points[:count], len(_STATIONS))
    return whole, np.concatenate([np.arange(len(mesh.points)), roots])


def _field(mesh: Mesh, flow: Array, colour_map: Path, random: np.random.Generator) -> _Field:
    all_uvs = np.zeros((len(mesh.corners), 2)) if mesh.uvs is None else mesh.uvs
    areas = triangle_normals(mesh.points[mesh.corners[mesh.fans]])
    odds = length(areas) + 1e-12
    chosen = random.choice(len(odds), 3 * _SAMPLES, p=odds / odds.sum())
    shares = random.dirichlet((1, 1, 1), (len(chosen), 1))
    spots = (shares @ all_uvs[mesh.fans[chosen]])[:, 0]
    solid = np.flatnonzero(sample(colour_map, spots)[:, 3] > 0.6)[:_SAMPLES]
    corners, shares = mesh.fans[chosen[solid]], shares[solid]
    points, uvs = mesh.corners[corners], all_uvs[corners]
    places = (shares @ mesh.points[points])[:, 0]

    # `flow` has twice the angle across the strands in the map. Carry their way onto the triangle.
    cosine, sine = (shares @ flow[points, :2])[:, 0].T
    angle = np.arctan2(sine, cosine) / 2
    u, v = -np.sin(angle), np.cos(angle)
    (a, b), (c, d) = (uvs[:, 1] - uvs[:, 0]).T, (uvs[:, 2] - uvs[:, 0]).T
    first, second = (mesh.points[points[:, k]] - mesh.points[points[:, 0]] for k in (1, 2))
    ways = unit(first * (u * d - v * c)[:, None] + second * (v * a - u * b)[:, None])
    normals = unit(areas[chosen[solid]])
    normals *= np.sign(np.einsum("ij,ij->i", normals, places - CENTRE))[:, None]
    return _Field(places, ways, normals, spots[solid].astype(np.float32), points[:, 0])


def _combed(field: _Field, spans: Array) -> Array:
    """(n, 5, 3) lines through the first n places, each running downwards or backwards."""
    count = len(spans)
    lines = np.repeat(field.places[:count, None], len(_ALONG), 1)
    among = (field.places - CENTRE).astype(np.float32)
    halves = 0.5 * np.einsum("ij,ij->i", among, among)
    start = field.ways[:count] * np.sign(field.ways[:count] @ (0, 0.5, -1))[:, None]
    for sense, stations in ((1, (3, 4)), (-1, (1, 0))):
        at, way = lines[:, 2], sense * start
        for station in stations:
            step = way * spans[:, None] / 4
            nearest = ((at + step - CENTRE).astype(np.float32) @ among.T - halves).argmax(1)
            miss, normal = field.places[nearest] - at - step, field.normals[nearest]
            sunk = normal * np.einsum("ij,ij->i", miss, normal)[:, None]
            # A strand only just passes the edge of the hair.
            beyond = length(miss - sunk)
            at = at + (step + sunk) * (1 - 4 * (beyond - 0.004) / spans).clip(0.15, 1)[:, None]
            ahead = field.ways[nearest]
            way = unit(way + ahead * np.einsum("ij,ij->i", ahead, way)[:, None])
            lines[:, station] = at
    return lines
