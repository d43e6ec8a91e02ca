"""Which of MakeHuman's shape targets make a look, and how much of each."""

from itertools import product
from statistics import NormalDist

import numpy as np

from ..look import FEATURES, Body, Look, maturity

# The targets that each of a look's `FEATURES` moves, with the share at 1.
_FEATURES = {
    "jaw": {"chin-bones": 0.25, "chin-width": 0.15},
    "chin": {"chin-prominent": 0.2, "chin-height": 0.12},
    "cheeks": {"*-cheek-volume": 0.22, "head-fat": 0.2},
    "nose_length": {"nose-scale-vert": 0.25, "nose-scale-depth": 0.15},
    "nose_width": {"nose-scale-horiz": 0.25},
    "mouth_width": {"mouth-scale-horiz": 0.25},
    "lips": {"mouth-lowerlip-volume": 0.2, "mouth-upperlip-volume": 0.2},
    "years": {"head-age": 0.3, "*-eye-bag": 0.4, "*-ear-lobe": 0.2},
}
# Drawn for each person: the mean and the deviation. A name is a pair of targets, "-decr" and
# "-incr" unless it gives its own ends. A star is both sides.
_DRAWN = {
    "head-scale-horiz": (-0.04, 0.1),
    "head-fat": (-0.2, 0.1),
    "chin-bones": (-0.15, 0.1),
    "chin-height": (-0.2, 0.1),
    "chin-prominent": (0.12, 0.1),
    "head-scale-depth": (0.0, 0.12),
    "forehead-scale-vert": (0.0, 0.2),
    "forehead-nubian": (0.0, 0.2),
    "forehead-temple": (0.0, 0.25),
    "eyebrows-trans-down|up": (0.1, 0.2),
    "eyebrows-angle-down|up": (0.28, 0.07),
    "eyebrows-trans-backward|forward": (-0.1, 0.15),
    "*-eye-scale": (0.4, 0.2),
    "*-eye-trans-in|out": (0.1, 0.18),
    "*-eye-height2": (0.08, 0.14),
    "*-eye-corner1-down|up": (0.0, 0.2),
    "*-eye-eyefold-down|up": (0.0, 0.3),
    "*-eye-bag": (0.0, 0.25),
    "*-cheek-bones": (0.05, 0.28),
    "*-cheek-inner": (0.05, 0.25),
    "nose-hump": (0.0, 0.3),
    "nose-curve-concave|convex": (0.0, 0.3),
    "nose-point-down|up": (0.0, 0.28),
    "nose-point-width": (0.0, 0.3),
    "nose-volume": (0.0, 0.25),
    "nose-greek": (0.0, 0.25),
    "nose-width1": (0.0, 0.3),
    "nose-flaring": (0.0, 0.25),
    "nose-trans-down|up": (0.0, 0.12),
    "mouth-trans-down|up": (0.0, 0.14),
    "mouth-trans-backward|forward": (0.0, 0.12),
    "mouth-lowerlip-volume": (-0.2, 0.1),
    "mouth-upperlip-volume": (-0.15, 0.1),
    "mouth-cupidsbow": (0.0, 0.35),
    "mouth-upperlip-height": (0.0, 0.22),
    "mouth-lowerlip-height": (0.0, 0.22),
    "mouth-angles-down|up": (0.2, 0.1),
    "mouth-scale-horiz": (0.1, 0.08),
    "chin-prognathism": (0.0, 0.12),
    "chin-jaw-drop": (-0.1, 0.15),
    "*-ear-scale": (-0.3, 0.15),
    "*-ear-wing": (-0.2, 0.2),
    "*-ear-flap": (-0.3, 0.2),
    "*-upperarm-shoulder-muscle": (-0.25, 0.1),
    "measure-neck-height": (0.08, 0.12),
    "measure-neck-circ": (-0.2, 0.1),
    "buttocks-volume": (0.0, 0.22),
    "measure-waist-circ": (0.1, 0.15),
    "torso-vshape": (-0.15, 0.15),
    "torso-scale-depth": (0.0, 0.1),
    # No face is symmetrical.
    "nose-trans-in|out": (0.0, 0.06),
    "mouth-trans-in|out": (0.0, 0.04),
    "r-cheek-volume": (0.0, 0.12),
    "r-eye-height2": (0.0, 0.07),
    "r-ear-trans-down|up": (0.0, 0.12),
}
_HEADS = ("oval", "round", "square", "rectangular", "triangular", "invertedtriangular", "diamond")
# Added for each unit of build above the average: MakeHuman's heaviest is only plump.
_HEAVY = {
    "stomach-pregnant": 0.3,
    "measure-waist-circ": 0.6,
    "torso-scale-depth": 0.2,
    "neck-double": 0.45,
    "measure-neck-circ": 0.3,
    "*-upperarm-fat": 0.4,
    "*-upperleg-fat": 0.3,
    "*-lowerleg-fat": 0.3,
    "hip-scale-depth": 0.15,
}
_WOMANLY = {"hip-scale-depth": 0.15, "*-upperleg-fat": 0.2, "torso-scale-depth": 0.15}
_TODDLER = {"torso-scale-depth": 0.3, "*-upperleg-fat": 0.6, "*-lowerleg-fat": 0.6}


def _normal(look: Look, trait: str) -> float:
    return NormalDist().inv_cdf(0.03 + 0.94 * look.throw(trait))


def _three_ways(value: float, name: str) -> dict[str, float]:
    end = f"max{name}" if value > 0 else f"min{name}"
    return {f"average{name}": 1 - abs(value), end: abs(value)}


def _macros(look: Look) -> dict[str, float]:
    sex = "female" if look.body == Body.FEMININE else "male"
    # MakeHuman's child is 10. Younger ones go on past it, away from the adult.
    child = float(np.interp(look.age, (3, 10, 14, 19, 24), (1.25, 1, 0.5, 0.08, 0)))
    old = float(np.interp(look.age, (28, 85), (0, 1)))
    ages = {"child": child, "young": 1 - child - old, "old": old}
    grown = maturity(look.age)
    muscle = np.clip(0.7 * look.muscle - 0.3 * max(look.build, 0) - 0.2 * old, -1, 1)
    # MakeHuman's average woman is very slim, and so is a child that is younger than its own.
    usual = 0.15 + 0.25 * look.bust + 2 * max(child - 1, 0)
    weight = np.interp(look.build, (-1, 0, 0.8), (usual - 1, usual, 1))
    # Each ancestry's target is a caricature by itself, so a little of the others goes in.
    mix = {
        f"{kind}-{sex}-{age}": (0.85 * share + 0.05) * ages[age]
        for (kind, share), age in product(
            zip(("african", "asian", "caucasian"), look.ancestry, strict=True), ages
        )
    }
    for (age, one), (brawn, two), (fat, three) in product(
        ages.items(),
        _three_ways(float(muscle) * grown, "muscle").items(),
        _three_ways(float(weight), "weight").items(),
    ):
        mix[f"universal-{sex}-{age}-{brawn}-{fat}"] = one * two * three
    tall = grown * np.clip((look.height - (1.62 if sex == "female" else 1.76)) / 0.7, -0.4, 0.4)
    average = f"{sex}-young-averagemuscle-averageweight"
    mix[f"{average}-{'max' if tall > 0 else 'min'}height"] = abs(float(tall))
    mix[f"{average}-idealproportions"] = grown * 0.5 * look.throw("figure")
    return mix


def target_mix(look: Look) -> dict[str, float]:
    """Shares, by the name of the target."""
    grown = maturity(look.age)
    pairs = [
        (name, mean + deviation * (0.6 + 0.4 * grown) * _normal(look, name))
        for name, (mean, deviation) in _DRAWN.items()
    ]
    for feature, value in zip(FEATURES, look.features, strict=True):
        pairs += [(name, share * value) for name, share in _FEATURES[feature].items()]
    pairs += [(name, share * max(look.build, 0)) for name, share in _HEAVY.items()]
    pairs += [(name, share * look.bust * (0.6 + look.build)) for name, share in _WOMANLY.items()]
    toddler = float(np.interp(look.age, (3, 8), (1, 0)))
    pairs += [(name, share * toddler) for name, share in _TODDLER.items()]
    mix = _macros(look)
    mix[f"head-{_HEADS[int(look.throw('head') * len(_HEADS))]}"] = 0.25 * look.throw("head share")
    # A face at rest is not blank: it has a trace of a smile, in the eyes too.
    warmth = 0.4 + 0.6 * look.throw("warmth")
    mix["browInnerUp"] = 0.1
    for side in ("Left", "Right"):
        mix[f"mouthSmile{side}"] = warmth * (0.22 + 0.06 * look.throw(f"smile {side}"))
        mix[f"cheekSquint{side}"] = 0.18 * warmth
        mix[f"eyeBlink{side}"] = 0.05
    values: dict[str, float] = {}
    for name, value in pairs:
        for sided in dict.fromkeys(name.replace("*", side) for side in "lr"):
            values[sided] = values.get(sided, 0) + value
    for name, value in values.items():
        stem, _, ends = (name if "|" in name else f"{name}-decr|incr").rpartition("-")
        mix[f"{stem}-{ends.split('|')[value > 0]}"] = min(abs(value), 1.2)
    return mix
