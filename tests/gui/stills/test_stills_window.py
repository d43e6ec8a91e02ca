from pathlib import Path


def test_people_are_brushed_in_changed_and_composed(play_story):
    play_story(Path(__file__).with_name("stills_story.py"))
