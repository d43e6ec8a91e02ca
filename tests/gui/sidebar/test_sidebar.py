from pathlib import Path

HERE = Path(__file__).parent


def test_four_clicks_lead_from_a_furnished_set_to_people_walking_about(play_story):
    play_story(HERE / "few_clicks_story.py")
