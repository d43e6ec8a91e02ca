import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon import demos
from ivihumans.ivihumans_addon.core.world.bodies import Posture


@pytest.mark.slow
def test_some_of_the_plazas_two_thousand_gather_round_the_juggler(scene):
    demos.build("plaza")
    api.set_pre_roll(0)
    take = api.simulate(seconds=9)
    assert len(take.names) == 2000 and not [e for e in take.events if e.kind == "problem"]
    assert (take.tracks.posture[-1] == Posture.SEATED).sum() > 15
    watchers = [take.names.index(e.agent) for e in take.events if e.kind == "reacted to"]
    offsets = take.positions[:, watchers] - take.positions[0, take.names.index("Juggler")]
    away = np.linalg.norm(offsets, axis=2)
    assert 15 < len(watchers) < 200 and np.median(away[-1]) < 6.5 < np.median(away[0])
    assert np.hypot(*take.positions.T[:2]).min() > 6.2, "nobody is in the fountain"
