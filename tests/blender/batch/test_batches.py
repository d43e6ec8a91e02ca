"""Whole batches, on this machine and on real Dask clusters."""

import csv
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import bpy
import numpy as np
import psutil
import pytest
import sets
from commands import COMMAND, has_ended, process, run, wait_for
from ivihumans import api
from ivihumans.ivihumans_addon.batch import cluster as dask_side
from ivihumans.ivihumans_addon.batch.background import Batch
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import (
    changed_since_take,
    noted_sources,
)
from ivihumans.ivihumans_addon.cli import main
from movies import watch
from PIL import Image
from sets import add_camera

CAPTURED = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}


def table(folder):
    with (folder / "takes.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def add_linked_wall(scene, folder):
    """Across Ana's way, glowing with a texture that lies beside its library."""
    (folder / "kit").mkdir(parents=True)
    Image.new("RGB", (2, 2), (0, 255, 0)).save(folder / "kit" / "vert é.png")
    wall, paint = sets.box("Wall", (-1.5, -1, 0), (-0.5, 1, 2)), bpy.data.materials.new("Paint")
    if bpy.app.version < (5, 0):
        paint.use_nodes = True
    texture, nodes = paint.node_tree.nodes.new("ShaderNodeTexImage"), paint.node_tree.nodes
    texture.image = image = bpy.data.images.load(str(folder / "kit" / "vert é.png"))
    image.filepath_raw = "//vert é.png"
    paint.node_tree.links.new(texture.outputs[0], nodes["Material Output"].inputs[0])
    wall.data.materials.append(paint)
    bpy.data.libraries.write(str(folder / "kit" / "kit.blend"), {wall})
    bpy.data.batch_remove([wall, wall.data, paint, image])
    with bpy.data.libraries.load(str(folder / "kit" / "kit.blend"), link=True) as (_, linked):
        linked.objects = ["Wall"]
    scene.collection.objects.link(linked.objects[0])


def greenness(path):
    pixels = np.asarray(Image.open(path), int)
    return (pixels[..., 1] - pixels[..., [0, 2]].max(axis=2) > 150).sum()


def jobs_of(pid):
    with suppress(psutil.NoSuchProcess):
        return [
            each for each in psutil.Process(pid).children() if "batch.job" in str(each.cmdline())
        ]


@pytest.mark.slow
def test_a_cluster_with_no_shared_disk_loses_a_worker_and_gives_the_plain_takes(
    yard, cluster, tmp_path
):
    home, moved, output = tmp_path / "cour d'été", tmp_path / "moved", tmp_path / "prises é"
    add_linked_wall(yard, home)
    yard.view_settings.view_transform = "Standard"
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "yard.blend"), relative_remap=False)
    assert not bpy.data.libraries[0].filepath.startswith("//")
    original = (home / "yard.blend").read_bytes()
    options = ["--seeds", "3,8", "--vary", "Folk:count=4,9000", "--vary", "=Anaïs:speed=2"]
    options += ["--stills", 1, "--quality", "scene", "--scheduler", cluster.address]

    arguments = [*COMMAND, "batch", "simulate", home / "yard.blend", "--output", output, *options]
    with process(*arguments, **CAPTURED) as batch:
        wait_for(lambda: cluster.tasks() == 5, batch)
        home.rename(moved)
        doomed = cluster.add_worker()
        (orphan,) = wait_for(lambda: jobs_of(doomed.pid), batch)
        doomed.kill()
        cluster.add_worker()
        printed = batch.communicate()[0]

    assert batch.returncode == 1 and "2 of 4 takes failed" in printed, printed
    assert "Traceback" not in printed and "no workers yet" in printed
    wait_for(lambda: has_ended(orphan))
    rows = table(output)
    assert [(r["take"], r["seed"], r["Folk:count"], r["status"], r["people"]) for r in rows] == [
        ("1", "3", "4", "done", "5"),
        ("2", "8", "4", "done", "5"),
        ("3", "3", "9000", "failed", ""),
        ("4", "8", "9000", "failed", ""),
    ]
    assert "Crowd 'Folk' does not fit" in rows[2]["notes"] and rows[0]["'=Anaïs:speed"] == "2"
    assert greenness(output / "contact-sheet.jpg") > 2 * 2000, "the linked wall, with its texture"

    moved.rename(home)
    assert (home / "yard.blend").read_bytes() == original
    api.set_crowd(bpy.data.objects["Folk"], count=4)
    bpy.data.objects["=Anaïs"].ivihumans.agent.speed = 2
    plain = [api.simulate(seed=seed) for seed in (3, 8)]
    assert not np.allclose(plain[0].positions, plain[1].positions, atol=0.1)
    assert np.abs(plain[0].positions[:, plain[0].names.index("=Anaïs"), 1]).max() > 1
    for number, expected in enumerate(plain, 1):
        bpy.ops.wm.open_mainfile(filepath=str(home / "yard.blend"))
        loaded = api.load_take(output / "takes" / f"take-00{number}.npz")
        assert noted_sources(bpy.context.scene) and not changed_since_take(bpy.context)
        # The scene now has the take's settings and seed, so it gives the take again.
        for take in (loaded, api.simulate()):
            assert np.array_equal(take.positions, expected.positions)
            assert take.events == expected.events and take.records.keys() == expected.records.keys()
    assert api.take_names() == ["Batch take-002", "Take 2"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it cannot send Ctrl+C to one process")
def test_a_batch_on_this_machine_opens_no_socket_and_resumes(yard, tmp_path, capsys):
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "yard.blend"))
    output, first = tmp_path / "out", tmp_path / "out" / "takes" / "take-001.npz"
    arguments = ["batch", "simulate", str(source), "--output", str(output), "--stills", "0"]

    with process(*COMMAND, *arguments, "--seeds", "1-900", "--workers", 1, **CAPTURED) as batch:
        wait_for((first.parent / "ledger.json").exists, batch)
        family = wait_for(lambda: jobs_of(batch.pid), batch)
        sockets = psutil.Process(batch.pid).net_connections()
        assert main(arguments) == 1 and "Another batch is writing" in capsys.readouterr().err
        batch.send_signal(signal.SIGINT)
        printed = batch.communicate()[0]

    assert batch.returncode == 130 and "Traceback" not in printed, printed
    assert not sockets and all(map(has_ended, family))
    assert [table(output)[row]["status"] for row in (0, -1)] == ["done", "not run"]
    assert (output / "contact-sheet-2.jpg").exists()
    made = first.stat().st_mtime_ns

    printed = run(*COMMAND, *arguments, "--seeds", "1,900")

    assert "Resuming: 1 of 2" in printed and first.stat().st_mtime_ns == made
    assert [(row["take"], row["status"]) for row in table(output)] == [
        ("1", "done"),
        ("900", "done"),
    ]
    assert sorted(path.name for path in output.iterdir()) == [
        "contact-sheet.jpg",
        "takes",
        "takes.csv",
    ]
    baked = tmp_path / "chosen.blend"
    chosen = first.with_name("take-900.npz")
    assert main(["bake", str(source), "--output", str(baked), "--take", str(chosen)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(baked))
    assert api.stored_take().seed == 900 and api.baked_rig(bpy.data.objects["=Anaïs"])


@pytest.mark.slow
def test_the_panels_batch_is_of_the_unsaved_scene_and_stops_with_a_table(yard, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "cour d'été.blend"))
    saved, own, output = source.read_bytes(), yard.ivihumans_batch, tmp_path / "cour d'été-batch"
    bpy.data.objects["=Anaïs"].ivihumans.agent.speed = 0.5
    own.first_seed, own.seeds, own.stills = 7, 500, 0

    batch = Batch(yard, resume=False)
    wait_for(lambda: batch.poll() or (output / "takes" / "ledger.json").exists())
    with pytest.raises(RuntimeError, match="Another batch is writing"):
        bpy.ops.ivihumans.start_batch()
    assert not batch.cancel()
    batch.wait()

    assert "Resume" in batch.outcome and not batch.folder.exists()
    rows = table(output)
    assert (rows[0]["seed"], rows[-1]["status"], len(rows)) == ("7", "not run", 500)
    done = next(row for row in rows if row["status"] == "done")
    assert source.read_bytes() == saved and (output / "takes" / "unfinished.blend").is_file()
    plain = api.simulate(seed=int(done["seed"]))
    loaded = api.load_take(output / "takes" / f"take-{int(done['take']):03}.npz")
    assert np.array_equal(loaded.positions, plain.positions)


@pytest.mark.slow
def test_frames_from_two_workers_make_the_plain_movie(scene, tmp_path):
    """A ball falls by physics, which each worker must play from the start."""
    ball = sets.box("Ball", (-0.3, -0.3, 1), (0.3, 0.3, 1.6))
    with bpy.context.temp_override(object=ball, active_object=ball):
        bpy.ops.rigidbody.object_add()
    add_camera((0, -9, 0), (0, 0, 0))
    ball.data.materials.append(black := bpy.data.materials.new("Black"))
    if black.node_tree:
        black.node_tree.nodes.clear()
    black.diffuse_color = (0, 0, 0, 1)
    scene.world = bpy.data.worlds.new("Sky")
    scene.view_settings.exposure = 4
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.cycles.max_bounces, scene.frame_step = 0, 2
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "chute libre.blend"))
    options = [source, "--size", "48x48", "--frames", "10-19", "--output"]

    run(*COMMAND, "batch", "render", *options, tmp_path / "farm.mp4", "--chunk", 3, "--workers", 2)
    assert main(["render", *map(str, options), str(tmp_path / "plain.mp4")]) == 0

    frames = watch(tmp_path / "farm.mp4").frames
    assert np.array_equal(frames, watch(tmp_path / "plain.mp4").frames) and len(frames) == 10
    dark = np.maximum(np.median(frames) - frames.mean(axis=3) - 40, 0).sum(axis=2)
    heights = (23.5 - dark @ np.arange(48) / dark.sum(axis=1)) / 48 * 9 * 36 / 50
    times = (np.arange(10, 20) // 2 * 2 - 1) / 24
    assert heights == pytest.approx(1.3 - 9.81 / 2 * times**2, abs=0.15)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".blend", ".mp4", ".mp4"]


def test_a_scheduler_that_does_not_answer_is_named(yard, tmp_path, capsys, monkeypatch):
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "yard.blend"))
    monkeypatch.setattr(dask_side, "_PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        for job, output in (("simulate", "out"), ("render", "out.mp4")):
            arguments = ["batch", job, str(source), "--output", str(tmp_path / output)]
            assert main([*arguments, "--scheduler", address]) == 1
            assert f"No Dask scheduler answers at '{address}'" in capsys.readouterr().err
    assert not list(tmp_path.glob("out.mp4*"))
