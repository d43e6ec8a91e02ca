from pathlib import Path


def test_a_board_is_imported_adjusted_followed_and_projected(play_story):
    play_story(Path(__file__).with_name("board_story.py"))
