from pathlib import Path


def test_crowds_are_painted_mixed_drawn_and_measured(play_story):
    play_story(Path(__file__).with_name("crowd_story.py"))
