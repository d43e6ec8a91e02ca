from pathlib import Path


def test_the_preview_follows_the_settings_and_matches_the_build(play_story):
    play_story(Path(__file__).with_name("look_story.py"))
