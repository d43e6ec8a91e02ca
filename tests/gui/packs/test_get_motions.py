from pathlib import Path


def test_get_motions_and_analyse_them(play_story, tmp_path, monkeypatch):
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "store"))
    monkeypatch.setenv("no_proxy", "*")
    printed = play_story(Path(__file__).with_name("motion_library_story.py"))
    assert "not found" not in printed and "unknown operator" not in printed
