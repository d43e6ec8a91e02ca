from pathlib import Path


def test_get_people_and_install_from_file(play_story, test_data, tmp_path, monkeypatch):
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "store"))
    monkeypatch.setenv("no_proxy", "*")
    printed = play_story(Path(__file__).with_name("get_people_story.py"))
    assert "not found" not in printed and "unknown operator" not in printed
