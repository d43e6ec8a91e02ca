from collections import Counter

import numpy as np
import pytest
from diner_audit import audit, footprints
from furnishings import happened, problems
from ivihumans import api
from ivihumans.ivihumans_addon import demos


@pytest.mark.slow
def test_the_diners_film_shows_a_whole_visit_and_a_dropped_plate(scene):
    demos.build("diner")
    take = api.simulate()
    shown = {event.kind for event in take.events if event.time >= 0}
    assert shown >= {"opened", "queued at", "used", "picked up", "sat", "ate", "rose from"}
    ((dropped, plate),) = happened(take, "dropped")
    hearers = {e.agent for e in take.events if (e.kind, e.subject) == ("heard", plate)}
    row = take.tracks.rows(np.array(dropped + 1.5))
    looks = take.tracks.target[row] == take.subjects.index(plate)
    assert len(hearers) >= 7 and {take.names[n] for n in np.flatnonzero(looks)} >= hearers - {"Flo"}
    assert not problems(take)


@pytest.mark.slow
def test_ten_minutes_in_the_diner(scene):
    """The benchmark `diner` runs fifty seeds."""
    demos.build("diner")
    take = api.simulate(600, 1)
    assert not any(audit(take, footprints()).values()), audit(take, footprints())
    counts = Counter(event.kind for event in take.events)
    assert counts["ate"] >= 15 and counts["left"] >= 15


@pytest.mark.slow
def test_hunters_see_their_prey_from_further_than_they_are_seen(scene):
    demos.build("predators")
    take, ranges = api.simulate(20), {"Hunter": [], "Prey": []}
    for event in take.events:
        if event.kind == "reacted to" and event.time >= 0:
            pair = [take.names.index(name) for name in (event.agent, event.subject)]
            first, second = take.positions[min(round(event.time * 24), 479), pair]
            ranges["Prey" if "Prey" in event.agent else "Hunter"].append(
                np.linalg.norm(first - second)
            )
    assert max(ranges["Hunter"]) > 7 > max(ranges["Prey"]) and happened(take, "caught")
