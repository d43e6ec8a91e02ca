"""A mood and a character's age, from the settings to what Blender plays."""

import bpy
import pytest
import sets
from footfalls import add_agents, play, take_for
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from paces import walk


@pytest.mark.slow
@pytest.mark.parametrize(
    ("own_character", "options"), [(False, {"mood": "SAD"}), (True, {"character_age": 85})]
)
def test_the_sad_and_the_old_stoop(scene, own_character, options):
    sets.floor()
    (agent,) = add_agents(1, humanoid() if own_character else None)

    def head_ahead():
        baking.bake(bpy.context, take_for([agent], [walk(1.5, 1.1)]))
        places = play([api.bone(agent, name) for name in ("head", "hips")], 1.2, 1)[..., 0, 3]
        return (places[:, 0] - places[:, 1]).mean()

    before = head_ahead()
    api.set_gait(agent, **options)
    assert head_ahead() > before + 0.07


def test_an_unknown_mood_is_refused_and_nothing_is_set(scene):
    (agent,) = add_agents()
    with pytest.raises(AuthoringError, match="CHEERFUL"):
        api.set_gait(agent, sway=0.5, mood="GLUM")
    assert bake_settings(agent).sway == 1
