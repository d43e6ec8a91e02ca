"""Find a character's top and bottom in its textures, even where one holds its skin too.

A garment is the commonest colour of its part of the body that is unlike the face. A pixel belongs
to it if it lies on that part, is near that colour, and is nearer to it than to the skin. So a
shirt under a jacket, a tie and a print keep their own colours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ...arrays import Array
from ...geometry import length
from ...motion.rigs.fitting import Fit
from ...motion.signals import ease
from ...motion.skeleton import INDEX
from .measuring import Zone, zones_of

LUMA = (0.2126, 0.7152, 0.0722)
DARKEST = 0.02  # added to a colour, as the hue and the contrast of what is nearly black are noise
_ALIKE = np.array([0.22, 0.22, 0.85])  # a unit of difference in ln r/g, ln b/g and ln luminance
_LEAST_SHARE = 0.12  # of its part's area, that a garment covers
_SAMPLES = 700


class Patch(NamedTuple):
    """All that has one material."""

    corners: Array  # (t, 3, 3) of triangles at rest, along the body's axes
    uvs: Array  # (t, 3, 2)
    colours: Array  # (h, w, 3) linear, bottom row first; one pixel for a plain material


class Garments(NamedTuple):
    masks: list[Array | None]  # for each patch (h, w, 2): how far a pixel is of the top, the bottom
    luminances: tuple[float, float]  # of those two, as made


class _Faces(NamedTuple):
    """A row for each triangle of all the patches."""

    tones: Array  # (t, 3)
    areas: Array
    zones: Array
    centres: Array


def find_garments(fit: Fit, patches: Sequence[Patch]) -> Garments:
    faces, neck, head = _faces(fit, patches), fit.pivots[INDEX["neck"]], fit.pivots[INDEX["head"]]
    zones, (_, y, z) = faces.zones, faces.centres.T
    on_head = (zones == Zone.HEAD) & (z > head[2] - 0.3 * (head[2] - neck[2]))
    brow = head[2] + 0.45 * (z.max() - head[2])
    face, hands = (
        _commonest(faces, where)
        for where in (on_head & (y < head[1]) & (z < brow), zones == Zone.HAND)
    )
    # Whatever the face is stays. Hands count unless they are plainly gloved.
    skins = [t for t in (face, hands) if t is not None and (t is face or _may_be_skin(t))]
    from_skin = _distances(faces.tones, skins)
    clothed = from_skin > np.where(_may_be_skin(faces.tones), 2.0 if skins else np.inf, 1.0)
    owners = np.repeat(np.arange(len(patches)), [len(patch.uvs) for patch in patches])
    # Long hair lies on the trunk, but its material is mostly on the head, and never on the legs.
    on_heads, on_legs, wholes = (
        np.bincount(owners, faces.areas * where, len(patches))
        for where in (on_head, zones == Zone.LEG, 1)
    )
    dressed = ((on_heads < 0.2 * wholes) | (on_legs > 0.05 * wholes))[owners]
    trunk, legs = zones == Zone.TRUNK, zones == Zone.LEG
    top, bottom = (_commonest(faces, part, clothed & dressed) for part in (trunk, legs))
    if top is not None and bottom is not None and length(top - bottom) < 1:
        bottom = None  # A suit or a dress gets one colour.
    ankle, waist = fit.pivots[INDEX["left_foot"], 2], (neck[2] + fit.pivots[0, 2]) / 2
    body = dressed & ~on_head & ((zones != Zone.FOOT) | (z > ankle))
    arms = np.isin(zones, (Zone.ARM, Zone.HAND))
    hem = -np.inf if bottom is None else fit.pivots[INDEX["left_lower_leg"], 2]
    places = np.column_stack([body & (arms | (z > hem)), body & ~arms & (z < waist)])
    masks = [
        _mask(patch, places[owners == n], on_head[owners == n], (top, bottom), skins)
        for n, patch in enumerate(patches)
    ]
    first, second = (1.0 if t is None else float(np.exp(t[2] * _ALIKE[2])) for t in (top, bottom))
    return Garments(masks, (first, second))


def _tones(colours: Array) -> Array:
    """(..., 3) in which a distance of 1 is about what folds and wear do to one cloth."""
    colours = colours + np.float32(DARKEST)
    red, green, blue = np.log(np.moveaxis(colours, -1, 0))
    return np.stack([red - green, blue - green, np.log(colours @ LUMA)], axis=-1) / _ALIKE


def _may_be_skin(tones: Array) -> Array:
    """Anybody's, from the fairest to the darkest."""
    red, blue, light = np.moveaxis(tones * _ALIKE, -1, 0)
    return (red > 0.12) & (red < 1.1) & (blue < 0.02) & (blue > -0.3 - 0.6 * red) & (light > -3.3)


def _distances(tones: Array, others: Sequence[Array | None]) -> Array:
    """To the nearest of them."""
    each = [length(tones - other) for other in others if other is not None]
    return np.min([*each, np.full(tones.shape[:-1], 1e3)], axis=0)


def _faces(fit: Fit, patches: Sequence[Patch]) -> _Faces:
    colours = []
    for patch in patches:
        height, width, _ = patch.colours.shape
        columns, rows = (patch.uvs.mean(axis=1) * (width, height) // 1).astype(np.int64).T
        colours.append(patch.colours[rows % height, columns % width])
    corners = np.concatenate([patch.corners for patch in patches])
    areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    centres = corners.mean(axis=1)
    return _Faces(_tones(np.concatenate(colours)), areas, zones_of(fit, centres)[0], centres)


def _commonest(faces: _Faces, part: Array, among: Array | bool = True) -> Array | None:
    """(3,) the tone that covers most of a part, or None if that is too little of it."""
    rows, whole = np.flatnonzero(part & among), faces.areas[part].sum()
    if not len(rows) or not whole:
        return None
    covered = np.cumsum(faces.areas[rows])
    even = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * covered[-1]
    tones = faces.tones[rows[np.searchsorted(covered, even)]]
    alike = length(tones[:, None] - tones) < 1
    best = alike[alike.sum(axis=1).argmax()]
    return tones[best].mean(axis=0) if best.mean() * covered[-1] > _LEAST_SHARE * whole else None


def _mask(
    patch: Patch,
    places: Array,
    on_head: Array,
    garments: Sequence[Array | None],
    skins: list[Array],
) -> Array | None:
    """`places` (t, 2) are the triangles on which each garment may be."""
    if not places.any():
        return None
    allowed = np.stack([_painted(patch, each, on_head) for each in places.T], axis=-1)
    inside = allowed.any(axis=-1)
    tones = _tones(patch.colours[inside])
    apart = np.column_stack([_distances(tones, [garment]) for garment in garments])
    apart[~allowed[inside]] = 1e3
    nearest, from_skin = apart.min(axis=1), _distances(tones, skins)
    share = ease(nearest, 2.4, 1.6) * ease(from_skin - nearest, 0.0, 0.6) * ease(from_skin, 0.6, 1)
    lower = ease(apart[:, 0] - apart[:, 1], -0.2, 0.2)
    mask = np.zeros(allowed.shape, np.float32)
    mask[inside] = share[:, None] * np.column_stack([1 - lower, lower])
    return mask if mask.max() > 0.5 else None


def _painted(patch: Patch, chosen: Array, barred: Array) -> Array:
    """(h, w) bool: the pixels of these triangles, with a margin, but for any of the `barred`."""
    height, width, _ = patch.colours.shape
    if height * width == 1:
        return np.array([[chosen.mean() > 0.25 and barred.mean() < 0.2]])
    within = patch.uvs - np.floor(patch.uvs.mean(axis=1, keepdims=True))
    outlines = (within * (width, height)).reshape(-1, 6)

    def drawn(rows: Array) -> Image.Image:
        image = Image.new("L", (width, height))
        pen = ImageDraw.Draw(image)
        for outline in outlines[rows].tolist():
            pen.polygon(outline, fill=255)
        return image

    return (np.asarray(drawn(chosen).filter(ImageFilter.BoxBlur(3))) > 0) & (
        np.asarray(drawn(barred)) == 0
    )
