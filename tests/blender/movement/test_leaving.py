"""Choosing exits, and too large a take, through the API."""

import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from sets import floor


def test_each_member_of_a_crowd_leaves_by_its_own_nearest_exit(scene):
    api.set_walkable(floor(16, 6))
    for name, x in (("West", -7), ("East", 7)):
        api.add_key_location(name, (x, 0, 0), exit=True)
    api.add_crowd("Pair", [(-2, 0, 0), (2, 0, 0)], any_exit=True, senses=False)
    left = {
        (event.agent, event.subject) for event in api.simulate(7).events if event.kind == "left"
    }
    assert left == {("Pair.0001", "West"), ("Pair.0002", "East")}


def test_too_large_a_take_is_refused_and_the_earlier_one_kept(scene):
    api.set_walkable(floor(12, 12))
    api.add_crowd("Crowd", [(x - 5, y - 5, 0) for x, y in np.ndindex(10, 10)], senses=False)
    api.simulate(1)
    with pytest.raises(AuthoringError, match=r"to 33,333 seconds, or use at most 83 agents"):
        api.simulate(40_000)
    assert api.stored_take().seconds == 1
