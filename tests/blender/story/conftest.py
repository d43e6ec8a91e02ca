import pytest
import sets
from sets import add_camera
from tours import exhibit


@pytest.fixture
def museum(scene):
    """Two exhibits, a key location, a camera, and two agents with no voice."""
    from ivihumans import api

    api.set_walkable(sets.floor(10, 8))
    api.tag(exhibit("Vase", -2.5, 2), loudness=30)
    exhibit("Bust", 3, 1)
    api.add_key_location("Door", (0, -1, 0))
    for name, x in (("Ada", 0), ("Ben", 1.5)):
        api.add_agent(name, (x, -1, 0), senses=False).ivihumans_speech.voice = "SILENT"
    add_camera((0, -3.8, 1.6))
    return scene
