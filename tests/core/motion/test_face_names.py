import re

import pytest
from ivihumans.ivihumans_addon.core.motion.face_names import SHAPES, arkit_keys


def words(shape):
    return re.sub("(?=[A-Z])", " ", shape).title().split()


SPELLINGS = {
    "plain": lambda n, shape: shape,
    "Maya": lambda n, shape: f"blendShape1.AK_{n:02}_{''.join(words(shape))}",
    "Character Creator": lambda n, shape: f"A{n:02}_{'_'.join(words(shape))}",
    "capitals": lambda n, shape: shape.upper(),
    "lower case, in a namespace": lambda n, shape: f"head:bs.{shape.lower()}",
    "initials": lambda n, shape: re.sub("(L)eft$|(R)ight$", r"_\1\2", shape),
    "initials first": lambda n, shape: re.sub("(.*)(?:(L)eft|(R)ight)$", r"\2\3_\1", shape),
    "a duplicate": lambda n, shape: f"{' '.join(words(shape))}.001",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_shape_is_found(spelling):
    names = {shape: SPELLINGS[spelling](n, shape) for n, shape in enumerate(SHAPES)}
    assert arkit_keys(("Basis", *names.values())) == {s: [name] for s, name in names.items()}


def test_halves_make_a_whole_and_other_keys_are_left_alone():
    names = "fix_jawOpen jawOpen jawOpen_fix cheekPuff_L cheekPuff_R Smile Fat mouthClosed"
    assert arkit_keys(tuple(names.split())) == {
        "jawOpen": ["jawOpen"],
        "cheekPuff": ["cheekPuff_L", "cheekPuff_R"],
    }
