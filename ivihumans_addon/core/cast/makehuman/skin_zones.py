"""Where a person's hair grows, and where the skin is red: the attribute `ZONES`.

Places are in metres on the unshaped base mesh, so they hold for every body.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ..look import Beard, Body, Hair, Look, maturity
from .library import Library


def zones(library: Library, look: Look) -> Array:
    """(base points, 4) float32."""
    at = library.kept("skin zones", lambda: _masks(library.base.points))
    feminine = look.body == Body.FEMININE
    shaves = (not feminine) * float(np.interp(look.age, (16, 28), (0, 1)))
    beard = shaves * (0.08 + 0.34 * look.throw("stubble") ** 2)
    moustache = 0.9 if look.beard != Beard.NONE else beard
    if look.beard == Beard.FULL:
        beard = 0.72 + 0.25 * look.throw("stubble")
    scalp = {
        Hair.BALD: 0.22 * at["scalp"] * (1 - at["crown"]),
        Hair.RECEDING: 0.85 * at["scalp"] * (1 - at["crown"]),
    }.get(look.hair, 0.92 * at["scalp"])
    liner = 0.22 + 0.45 * feminine * maturity(look.age) * look.throw("make-up")
    hairs = [scalp, beard * at["beard"], moustache * at["moustache"], liner * at["lids"]]
    # A trace of it darkens the eyes' sockets, where skin is thin.
    growth = np.max([*hairs, (0.08 + 0.14 * liner) * at["sockets"]], 0)
    ruddy = (0.5 + 0.6 * look.throw("flush")) * (1 - 0.5 * look.tone)
    return np.column_stack([growth, at["painted"], at["lips"], ruddy * at["flush"]]).astype(
        np.float32
    )


def _step(values: Array, width: float) -> Array:
    """From 0 to 1 as the values pass 0."""
    share = np.clip(values / width + 0.5, 0, 1)
    return share * share * (3 - 2 * share)


def _masks(points: Array) -> dict[str, Array]:
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]

    def blob(middle: Sequence[float], radii: Sequence[float]) -> Array:
        return np.exp(-np.square((np.column_stack([x, y, z]) - middle) / radii).sum(1))

    ear = _step(x - 0.074, 0.006) * _step(0.738 - z, 0.006) * _step(z - 0.67, 0.01)
    ear *= _step(0.03 - np.abs(y + 0.052), 0.01)
    # The hairline's height, from the brow round to the nape.
    hairline = np.interp(
        y,
        (-0.14, -0.105, -0.09, -0.078, -0.066, -0.04, -0.024, 0.0),
        (0.812, 0.8, 0.762, 0.726, 0.744, 0.742, 0.69, 0.668),
    )
    front = _step(-0.132 - y, 0.01)
    upper = np.interp(x, (0, 0.008, 0.018, 0.027), (0.672, 0.6738, 0.668, 0.6595))
    lower = np.interp(x, (0, 0.012, 0.02, 0.027), (0.648, 0.65, 0.655, 0.6615))
    lips = front * _step(upper - z, 0.003) * _step(z - lower, 0.003) * _step(0.027 - x, 0.004)
    mouth = blob((0, -0.12, 0.66), (0.03, 0.022, 0.02)) > 0.3
    cheek_line = np.interp(x, (0.02, 0.034, 0.05, 0.064, 0.07), (0.656, 0.672, 0.676, 0.694, 0.73))
    beard = _step(cheek_line - z, 0.02) * _step(
        z - np.interp(y, (-0.1, -0.06), (0.602, 0.63)), 0.02
    )
    beard *= _step(-0.062 - y, 0.02) * (1 - 0.55 * blob((0.016, -0.15, 0.645), (0.01, 0.02, 0.007)))
    under_nose = np.interp(x, (0.012, 0.024, 0.033), (0.6825, 0.678, 0.664))
    moustache = front * _step(under_nose - z, 0.005) * _step(z - 0.658, 0.006)
    moustache *= _step(0.033 - x, 0.008)
    outside = (1 - lips) * ~mouth
    flush = 0.55 * blob((0.044, -0.13, 0.698), (0.02, 0.03, 0.018)) + 0.5 * ear
    flush += 0.55 * blob((0, -0.164, 0.693), (0.018, 0.016, 0.014))
    flush += 0.3 * blob((0, -0.148, 0.628), (0.018, 0.02, 0.012))
    flush += 0.4 * blob((0.028, -0.14, 0.722), (0.017, 0.02, 0.007)) + 0.3 * _step(x - 0.45, 0.06)
    rim = np.hypot((x - 0.0315) / 0.0145, (z - 0.7285) / 0.0062)
    return {
        "scalp": _step(z - hairline, 0.018) * (1 - ear),
        "crown": _step(z - np.interp(y, (-0.1, -0.05, 0.03), (0.765, 0.79, 0.775)), 0.035),
        # The maps have a shaved scalp painted on, in a colour that may not be this person's.
        "painted": _step(z - hairline + 0.014, 0.024) * (1 - ear) * (z > 0.64)
        # And their limbs are far darker than their faces.
        + 0.5 * _step(0.6 - z, 0.08) * (x < 0.42),
        "lips": lips,
        "beard": beard * outside * (1 - ear),
        "moustache": moustache * outside,
        "lids": _step(1.15 - rim, 0.5) * _step(z - 0.7275, 0.006) * _step(-0.13 - y, 0.006),
        "sockets": blob((0.029, -0.14, 0.7315), (0.02, 0.03, 0.012)),
        "flush": flush,
    }
