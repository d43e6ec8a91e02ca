from pathlib import Path


def test_the_mind_view_in_the_window(play_story):
    play_story(Path(__file__).with_name("mind_view_story.py"))
