"""Convert colours between linear light and sRGB. Values run from 0 to 1."""

import numpy as np

from .arrays import Array


def to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def from_hex(code: str) -> Array:
    """(3,) linear, from "rrggbb"."""
    return to_linear(np.array(list(bytes.fromhex(code))) / 255)
