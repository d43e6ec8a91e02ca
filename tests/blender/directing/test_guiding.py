import json
from dataclasses import asdict

import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run, warnings_in
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.behaviour.directing.orders import Order
from shoots import arrivals, events_of, hall, path_of, speeds_of, walker


@pytest.fixture
def ana(scene):
    hall()
    sets.box("Wall", (-6, 3, 0), (0, 3.2, 2))
    return walker("Ana", (-6, 0), (-4, 0), (4, 0))


def test_it_walks_as_told_and_then_goes_on_with_its_route(ana):
    with api.start_run(22) as run:
        run.advance(2)
        run.guide(ana, "WALK", (0, 5, 0), speed=2.0)
        run.advance(3)
        assert 2.6 < run.position(ana)[1] < 2.85, "the wall stops it"
        run.guide("Ana", "GO_TO", (-2, 4.5, 0))
        run.advance(8)
        assert np.allclose(run.position(ana), (-2, 4.5, 0), atol=0.25)
        run.guide(ana, "SAY", text="Over here!")
        run.guide(ana, "POINT_AT", (0, 0, 1))
        run.guide(ana, "HAND_BACK")
    take = run.take
    assert take is api.stored_take() and live_run() is None
    kinds = [(event.kind, event.subject) for event in events_of(take, "Ana")]
    assert kinds == [
        ("arrived", "Ana 1"),
        ("guided", "author"),
        ("said", "Over here!"),
        ("handed back", "author"),
        ("arrived", "Ana 2"),
    ]
    assert [given.action.verb for given in cues_of(take)] == ["SAY", "POINT"]
    assert speeds_of(take, "Ana")[48:120].max() == pytest.approx(2.0, abs=0.1)
    assert speeds_of(take, "Ana")[320:].max() == pytest.approx(1.34, abs=0.1)


def test_others_see_it_and_go_round_it(ana):
    walker("Bo", (6, -2), (-6, -2), senses=True)
    with api.start_run(12) as run:
        run.guide(ana, "GO_TO", (-2, -2, 0))
    take = run.take
    assert "Bo 1" in arrivals(take, "Bo")
    assert np.linalg.norm(path_of(take, "Ana") - path_of(take, "Bo"), axis=1).min() > 0.45
    assert "Ana" in [event.subject for event in events_of(take, "Bo", "noticed")]


def test_orders_pass_through_json_and_one_guide_holds_an_agent(ana):
    order = Order("Ana", "WALK", (0, -1, 0), by="remote")
    with api.start_run(3) as run:
        run.send(json.loads(json.dumps(asdict(order))))
        run.advance(1)
        with pytest.raises(api.AuthoringError, match="guided by 'remote'"):
            run.guide(ana, "HAND_BACK")
        run.send(Order("Ana", "WALK", (0, 1, 0), by="other"))
        run.send(Order("Nobody", "NOD"))
        run.advance(1.5)
        run.send(Order("Ana", "GO_TO", (50, 0, 0), by="remote"))
    assert run.take.positions[-1, 0, 1] < -2
    held, unknown, lost = warnings_in(run.take.events)
    assert "does not heed 'other'" in held and "'Nobody'" in unknown and "No ground leads" in lost


@pytest.mark.parametrize(
    "data",
    [
        {"verb": "FLY"},
        {"verb": "GO_TO"},
        {"verb": "GO_TO", "target": [0, float("nan"), 0]},
        {"verb": "GO_TO", "target": [0, 10**400, 0]},
        {"verb": "GO_TO", "target": 7},
        {"verb": "WALK", "speed": 100},
        {"verb": "SAY", "text": "a" * 1001},
        {"verb": "SAY", "text": "Hello", "seconds": -1},
        {"verb": "NOD", "by": None},
        {"verb": "NOD", "colour": "red"},
        {},
    ],
)
def test_a_malformed_order_is_refused(data):
    with pytest.raises(api.AuthoringError):
        Order.from_data({"agent": "Ana", **data})


def test_an_error_cancels_the_run_and_a_locked_agent_is_not_guided(ana):
    first = api.simulate(2)
    api.lock_agent(ana)
    with pytest.raises(api.AuthoringError, match="is locked"), api.start_run(2) as run:
        run.guide(ana, "WAVE")
    assert api.viewport_run() is None and api.stored_take() is first
    with pytest.raises(api.AuthoringError, match="has ended"):
        run.advance(1)
