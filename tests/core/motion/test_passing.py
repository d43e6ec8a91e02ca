"""Arms and shoulders of people who pass close to each other."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.gait_phase import with_phase
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import HANDS, LOWER_ARMS, Placement
from ivihumans.ivihumans_addon.core.world.tracks import Tracks

ROWS = 6 * 24 + 1


def two(aside, way=-1, above=0.0):
    """The first walks along X. The other is abreast of it after 3 s, so far to its left."""
    root, heading = np.zeros((ROWS, 2, 3), np.float32), np.zeros((ROWS, 2), np.float32)
    root[..., 0] = 1.2 * (np.arange(ROWS)[:, None] / 24 - 3) * (1, way)
    root[:, 1, 1:], heading[:, 1] = (aside, above), np.pi * (way < 0)
    rest = root[..., :2] * 0, heading * 0, np.ones((ROWS, 2), np.uint8)
    looks = np.full((ROWS, 2), -1, np.int32), root * np.nan
    return with_phase(Tracks(0.0, np.zeros(3), root, heading, *rest, *looks), [1, 2], [1.75] * 2)


def widths(tracks, together):
    """(2, 2, n) metres that the first one's elbow and wrist stand out, by side."""
    motion = animate(tracks, {0: Performer(1, REFERENCE)}, ROWS, 24, together=together)[0]
    at = Placement(REFERENCE, motion.poses).position
    return np.abs([[at(j[side])[:, 0] for j in (LOWER_ARMS, HANDS)] for side in range(2)])


@pytest.mark.parametrize("side", range(2))
def test_the_near_arm_is_tucked_in_for_as_long_as_it_takes(side):
    tracks = two(0.5 * (1 - 2 * side))
    gained = widths(tracks, False) - widths(tracks, True)
    assert (gained[side, :, 68:77].min(axis=1) > (0.01, 0.06)).all()
    assert not gained[..., :48].any() and not gained[..., 96:].any()


@pytest.mark.parametrize("other", [(0.85,), (0.66, 1), (0.5, -1, 3.0)])
def test_not_for_someone_far_off_a_companion_or_someone_upstairs(other):
    assert np.array_equal(widths(two(*other), False), widths(two(*other), True))
