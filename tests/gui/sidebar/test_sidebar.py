from pathlib import Path

HERE = Path(__file__).parent


def test_four_clicks_lead_from_a_furnished_set_to_people_walking_about(play_story):
    play_story(HERE / "few_clicks_story.py")


def test_every_panel_draws_and_names_only_what_exists(play_story, test_data, monkeypatch):
    monkeypatch.setenv("PEOPLE", str(test_data))  # which the story installs at its end
    printed = play_story(HERE / "every_panel_story.py")
    # Blender only prints these.
    assert "not found" not in printed and "unknown operator" not in printed
