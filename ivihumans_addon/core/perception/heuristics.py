"""The heuristics that score percepts (Balint and Allbeck, section 3.3), and room for more."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from .percepts import Percepts

Measure = Callable[[Percepts], Array]


class Heuristic(NamedTuple):
    label: str
    description: str
    measure: Measure
    comparative: bool  # bottom-up; otherwise selective, and top-down


def _visual(percepts: Percepts) -> Array:
    """Vivid or glowing, of another hue than the rest, and large in the view."""
    chroma = percepts.number("saturation", 0.0) * percepts.number("brightness", 50.0) * 1e-4
    hue = np.radians(percepts.number("hue", 0.0)).astype(np.float32)
    red, green = chroma * np.cos(hue), chroma * np.sin(hue)
    odd = np.sqrt((red - percepts.mean(red)) ** 2 + (green - percepts.mean(green)) ** 2)
    vivid = np.maximum(chroma, percepts.number("luminance", 0.0) / 100)
    size = percepts.size
    return 0.1 + 0.45 * vivid + 0.2 * odd * chroma + 0.25 * size / (size + percepts.distance + 1e-9)


def _auditory(percepts: Percepts) -> Array:
    """2^((L - 70) / 10) for the A-weighted level L at the ear: it doubles with each 10 dB."""
    squared = np.maximum(percepts.number("frequency", 1000.0), 1.0) ** 2
    response = (12194**2 * squared**2) / (
        (squared + 20.6**2)
        * np.sqrt((squared + 107.7**2) * (squared + 737.9**2))
        * (squared + 12194**2)
    )
    level = percepts.number("loudness", 50.0) + 20 * np.log10(response) + 2.0
    return 2 ** (np.minimum(level - 70, 0.0) / 10)


def _olfactory(percepts: Percepts) -> Array:
    return percepts.number("smell_strength", 50.0) / 100


def _velocity(percepts: Percepts) -> Array:
    """Half at one radian a second across the view."""
    speed = percepts.speed
    return speed / (speed + percepts.distance + 1e-9)


def _property(percepts: Percepts) -> Array:
    """The highest of the sense's numbers within its range. Text counts a half, a shape a tenth."""
    strength = np.full(len(percepts), 0.1)
    for each in percepts.around.holdings.sets:
        if each.name in percepts.sense.sets and each.text:
            strength = np.maximum(strength, 0.5 * percepts.holds(each.name))
        elif each.name in percepts.sense.sets:
            share = (percepts.number(each.name) - each.low) / max(each.high - each.low, 1e-9)
            strength = np.fmax(strength, share)
    return strength


def _change(percepts: Percepts) -> Array:
    return np.maximum(1 - percepts.since_change / 3.0, 0.0)


def _interacting(percepts: Percepts) -> Array:
    around = percepts.around
    me = percepts.agent + around.subjects.first_agent
    other = np.maximum(percepts.subject - around.subjects.first_agent, 0)
    return percepts.is_agent & ((around.target[other] == me) | (around.using[other] == me))


def _using(percepts: Percepts) -> Array:
    return percepts.around.using[percepts.agent] == percepts.subject


def _useful(percepts: Percepts) -> Array:
    useful = np.zeros(len(percepts), bool)
    for name, text in percepts.profile.wants:
        useful |= percepts.holds(name, text)
    return useful


HEURISTICS = {
    "visual": Heuristic("Visual Saliency", "Vivid, glowing, odd in hue or large", _visual, True),
    "auditory": Heuristic("Auditory Saliency", "Loud at the ear", _auditory, True),
    "olfactory": Heuristic("Olfactory Saliency", "Strong at the nose", _olfactory, True),
    "velocity": Heuristic("Velocity Saliency", "Fast for its distance", _velocity, True),
    "property": Heuristic("Property Saliency", "High in any set of the sense", _property, True),
    "change": Heuristic("Change", "A property changed in the last three seconds", _change, False),
    "interacting": Heuristic("Interacting", "Someone attending to the agent", _interacting, False),
    "using": Heuristic("Using", "What the agent is using", _using, False),
    "useful": Heuristic(
        "Useful Object", "What holds a value that the profile wants", _useful, False
    ),
}
_SHIPPED = frozenset(HEURISTICS)


def register_heuristic(
    name: str, measure: Measure, *, comparative: bool = False, description: str = ""
) -> None:
    """Offer a heuristic to every sense. `measure` gives each of some `Percepts` 0 to 1.

    A `comparative` one is then measured against the agent's other percepts. `description` is its
    tooltip. Registering a name again replaces it.
    """
    if not isinstance(name, str) or not name.strip() or not callable(measure):
        raise AuthoringError("A heuristic needs a name, and a function that takes the percepts.")
    if name in _SHIPPED:
        raise AuthoringError(f"Heuristic '{name}' comes with IViHumans. Choose another name.")
    HEURISTICS[name] = Heuristic(name.replace("_", " ").title(), description, measure, comparative)


def unregister_heuristic(name: str) -> None:
    """Forget a heuristic that `register_heuristic` named."""
    if name in _SHIPPED or name not in HEURISTICS:
        raise AuthoringError(f"No script has registered a heuristic '{name}'.")
    del HEURISTICS[name]


def registered_heuristics() -> dict[str, Measure]:
    return {name: each.measure for name, each in HEURISTICS.items() if name not in _SHIPPED}


def label_of(name: str) -> str:
    return HEURISTICS[name].label if name in HEURISTICS else name
