from pathlib import Path


def test_the_bake_cancels_finishes_and_undoes_and_its_panels_draw(play_story):
    play_story(Path(__file__).with_name("bake_story.py"))
