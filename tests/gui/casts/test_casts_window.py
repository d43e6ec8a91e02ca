from pathlib import Path


def test_a_folder_becomes_a_cast_whose_people_are_dragged_into_the_set(play_story):
    play_story(Path(__file__).with_name("casts_story.py"))
