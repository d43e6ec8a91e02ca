"""Kills and full disks, for each file that is written. The earlier one must stay whole."""

import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import bpy
import numpy as np
import psutil
import pytest
import sets
from commands import COMMAND, MAIN, has_ended, process, run, wait_for
from ivihumans import api
from ivihumans.ivihumans_addon.batch.ledger import LedgerEntry
from ivihumans.ivihumans_addon.batch.sheet import write_sheets
from ivihumans.ivihumans_addon.batch.table import write_table
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.pipeline.render.worker import SUBTITLES, is_whole
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import write_wav
from ivihumans.ivihumans_addon.cli import main
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from movies import card_places, watch

PAGE = 4096
needs_sound = pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="bpy 4.2 has no sound")


@pytest.fixture
def disk(tmp_path):
    """A real file system of 8 MB."""
    (folder := tmp_path / "petit disque é").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root on Linux can make a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk, room=0):
    """But for so many bytes."""
    filler = disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - room))
    yield
    filler.unlink()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def fails(capsys, *arguments):
    assert main(list(map(str, arguments))) == 1
    return capsys.readouterr().err


@pytest.fixture
def walk(scene):
    api.set_walkable(sets.floor())
    api.add_key_location("Door", (4, 0, 0))
    api.tag(sets.box("Crate", (0, 1, 0), (1, 2, 1)))
    api.add_agent("Ana", (-4, 0, 0), route=["Door"])
    scene.frame_end = 24
    return scene


@pytest.mark.slow
def test_a_bake_on_a_full_disk(walk, disk, capsys):
    """Blender itself says that a compressed file was saved, however little of it was."""
    bpy.ops.wm.save_as_mainfile(filepath=str(source := disk / "in.blend"))
    arguments = ["bake", str(source), "--output", str(disk / "out.blend")]
    assert main(arguments) == 0
    before = contents(disk)
    for room in (0, len(before["out.blend"]) - 2 * PAGE):
        with filled(disk, room):
            assert "full disk" in fails(capsys, *arguments)
        assert contents(disk) == before
    assert main(arguments) == 0 and contents(disk)["out.blend1"] == before["out.blend"]


@pytest.mark.slow
def test_a_demo_on_a_full_disk(disk, capsys):
    (disk / "predators.blend").write_bytes(b"earlier")
    with filled(disk, 10 * PAGE):
        assert "full disk" in fails(capsys, "demo", "predators", "--output", disk)
    assert contents(disk) == {"predators.blend": b"earlier"}


@pytest.mark.slow
def test_a_server_on_a_full_disk_keeps_its_take_for_later(walk, disk, capsys):
    bpy.ops.wm.save_as_mainfile(filepath=str(source := disk / "in.blend"))
    (output := disk / "out.blend").write_bytes(b"earlier")
    arguments = ["serve", str(source), "--output", str(output), "--port", "0", "--seconds", "3"]
    with filled(disk, 12 * PAGE):
        assert "--recover" in fails(capsys, *arguments)
    assert output.read_bytes() == b"earlier"
    assert main([*arguments, "--recover"]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(output))
    assert api.stored_take().seconds == 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_bake_that_is_killed_as_it_saves(walk, tmp_path):
    walk["ballast"] = np.random.default_rng(0).bytes(2**24)
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "in.blend"))
    (output := tmp_path / "out.blend").write_bytes(b"earlier")
    before = contents(tmp_path)
    # The system kills it when any file reaches 8 MB.
    limit = "import resource as r, signal as s; s.signal(s.SIGXFSZ, s.SIG_DFL); "
    limit += "r.setrlimit(r.RLIMIT_CORE, (0, 0)); r.setrlimit(r.RLIMIT_FSIZE, (2**23, 2**23)); "
    arguments = ["bake", str(source), "--output", str(output)]

    run(sys.executable, "-c", limit + MAIN, *arguments, code=-signal.SIGXFSZ)

    after = contents(tmp_path)
    assert [len(after.pop(name)) for name in after.keys() - before] == [2**23] and after == before
    assert main(arguments) == 0
    assert contents(tmp_path).keys() == {"in.blend", "out.blend", "out.blend1"}


@pytest.mark.slow
def test_a_backup_that_is_the_input_is_not_replaced(walk, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(output := tmp_path / "a.blend"))
    original = shutil.copy(output, tmp_path / "a.blend1").read_bytes()
    output.write_bytes(b"damaged")
    assert main(["bake", str(tmp_path / "a.blend1"), "--output", str(output)]) == 0
    assert contents(tmp_path)["a.blend1"] == original and len(output.read_bytes()) > PAGE


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("attention.csv", api.export_attention),
        ("paths.txt", api.export_trajectories),
        ("network.graphml", api.export_network),
        ("takes.csv", lambda path: write_table([LedgerEntry(1, "", 1, {})], path)),
        ("contact-sheet.jpg", lambda path: write_sheets([LedgerEntry(1, "", 1, {})], path.parent)),
    ],
)
def test_an_export_on_a_full_disk(walk, disk, name, write):
    api.simulate()
    (disk / name).write_bytes(b"earlier")
    with filled(disk), pytest.raises(api.AuthoringError, match="No space left"):
        write(disk / name)
    assert contents(disk) == {name: b"earlier"}
    write(disk / name)
    assert list(contents(disk)) == [name] and len(contents(disk)[name]) > 50


@pytest.mark.slow
@needs_sound
def test_speech_with_no_room_for_its_sound_leaves_the_last_bake(walk, disk, tmp_path, monkeypatch):
    write_wav(tone := tmp_path / "tone.wav", Audio(np.sin(np.arange(8000))[:, None], 16000))
    api.add_line(bpy.data.objects["Ana"], "Ah", 0.1, tone)
    api.bake(take := api.simulate())
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    with filled(disk), pytest.warns(UserWarning, match="No space left"):
        api.bake(take)
    assert walk[SUBTITLES] and api.baked_rig(bpy.data.objects["Ana"])
    api.bake(take)
    assert len(strips_of(walk.sequence_editor)) == 1


@pytest.mark.slow
@needs_sound
def test_a_render_meets_a_full_disk_at_each_stage_and_goes_on(shot, disk, tmp_path, capsys):
    write_wav(tone := tmp_path / "tone.wav", Audio(np.sin(np.arange(48000))[:, None], 48000))
    strips_of(shot.sequence_editor_create()).new_sound("Tone", str(tone), 1, 1)
    shot[SUBTITLES] = [{"start": 11.0, "end": 15.0, "text": "Olé"}]
    bpy.ops.wm.save_as_mainfile(filepath=str(source := disk / "in.blend"))
    (disk / "a.mp4").write_bytes(b"earlier"), (disk / "a.srt").write_bytes(b"earlier")
    before, arguments = contents(disk), ["render", str(source), "--output", str(disk / "a.mp4")]
    kept = []
    # No room for the job; then for some of the frames; then for the sound.
    for pages in (0, 6, 10):
        with filled(disk, pages * PAGE):
            message = fails(capsys, *arguments)
        assert "is full" in message or "No space left" in message
        frames = list(disk.glob("*/frame*.png"))
        assert contents(disk) == before and all(map(is_whole, frames))
        kept.append(len(frames))
    assert kept[0] == 0 < kept[1] < kept[2] == 6
    (folder,) = disk.glob("a.mp4.frames-*")
    damaged = folder / "frame0000013.png"
    damaged.write_bytes(damaged.read_bytes()[:-20])

    assert main(arguments) == 0

    movie = watch(disk / "a.mp4")
    assert "Resuming: 5 of 6" in capsys.readouterr().err and not folder.exists()
    assert card_places(movie.frames) == [0, 1, 2, 3, 4, 5] and movie.loudness > 0.3
    assert "Olé" in (disk / "a.2.srt").read_text("utf-8")


def test_the_buttons_copy_of_the_scene_on_a_full_disk(shot, disk):
    with filled(disk, 10 * PAGE), pytest.raises(api.AuthoringError, match="full disk"):
        api.render(disk / "a.mp4")
    assert list(disk.iterdir()) == []


@pytest.mark.slow
def test_a_render_that_is_killed_resumes_with_the_scene_as_it_was(shot, tmp_path):
    shot.frame_end, shot.cycles.samples, shot.cycles.use_adaptive_sampling = 40, 32, False
    (output := tmp_path / "prise [1].mp4").write_bytes(b"earlier")
    with pytest.raises(api.AuthoringError, match="was left unfinished"):
        api.render(output, resume=True)

    def kill(progress):
        for child in psutil.Process().children() if progress.done else ():
            if child.status() != psutil.STATUS_ZOMBIE and "render.worker" in child.cmdline()[-1]:
                child.kill()

    with pytest.raises(api.AuthoringError, match="The frames so far are in"):
        api.render(output, progress=kill)
    assert output.read_bytes() == b"earlier"
    bpy.data.objects.remove(bpy.data.objects["Card"])
    seen = []

    api.render(output, resume=True, progress=seen.append)

    assert card_places(watch(output).frames) == [0, 1, 2, 3, 4] + [5] * 25
    assert seen[-1].notes[0].startswith("Resuming") and not list(tmp_path.glob("*.frames-*"))


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_a_command_that_is_stopped_resumes_at_its_first_missing_frame(shot, tmp_path, stop):
    source, output = tmp_path / "shot.blend", tmp_path / "shot.mp4"
    shot.frame_end, shot.cycles.samples, shot.cycles.use_adaptive_sampling = 40, 32, False
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    output.write_bytes(b"earlier")
    before, arguments = contents(tmp_path), ["render", str(source), "--output", str(output)]

    with process(*COMMAND, *arguments) as render:
        first = min(wait_for(lambda: list(tmp_path.glob("*/frame*.png")), render))
        (worker,) = psutil.Process(render.pid).children()
        getattr(render, stop)()
        # Windows has only the one way to end a process.
        assert (render.wait() == 130) == (stop == "terminate" and sys.platform != "win32")
    wait_for(lambda: has_ended(worker))
    assert contents(tmp_path) == before and len(list(first.parent.glob("*.png"))) < 30
    # Were it rendered again, the first frame would not stand in for the sixth.
    shutil.copy(first, first.with_name("frame0000016.png"))

    assert main(arguments) == 0

    assert card_places(watch(output).frames) == [0, 1, 2, 3, 4, 0] + [5] * 24
    assert {path.name for path in tmp_path.iterdir()} == {"shot.blend", "shot.kept.mp4", "shot.mp4"}
