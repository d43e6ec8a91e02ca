import numpy as np
from ivihumans.ivihumans_addon.core.take import Take, Timeline
from ivihumans.ivihumans_addon.core.take.spool import Spool, recovered
from ivihumans.ivihumans_addon.core.world.tracks import Tracks


def part(**records):
    shapes = ((1, 1, 3), (1, 1), (1, 1, 2), (1, 1), (1, 1), (1, 1), (1, 1, 3))
    root, heading, head, phase, posture, target, gaze = (np.zeros(s, np.float32) for s in shapes)
    rest = (posture.astype(np.uint8), target.astype(np.int32), gaze)
    tracks = Tracks(0.0, np.zeros(3), root, heading, head, phase, *rest)
    arrays = {name: np.array(rows) for name, rows in records.items()}
    return Take(["Ana"], [1], [1.7], ["Ana"], 0, 1.0, Timeline(), tracks, [], arrays)


def test_records_come_back_however_they_change(tmp_path):
    spool = Spool(tmp_path / "take", lasting=True)
    spool.add(part(growing=[1], edited=[1, 2], tail=[9]), {"tail": np.array([1])})
    spool.add(part(growing=[1, 2], edited=[1, 5, 6], tail=[9]), {"only drained": np.array([7])})
    spool.add(part(growing=[1, 2, 3], edited=[1, 5, 6], tail=[8]), {"tail": np.array([2])})
    spool.finish()
    take = recovered(spool.path)
    assert len(take.tracks.root) == 3
    assert {name: rows.tolist() for name, rows in take.records.items()} == {
        "growing": [1, 2, 3],
        "edited": [1, 5, 6],
        "tail": [1, 2, 8],
        "only drained": [7],
    }
