"""The left shoe, as outlines stacked from the sole to the ankle."""

import numpy as np

from ..skeleton import INDEX
from .look import Shoes
from .palettes import Paint
from .surface import Surface, along_chain, blend, bound_to, smoothstep, tube, vectors
from .trunk import Trunk

# From the toe to the heel: the share of the length, and of the width, along one side.
_LENGTH = np.array([0.0, 0.07, 0.2, 0.35, 0.58, 0.8, 0.95, 1.0])
_SOLE = np.array([0.3, 0.74, 0.98, 1.0, 0.8, 0.78, 0.66, 0.26])
_ANKLE = np.array([0.24, 0.6, 0.86, 1.0, 1.02, 0.88, 0.56, 0.22])

# Height, toe, heel and half width in metres, and the paint of the band below.
_TRAINER = (
    (0.0, -0.196, 0.058, 0.042, Paint.SOLES),
    (0.0, -0.208, 0.068, 0.051, Paint.SOLES),
    (0.019, -0.211, 0.069, 0.053, Paint.SOLES),
    (0.023, -0.207, 0.066, 0.050, Paint.SOLES),
    (0.026, -0.205, 0.065, 0.049, Paint.SHOES),
    (0.050, -0.192, 0.066, 0.047, Paint.SHOES),
    (0.066, -0.112, 0.063, 0.042, Paint.SHOES),
    (0.094, -0.058, 0.058, 0.039, Paint.SHOES),
    (0.100, -0.048, 0.054, 0.036, Paint.SHOES),
    (0.085, -0.020, 0.030, 0.020, Paint.SHOES),
)
_SMART = (
    (0.0, -0.198, 0.056, 0.040, Paint.SOLES),
    (0.0, -0.212, 0.064, 0.047, Paint.SOLES),
    (0.010, -0.214, 0.065, 0.048, Paint.SOLES),
    (0.012, -0.210, 0.063, 0.046, Paint.SOLES),
    (0.015, -0.209, 0.062, 0.045, Paint.SHOES),
    (0.040, -0.196, 0.063, 0.044, Paint.SHOES),
    (0.056, -0.110, 0.059, 0.039, Paint.SHOES),
    (0.082, -0.055, 0.053, 0.036, Paint.SHOES),
    (0.087, -0.044, 0.050, 0.034, Paint.SHOES),
    (0.075, -0.020, 0.030, 0.020, Paint.SHOES),
)
_BOOT = (
    *_TRAINER[:7],
    (0.095, -0.052, 0.054, 0.038, Paint.SHOES),
    (0.130, -0.037, 0.049, 0.037, Paint.SHOES),
    (0.185, -0.036, 0.053, 0.040, Paint.SHOES),
    (0.192, -0.035, 0.052, 0.039, Paint.SHOES),
    (0.180, -0.015, 0.030, 0.020, Paint.SHOES),
)


def shoe(trunk: Trunk) -> Surface:
    look = trunk.look
    table = np.array(
        {Shoes.TRAINERS: _TRAINER, Shoes.SMART: _SMART, Shoes.BOOTS: _BOOT}[look.shoes]
    )
    if look.light:
        table = np.delete(table, [2, 4, -2], 0)
    z, toe, heel, width, paints = table.T[..., None]
    ankle = trunk.skeleton.joints[INDEX["left_foot"]]
    width = width * blend(_SOLE, _ANKLE, smoothstep(0.05, 0.095, z[:, 0]))
    width *= 1 - 0.08 * look.curves + 0.04 * look.build
    y = toe * (1 - 0.04 * look.curves) * (1 - _LENGTH) + heel * _LENGTH
    outer = vectors(ankle[0] + width, y, z)
    inner = vectors(ankle[0] - width, y, z)
    rings = np.concatenate([outer, inner[:, ::-1]], 1)
    weights = along_chain(-rings[..., 1], ("left_foot", "left_toes"), ((0.115, 0.155),))
    weights = blend(weights, bound_to("left_lower_leg"), smoothstep(0.075, 0.14, rings[..., 2]))
    return tube(rings, paints[1:].astype(int), weights, caps=(True, True))
