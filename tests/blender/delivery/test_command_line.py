import bpy
import ivihumans
import numpy as np
import pytest
from commands import COMMAND, run
from ivihumans.ivihumans_addon.cli import main
from sets import floor


def save(path):
    """With a script that leaves a trace beside the file if it is ever run."""
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(path.with_name('trace'))!r}, 'w').close()")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path.read_bytes()


@pytest.fixture
def refused(capsys):
    """In this process, for speed. Returns the message."""

    def message(*arguments):
        assert main([str(each) for each in arguments]) == 1
        return capsys.readouterr().err.splitlines()[-1]

    return message


@pytest.mark.slow
def test_bake_writes_the_take_that_the_api_gives(scene, tmp_path):
    api = ivihumans.api
    api.set_walkable(floor())
    api.add_key_location("Door", (4, 0, 0))
    api.add_agent("Ana", (-4, 0, 0), route=["Door"])
    source, output = tmp_path / "scène 1.blend", tmp_path / "out put" / "baked.blend"
    original = save(source)
    expected = api.simulate(seconds=2, seed=7).positions

    printed = run(*COMMAND, "bake", source, "--output", output, "--seconds", "2", "--seed", "7")

    assert "100%" in printed and "Scripts in the file were not run" in printed
    assert source.read_bytes() == original and not (tmp_path / "trace").exists()
    bpy.ops.wm.open_mainfile(filepath=str(output), use_scripts=False)
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start + len(expected) - 1)
    hips = api.bone(bpy.data.objects["Ana"], "hips")
    place = hips.id_data.matrix_world @ hips.head
    assert expected[-1, 0, 0] > -3
    assert np.allclose(place.xy, expected[-1, 0, :2], atol=0.15)


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "output"), [("bake", "out.blend"), ("render", "out.mp4")])
def test_bad_input_is_named(scene, tmp_path, refused, verb, output):
    source = tmp_path / "in.blend"
    assert "There is no file" in refused(verb, source, "--output", tmp_path / output)
    source.write_text("not Blender's")
    assert "in.blend" in refused(verb, source, "--output", tmp_path / output)
    assert "would replace the input" in refused(verb, source, "--output", source)
    assert "out.txt" in refused(verb, source, "--output", tmp_path / "out.txt")
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.slow
def test_a_scene_with_nothing_to_bake_or_film_says_so(scene, tmp_path, refused):
    save(source := tmp_path / "empty.blend")
    assert "no camera" in refused("render", source, "--output", tmp_path / "out.mp4")
    assert "agent" in refused("bake", source, "--output", tmp_path / "out.blend").lower()
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["batch"],
        ["batch", "simulate", "a", "--output=b", "--seeds=5-1"],
        ["demo", "zoo"],
        ["demo", "--size", "big"],
        ["render", "a.blend"],
    ],
)
def test_a_command_that_cannot_be_read_exits_with_2(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2 and "usage: ivihumans" in capsys.readouterr().err
