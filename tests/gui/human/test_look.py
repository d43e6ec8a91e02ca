from pathlib import Path

from outside_data import DATA


def test_the_preview_follows_the_settings_and_matches_the_build(play_story, monkeypatch):
    if (DATA / "makehuman").is_dir():  # which the story installs half way through
        monkeypatch.setenv("PEOPLE", str(DATA))
    play_story(Path(__file__).with_name("look_story.py"))
