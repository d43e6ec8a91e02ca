from pathlib import Path


def test_driven_agents_are_drawn_in_full_as_they_are_driven(play_story):
    play_story(Path(__file__).with_name("performer_story.py"))
