"""Joining the records of minds, which count in steps from their own run's start."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..perception.read_records import FORMER
from ..perception.recalling import latest_traces
from ..world.clock import STEP
from ..world.records import json_of, json_record
from . import Take
from .timed_rows import Seam, looked_up

_NEVER = 2**30  # steps


def spliced_minds(old: Take, new: Take, seam: Seam) -> dict[str, Array]:
    if "minds/header" not in old.records:
        return {}
    joint = _Joint(old, new, seam)
    thoughts, items = joint.thoughts()
    records = {
        "thoughts": thoughts,
        "items": items,
        "traces": joint.traces(),
        "spells": joint.spells(),
        "ray_shares": joint.ray_shares(),
        "former": joint.former_profiles(),
        "header": json_record(joint.header),
    }
    return {f"minds/{name}": record for name, record in records.items()}


class _Joint:
    def __init__(self, old: Take, new: Take, seam: Seam) -> None:
        self._old, self._new = (
            {name.removeprefix("minds/"): record for name, record in take.records.items()}
            for take in (old, new)
        )
        self._seam = seam
        self._old_header: Any = json_of(self._old["header"])
        self.header: Any = json_of(self._new["header"])
        start = self.header["start"]
        self._shift = round((self._old_header["start"] - start) / STEP)
        self._cuts = np.round(np.clip((seam.until - start) / STEP, 0, _NEVER)).astype(np.int32)
        self._steps = len(self._new["ray_shares"])

    def _sides(self, name: str, *clocks: str) -> tuple[Array, Array]:
        """The old and the new rows, in the joined take's indices and steps."""
        old = self._seam.from_old(self._old[name])
        for clock in clocks:
            old[clock] = np.where(old[clock] < 0, -1, np.maximum(old[clock] + self._shift, 0))
        return old, self._seam.from_new(self._new[name])

    def _is_past(self, rows: Array, clock: str) -> Array:
        return rows[clock] < np.minimum(self._cuts[rows["agent"]], self._steps)

    def thoughts(self) -> tuple[Array, Array]:
        (old, new), (old_items, new_items) = self._sides("thoughts", "step"), self._sides("items")
        everyone = self._old["thoughts"]
        old_items = old_items[np.repeat(self._seam.survives(everyone), everyone["count"])]
        early, late = self._is_past(old, "step"), ~self._is_past(new, "step")
        parts = old_items[np.repeat(early, old["count"])], new_items[np.repeat(late, new["count"])]
        widest = max((each.dtype for each in parts), key=lambda kind: kind["parts"].shape)
        items = np.concatenate([_widened(each, widest) for each in parts])
        return np.concatenate([old[early], new[late]]), items

    def traces(self) -> Array:
        """At the cut every old slot is emptied, and what the mind has learnt anew is filled in."""
        old, new = self._sides("traces", "step", "last")
        old = old[self._is_past(old, "step")]
        emptied, learnt = latest_traces(old), latest_traces(new[self._is_past(new, "step")])
        emptied["subject"] = -1
        at_cut = np.concatenate([emptied, learnt])
        at_cut["step"] = self._cuts[at_cut["agent"]]
        at_cut = at_cut[at_cut["step"] < self._steps]
        return np.concatenate([old, at_cut, new[~self._is_past(new, "step")]])

    def spells(self) -> Array:
        old, new = self._sides("spells", "start", "end")
        old["end"] = np.minimum(old["end"], np.minimum(self._cuts[old["agent"]], self._steps))
        new["start"] = np.maximum(new["start"], self._cuts[new["agent"]])
        spells = np.concatenate([old, new])
        return spells[spells["start"] < spells["end"]]

    def ray_shares(self) -> Array:
        shares, old = self._new["ray_shares"].copy(), self._old["ray_shares"]
        steps = np.arange(max(self._shift, 0), min(self._cuts[-1], self._steps))
        shares[steps] = old[np.minimum(steps - self._shift, len(old) - 1)]
        return shares

    def former_profiles(self) -> Array:
        """Adds to the header those that the author has changed since."""
        table = []
        for pair in zip(self._old_header["profiles"], self._old_header["terms"], strict=True):
            known = list(zip(self.header["profiles"], self.header["terms"], strict=True))
            table.append(known.index(pair) if pair in known else len(known))
            if pair not in known:
                self.header["profiles"].append(pair[0])
                self.header["terms"].append(pair[1])
        last = np.zeros(len(self._old["profiles"]), FORMER)
        last["agent"], last["until"] = np.arange(len(last)), _NEVER
        last["profile"] = self._old["profiles"]
        rows = self._seam.from_old(np.concatenate([self._old.get("former", last[:0]), last]))
        rows["profile"] = looked_up(np.array(table, np.int32), rows["profile"])
        rows["until"] = np.minimum(rows["until"] + self._shift, self._cuts[rows["agent"]])
        changed = rows["agent"][rows["profile"] != self._new["profiles"][rows["agent"]]]
        return rows[np.isin(rows["agent"], changed) & (rows["until"] > 0)]


def _widened(items: Array, kind: np.dtype) -> Array:
    """With room for the terms of a profile that has more."""
    wide = np.zeros(len(items), kind)
    for name in set(kind.names or ()) - {"parts"}:
        wide[name] = items[name]
    wide["parts"][:, : items["parts"].shape[1]] = items["parts"]
    return wide
