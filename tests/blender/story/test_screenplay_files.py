"""Screenplays that are opened from files, as editors save them."""

import bpy
import pytest
from ivihumans import api

TEXT = "Scene: Café\nZoë: It\u2019s late.\nBEN\n(yawns)\nYes.\n"


def opened(scene, path, data, **options):
    """As the panel's Open does it."""
    for name in ("Zoë", "Ben"):
        api.add_agent(name, (len(scene.objects), 0, 0))
    path.write_bytes(data)
    scene.ivihumans_story.source = "SCREENPLAY"
    block = scene.ivihumans_story.screenplay = bpy.data.texts.load(str(path), **options)
    return block


@pytest.mark.parametrize("end", ["\r", "\r\n", "\r\r\n"])
def test_any_line_end_gives_the_same_rows(scene, tmp_path, end):
    block = opened(scene, tmp_path / "play.txt", TEXT.replace("\n", end).encode())
    assert block.as_string() == TEXT and api.check_story() == []
    story = api.screenplay()
    block.from_string(bpy.data.texts.load(block.filepath).as_string())  # as Reload does
    assert api.screenplay() == story
    block.from_string("Ben: Edited.")
    assert "Edited" in api.screenplay()


@pytest.mark.parametrize("internal", [False, True])
@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-16"])
def test_another_encoding_is_named_as_the_cause(scene, tmp_path, encoding, internal):
    block = opened(scene, tmp_path / "play.txt", TEXT.encode(encoding), internal=internal)
    (mistake,) = api.check_story()
    assert "not UTF-8" in mistake
    with pytest.raises(api.AuthoringError, match="not UTF-8"):
        api.set_screenplay(block)


def test_a_screenplay_outlasts_its_file(scene, tmp_path):
    opened(scene, path := tmp_path / "play.txt", TEXT.replace("\n", "\r").encode())
    story = api.screenplay()
    path.unlink()
    assert api.screenplay() == story and "\nBEN: " in story
