import signal
import subprocess
import time

import bpy
import ivihumans
import numpy as np
import pytest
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
    theirs = signal.getsignal(signal.SIGTERM)

    def message(*arguments):
        assert main([str(each) for each in arguments]) == 1
        return capsys.readouterr().err.splitlines()[-1]

    yield message
    signal.signal(signal.SIGTERM, theirs)


def test_bake_writes_the_take_that_the_api_gives(scene, tmp_path, run, command):
    api = ivihumans.api
    api.set_walkable(floor())
    api.add_key_location("Door", (4, 0, 0))
    api.add_agent("Ana", (-4, 0, 0), route=["Door"])
    source, output = tmp_path / "scène 1.blend", tmp_path / "out put" / "baked.blend"
    original = save(source)
    expected = api.simulate(seconds=2, seed=7).positions

    printed = run(*command, "bake", source, "--output", output, "--seconds", "2", "--seed", "7")

    assert "100%" in printed and "Scripts in the file were not run" in printed
    assert source.read_bytes() == original and not (tmp_path / "trace").exists()
    bpy.ops.wm.open_mainfile(filepath=str(output), use_scripts=False)
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start + len(expected) - 1)
    hips = api.bone(bpy.data.objects["Ana"], "hips")
    place = hips.id_data.matrix_world @ hips.head
    assert expected[-1, 0, 0] > -3
    assert np.allclose(place.xy, expected[-1, 0, :2], atol=0.15)


def test_an_interrupted_render_resumes(shot, tmp_path, run, command, watch, card_places):
    source, output = tmp_path / "shot.blend", tmp_path / "shot.mp4"
    shot.frame_end, shot.cycles.samples, shot.cycles.use_adaptive_sampling = 50, 32, False
    original = save(source)
    output.write_bytes(b"earlier")
    arguments = [*command, "render", source, "--output", output]

    process = subprocess.Popen(arguments)
    while not (kept := sorted(tmp_path.glob("*/frame*.png"))):
        assert process.poll() is None
        time.sleep(0.005)
    process.terminate()
    assert process.wait() == 130 and output.read_bytes() == b"earlier"
    # Were it rendered again, the first frame would not stand in for the sixth.
    kept[0].with_name("frame0000016.png").write_bytes(kept[0].read_bytes())

    printed = run(*arguments)

    assert "Resuming" in printed and "100%" in printed
    assert card_places(watch(output).frames) == [0, 1, 2, 3, 4, 0] + [5] * 34
    assert source.read_bytes() == original
    assert sorted(path.name for path in tmp_path.iterdir()) == ["shot.blend", "shot.mp4"]


@pytest.mark.parametrize(("verb", "output"), [("bake", "out.blend"), ("render", "out.mp4")])
def test_bad_input_is_named(scene, tmp_path, refused, verb, output):
    source = tmp_path / "in.blend"
    assert "There is no file" in refused(verb, source, "--output", tmp_path / output)
    source.write_text("not Blender's")
    assert "in.blend" in refused(verb, source, "--output", tmp_path / output)
    assert "would replace the input" in refused(verb, source, "--output", source)
    assert "out.txt" in refused(verb, source, "--output", tmp_path / "out.txt")
    assert list(tmp_path.iterdir()) == [source]


def test_a_scene_with_nothing_to_bake_or_film_says_so(scene, tmp_path, refused):
    save(source := tmp_path / "empty.blend")
    assert "no camera" in refused("render", source, "--output", tmp_path / "out.mp4")
    assert "agent" in refused("bake", source, "--output", tmp_path / "out.blend").lower()
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    "arguments", [[], ["demo", "zoo"], ["demo", "--size", "big"], ["render", "a.blend"]]
)
def test_a_command_that_cannot_be_read_exits_with_2(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2 and "usage: ivihumans" in capsys.readouterr().err
