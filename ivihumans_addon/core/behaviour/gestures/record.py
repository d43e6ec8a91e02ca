"""What a take keeps of its run's timetable, and of the steps that bakes have added."""

import numpy as np

from ...actions.record import DETAILS
from ...take import Take
from ...world.records import json_of
from .timetable import AUTHOR

PENDING = "gestures/pending"  # JSON: the tags of the entries whose time never came
# The rows of the tracks as they were simulated, wherever a bake has written others.
REPLACED = "gestures/replaced"
REPLACED_ROW = np.dtype(
    [
        *[(name, np.int32) for name in ("row", "agent", "target")],
        ("posture", np.uint8),
        ("root", np.float32, 3),
        ("heading", np.float32),
        ("head", np.float32, 2),
        ("gaze", np.float32, 3),
    ]
)


def known_tags(take: Take) -> tuple[set[str], set[str]]:
    """Those of the entries that its run began, and of those that it had no time for."""
    kinds, pending = (
        json_of(take.records[name]) if name in take.records else [] for name in (DETAILS, PENDING)
    )
    begun = {kind["tag"] for kind in kinds if kind.get("by") == AUTHOR and kind.get("tag")}
    return begun, set(pending)
