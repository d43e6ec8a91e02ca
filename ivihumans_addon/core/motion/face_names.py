"""ARKit's 52 face shapes, and the names that exporters give their shape keys."""

import re
from functools import lru_cache

_PAIRED = (
    "browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp "
    "eyeSquint eyeWide jaw mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile "
    "mouthStretch mouthUpperUp noseSneer"
)
_SINGLE = (
    "browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower "
    "mouthRollUpper mouthShrugLower mouthShrugUpper tongueOut"
)
SHAPES = tuple(
    sorted(
        [name + side for name in _PAIRED.split() for side in ("Left", "Right")] + _SINGLE.split()
    )
)
_SIDES = {"l": "left", "r": "right"}


def _spellings(name: str) -> list[str]:
    """What is left of a name as more and more of its prefix goes: lower case, and sides in full."""
    words: list[str] = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    words = [_SIDES.get(word.lower(), word.lower()) for word in words]
    spellings = []
    for start, word in enumerate(words):
        spellings.append("".join(words[start:]))
        if word in _SIDES.values():  # L_eyeBlink
            spellings.append("".join(words[start + 1 :]) + word)
    return spellings


@lru_cache(maxsize=64)
def arkit_keys(names: tuple[str, ...]) -> dict[str, list[str]]:
    """For each shape that is there, the name of its key, or those of its left and right halves.

    Where several would do, as `jawOpen` and `fix_jawOpen`, the shortest name is taken.
    """
    named: dict[str, str] = {}
    for name in sorted(names, key=len):
        for spelling in _spellings(name):
            named.setdefault(spelling, name)
    found = {}
    for shape in SHAPES:
        whole = named.get(shape.lower())
        halves = [named.get(shape.lower() + side) for side in _SIDES.values()]
        keys = halves if all(halves) and whole in (None, *halves) else [whole]
        if all(keys):
            found[shape] = keys
    return found
