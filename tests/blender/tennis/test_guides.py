"""A player that an author guides, or that a program plays over the protocol."""

import sys

import numpy as np
import pytest
from ivihumans import api
from line_judge import judged
from serving import ROOT, party, process, within


def hits_of(take, name, start=0.0):
    return [e.time for e in take.events if e[1:3] == (name, "hit") and e.time > start]


@pytest.mark.slow
def test_the_example_returns_serves_and_rallies_from_its_percepts(scene):
    api.add_tennis(names=("Ana", "Ben", "Cy"))
    with api.serve(20, port=0, lockstep=True, patience=120) as run:
        command = (sys.executable, ROOT / "examples" / "tennis_player.py", run.address, "Ben")
        with process(*command, token=run.token):
            run.advance(20, until=within(200))
            take = run.finish()
    assert [e.subject for e in take.events if e.kind == "guided"] == ["remote player"]
    assert not [e for e in take.events if e.kind in ("handed back", "problem")]
    assert len(hits_of(take, "Ben")) >= 3
    assert max((ball.strokes for ball in judged(take)), default=99) >= 4


@pytest.mark.slow
def test_a_client_that_takes_the_racket_must_swing_and_its_agent_plays_on_when_it_leaves(scene):
    api.add_tennis(names=("Ana", "Ben", "Cy"))
    with party(40) as gathered:
        mind = gathered.join("idle", agent="Ben")
        mind.signal("ready")
        mind.signal("run", [1.0])
        mind.signal("swing", [1.0, 1e5, 0, 0, 1e5, 0, 0, 0, 0])
        mind.signal("swing", [0.5, 12.0, 2, -3, 0, 0, 0, 12.0, 2])
        gathered.advance(8)
        assert gathered.ask(mind, "release") == "done"
        gathered.advance(18)
    take = api.stored_take()
    assert hits_of(take, "Ana")[0] < 6 and hits_of(take, "Ben")[0] > 8
    (problem,) = (e.subject for e in take.events if e.kind == "problem")
    assert "'run'" in problem and "It takes 2" in problem


@pytest.mark.slow
def test_a_remote_server_is_walked_to_its_place_and_serves_when_ready(scene):
    match = api.add_tennis(names=("Ana", "Ben", "Cy"))
    match.first_player.location.y += 4
    with party(20) as gathered:
        mind = gathered.join("server", agent="Ana")
        guest = gathered.join("spectator", role="guest")
        gathered.advance(5)
        mind.signal("ready")
        shown = set()
        for _ in range(9):
            gathered.advance(1)
            shown.add(tuple(guest.world.places))
    assert len(shown) > 2  # the ball flies for guests too
    assert 5 < hits_of(api.stored_take(), "Ana")[0] < 14


@pytest.mark.slow
def test_a_guided_player_goes_only_where_it_is_sent_and_hits_what_comes_in_reach(scene):
    match = api.add_tennis(names=("Ana", "Ben", "Cy"))
    api.set_tennis(first_skill=1.0, second_skill=1.0)
    free = api.simulate(8, seed=2)
    serve, answer = free.records["tennis/strokes"][:2]
    assert answer["hit"]
    feet = free.positions[round(answer["time"] * 24), 1]

    def guided(place):
        with api.start_run(8, seed=2) as run:
            run.advance(serve["time"] - 1.4)  # the server has seen it in its place
            run.guide(match.second_player, "GO_TO", place, speed=4)
        return run.take

    there, elsewhere = guided(feet), guided((14.0, -3.0, 0.0))
    assert hits_of(there, "Ben") and not hits_of(elsewhere, "Ben")
    assert np.allclose(elsewhere.positions[-1, 1], (14, -3, 0), atol=0.3)


@pytest.mark.slow
def test_a_guided_server_serves_from_its_place_or_loses_the_point_on_time(scene):
    match = api.add_tennis(names=("Ana", "Ben", "Cy"))
    with api.start_run(50) as run:
        run.guide(match.first_player, "GO_TO", (-9, 0, 0))
        run.advance(41)
        run.guide(match.first_player, "GO_TO", (-12.2, 0.9, 0), speed=2)
    said = [e.subject for e in run.take.events if e.kind == "said"]
    assert said[1:3] == ["Time violation.", "Love fifteen."]
    assert hits_of(run.take, "Ana")[0] > 41
