from pathlib import Path


def test_writing_a_story_and_taking_part_in_it(play_story):
    play_story(Path(__file__).with_name("tour_story.py"))
