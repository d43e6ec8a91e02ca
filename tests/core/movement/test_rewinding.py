"""Checkpoints that are taken as a run goes."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core import rewinding
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.snapshots import NotDataError, Snapshot
from ivihumans.ivihumans_addon.core.world.stage import Inputs
from solids import Set
from walks import scenario_of


def crossing():
    built = Set()
    built.floor((-8, -4), (8, 4))
    return Simulation(scenario_of(built, [[(-6, 0), (6, 0)], [(6, 0), (-6, 0)]]), 10)


def played(rewinder):
    while not rewinder.simulation.finished:
        rewinder.step(Inputs())
    return rewinder.simulation.take().positions


def test_views_and_aliases_are_whole_after_restoring():
    table, row = np.zeros((2, 2)), [1]
    state = {"table": table, "column": table[:, 0], "rows": (row, row)}
    snapshot = Snapshot([state])
    table += 1
    row.append(2)
    del state["column"]
    snapshot.restore()
    state["column"] += 3
    assert table.tolist() == [[3, 0], [3, 0]] and state["rows"][1] is row and row == [1]


def test_checkpoints_are_thinned_to_fit_and_still_reach_any_step(monkeypatch):
    simulation = crossing()
    monkeypatch.setattr(rewinding, "_SPARING", 0)
    monkeypatch.setattr(rewinding, "_MOST_BYTES", 3.5 * simulation.checkpoint().state.size)
    whole, starts = played(rewinder := rewinding.Rewinder(simulation)), set()
    for step in range(240, -1, -24):
        fork, inputs = rewinder.rewound(step, 10)
        starts.add(simulation.steps_done)
        assert simulation.steps_done + len(inputs) == step
        assert np.array_equal(played(fork), whole)
    assert len(starts) in (2, 3)


def test_a_run_whose_state_is_not_data_goes_on_without_checkpoints():
    simulation = crossing()
    simulation.situation.spotlight = iter(())
    with pytest.raises(NotDataError, match="iterator"):
        simulation.checkpoint()
    rewinder = rewinding.Rewinder(simulation)
    assert len(played(rewinder)) == 240 and rewinder.rewound(100, 10) is None
