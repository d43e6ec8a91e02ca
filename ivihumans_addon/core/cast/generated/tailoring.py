"""Garment cuts: the layers that lie along the trunk, an arm and a leg."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ..look import Bottom, Look, Shoes, Top
from ..palettes import Paint


class GarmentLayer(NamedTuple):
    """What shows along a limb from the end of the layer before to this one's end."""

    end: float  # a limb's middle joint is at 1 and its last at 2; the trunk runs from 0 to 1
    paint: Paint
    ease: float = 0.0  # metres off the skin
    least: float = 0.0  # metres: cloth hangs straight, and gets no narrower than this radius


@dataclass(frozen=True)
class Cut:
    trunk: tuple[GarmentLayer, ...]  # from the seat upwards
    arm: tuple[GarmentLayer, ...]
    leg: tuple[GarmentLayer, ...]
    scoop: float  # how far the neckline dips, as a share of the trunk
    drape: float  # 0 where the top follows the waist, 1 where it hangs straight past it


_END = 9.0
_BARE = GarmentLayer(_END, Paint.SKIN)
_SHORT_SLEEVE = (GarmentLayer(0.56, Paint.TOP, 0.006, 0.046), _BARE)
_KNITTED_SLEEVE = (
    GarmentLayer(1.8, Paint.TOP, 0.007, 0.036),
    GarmentLayer(1.96, Paint.TRIM, 0.004),
    _BARE,
)
_TAILORED_SLEEVE = (GarmentLayer(1.93, Paint.TOP, 0.008, 0.038), _BARE)
_SLEEVES = {
    Top.T_SHIRT: _SHORT_SLEEVE,
    Top.DRESS: (GarmentLayer(0.48, Paint.TOP, 0.005, 0.044), _BARE),
    Top.SHIRT: (
        GarmentLayer(1.16, Paint.TOP, 0.005, 0.04),
        GarmentLayer(1.34, Paint.TOP, 0.01),
        _BARE,
    ),
    Top.SWEATER: _KNITTED_SLEEVE,
    Top.HOODIE: _KNITTED_SLEEVE,
    Top.JACKET: _TAILORED_SLEEVE,
    Top.COAT: _TAILORED_SLEEVE,
    Top.SUIT: (
        GarmentLayer(1.87, Paint.TOP, 0.007, 0.037),
        GarmentLayer(1.97, Paint.INNER, 0.005),
        _BARE,
    ),
}
WAIST = 0.3  # where a dress's or a coat's skirt starts


def cut_of(look: Look) -> Cut:
    seat = 0.002
    ribbed = (
        GarmentLayer(0.1, Paint.BOTTOM, seat),
        GarmentLayer(0.17, Paint.TRIM, 0.009),
        GarmentLayer(_END, Paint.TOP, 0.013),
    )
    rise = 0.17 + 0.09 * look.bust
    trunks = {
        Top.T_SHIRT: (GarmentLayer(0.1, Paint.BOTTOM, seat), GarmentLayer(_END, Paint.TOP, 0.009)),
        Top.SHIRT: (
            GarmentLayer(rise, Paint.BOTTOM, seat),
            GarmentLayer(rise + 0.06, Paint.LEATHER, 0.005),
            GarmentLayer(_END, Paint.TOP, 0.006),
        ),
        Top.SWEATER: ribbed,
        Top.HOODIE: ribbed,
        Top.JACKET: (GarmentLayer(0.07, Paint.BOTTOM, seat), GarmentLayer(_END, Paint.TOP, 0.015)),
        Top.SUIT: (GarmentLayer(0.02, Paint.BOTTOM, seat), GarmentLayer(_END, Paint.TOP, 0.014)),
        Top.COAT: (
            GarmentLayer(WAIST - 0.02, Paint.TOP, seat),
            GarmentLayer(WAIST + 0.06, Paint.TRIM, 0.02),
            GarmentLayer(_END, Paint.TOP, 0.013),
        ),
        Top.DRESS: (
            GarmentLayer(WAIST, Paint.BOTTOM, seat),
            GarmentLayer(WAIST + 0.05, Paint.LEATHER, 0.006),
            GarmentLayer(_END, Paint.TOP, 0.003),
        ),
    }
    fitted = look.top in (Top.DRESS, Top.SHIRT)
    open_necked = look.top in (Top.DRESS, Top.T_SHIRT, Top.SWEATER)
    return Cut(
        trunk=trunks[look.top],
        arm=_SLEEVES[look.top],
        leg=_leg(look),
        scoop=0.06 * look.bust * open_necked,
        drape=0.0 if fitted else 0.55 - 0.3 * look.bust,
    )


def _leg(look: Look) -> tuple[GarmentLayer, ...]:
    slim = 0.007 * look.curves
    hem = 1.8 if look.shoes == Shoes.BOOTS else 1.98 - 0.08 * look.bust
    layers = {
        Bottom.TROUSERS: (GarmentLayer(hem, Paint.BOTTOM, 0.006, 0.055 - slim), _BARE),
        Bottom.JEANS: (GarmentLayer(hem, Paint.BOTTOM, 0.003, 0.048 - slim), _BARE),
        Bottom.SHORTS: (GarmentLayer(0.8 - 0.25 * look.bust, Paint.BOTTOM, 0.007, 0.071), _BARE),
        # The thighs take the skirt's colour, so that no skin shows through it in a long stride.
        Bottom.SKIRT: (GarmentLayer(0.74, Paint.BOTTOM, -0.007), _BARE),
    }[look.bottom]
    return (GarmentLayer(0.56, Paint.TOP, -0.005), *layers) if look.top == Top.COAT else layers


class Stations(NamedTuple):
    """Where the cross-sections of a clothed limb lie; each (r,)."""

    where: Array
    ease: Array
    least: Array
    paints: Array  # of the band that ends at this section


def stations(bare: Iterable[float], layers: Sequence[GarmentLayer], hem: float) -> Stations:
    """The bare limb's sections, and at each layer's end those that keep its hem crisp."""
    rows = []
    start = -_END
    for layer in layers:
        inside = [at for at in bare if start + 1.5 * hem < at < layer.end - 1.5 * hem]
        if start > -_END:
            inside = [start + 0.02 * hem, start + 0.7 * hem, *inside]
        if layer.end < _END:
            inside += [layer.end - 0.7 * hem, layer.end]
        rows += [(at, layer.ease, layer.least, layer.paint) for at in inside]
        start = layer.end
    where, ease, least, paints = np.array(rows).T
    # The step between two layers belongs to the one that stands proud.
    steps = np.flatnonzero(np.diff(ease) < 0) + 1
    paints[steps] = paints[steps - 1]
    return Stations(where, ease, least, paints.astype(int))
