import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.core.story.journal import table_of


@pytest.mark.slow
@pytest.mark.parametrize("start", [(-8, 0), (-6, 6), (0, -9)])
def test_the_camera_keeps_its_far_view_of_a_guide_beside_something_large(scene, start):
    api.set_walkable(sets.floor(50, 50))
    sets.box("Bus", (-3.5, -2.5, 0), (3.5, 2.5, 3))
    sets.add_camera((-12, -12, 1.6), (0, 0, 1.2))
    api.add_agent("Ada", (*start, 0), senses=False).ivihumans_speech.voice = "SILENT"
    api.set_screenplay(
        "Ada: Hello there.\nAda: And now [this bus|Bus] will take you all home again."
    )
    api.set_story(camera="CUT")
    take = api.simulate_story()

    (pointing,) = api.references_of(take)
    eye = [eye for time, eye in table_of(take, "cuts").tolist() if time <= pointing.end][-1]
    guide = take.positions[round(pointing.end * take.fps), 0]
    to_guide, to_bus = complex(*(guide - eye)[:2]), -complex(*eye[:2])
    assert (to_guide / to_bus).real > 0.7 * abs(to_guide / to_bus), "both fit in one frame"
