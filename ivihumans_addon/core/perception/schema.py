"""The schema of what agents perceived, attended to and remembered."""

from typing import Any

import numpy as np

from ..schemas import FAR, Schema, Table, require, within
from ..world.clock import LONGEST_RUN
from ..world.records import json_of
from .observation_log import OBSERVATION, OBSERVATIONS
from .read_records import Recollection


def _check(take: Any) -> None:
    records = take.records
    if "minds/header" not in records:
        return
    minds, terms = Recollection(records), json_of(records["minds/header"])["terms"]
    require(abs(minds.start) <= 2 * LONGEST_RUN and len(terms) == len(minds.profiles))
    for profile, own in zip(minds.profiles, terms, strict=True):
        require(all(0 <= turn < len(profile.senses) and isinstance(n, str) for turn, n in own))
    require(minds.assigned.shape == (len(take.ids),) and minds.assigned.dtype.kind == "i")
    require(within(minds.assigned, -1, len(minds.profiles) - 1))
    if "minds/former" in records:
        require(within(records["minds/former"]["profile"], -1, len(minds.profiles) - 1))
    shares, counts = minds.ray_shares, records["minds/thoughts"]["count"]
    require(shares.ndim == 1 and len(shares) > 0 and within(shares, 0, 1))
    require(within(counts, 0, FAR) and counts.sum(dtype=np.int64) == len(records["minds/items"]))


_ALWAYS = ("header", "profiles", "ray_shares", "smart", "thoughts", "items", "traces", "spells")

SCHEMA = Schema(
    {
        "minds/thoughts": Table("step:i agent:i count:i"),
        "minds/items": Table(
            "subject:i senses:u interest:f position:f3 parts:f?", unknown=["position"]
        ),
        "minds/traces": Table(
            "step:i agent:i slot:i subject:i last:i position:f3", unknown=["position"]
        ),
        "minds/spells": Table("agent:i subject:i start:i end:i senses:u"),
        "minds/smart": Table("subject:i centre:f3", unknown=["centre"]),
        "minds/former": Table("agent:i until:i profile:i"),
        OBSERVATIONS: Table(OBSERVATION),
    },
    together=[[f"minds/{name}" for name in _ALWAYS]],
    check=_check,
)
