from pathlib import Path


def test_export_from_the_panel_cancels_and_finishes(play_story):
    play_story(Path(__file__).with_name("export_story.py"))
