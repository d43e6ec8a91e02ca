import numpy as np
import pytest
import sets
from ivihumans import api
from tours import exhibit

SCREENPLAY = "\n".join(
    f"Ada: Come this way now, and have a good long look at [this piece|{name}] of ours."
    for name in ("Vase", "Bust", "Vase", "Bust")
)


def gap_to_line(points, start, end):
    along = np.clip((points - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
    return np.linalg.norm(points - start - along[:, None] * (end - start), axis=1)


def share_blocked(take, camera):
    """Of the frames of pointing, those with someone on the way from the camera to either."""
    ada, blocked = take.names.index("Ada"), []
    for reference in api.references_of(take):
        shown = {"Vase": (-1.5, 0), "Bust": (1.5, 0)}[reference.object]
        for row in range(round(reference.start * take.fps), round(reference.end * take.fps)):
            people = take.positions[row, :, :2]
            others = np.delete(people, ada, axis=0)
            gaps = [
                gap_to_line(others, camera, np.array(end)).min() for end in (people[ada], shown)
            ]
            blocked.append(min(gaps) < 0.3)
    return np.mean(blocked)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_crowd_goes_round_what_a_guide_is_showing(scene, seed):
    api.set_walkable(sets.floor(16, 16))
    exhibit("Vase", -1.5, 0)
    exhibit("Bust", 1.5, 0)
    sets.add_camera((0, -4.5, 1.6))
    api.add_agent("Ada", (0, -1, 0), senses=False).ivihumans_speech.voice = "SILENT"
    api.populate("Visitors", count=50, senses=False)
    api.set_screenplay(SCREENPLAY)
    camera = np.array([0, -4.5])

    take = api.simulate_story(seed)
    assert share_blocked(take, camera) < 0.05
    walked = np.linalg.norm(np.diff(take.positions, axis=0), axis=2).sum(axis=0)
    assert np.median(walked) > 0.4 * take.seconds, "the crowd must go on walking"
    api.set_planning(enabled=False)
    assert share_blocked(api.simulate_story(seed), camera) > 0.3
