"""What a batch varies, sends, measures and refuses. Nothing here starts a cluster."""

import io
import math
import os
import shlex
import wave
import zipfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.batch import pack_scene as parcel
from ivihumans.ivihumans_addon.batch.figures import camera_figures, take_figures
from ivihumans.ivihumans_addon.batch.ledger import Ledger
from ivihumans.ivihumans_addon.batch.task import run_task
from ivihumans.ivihumans_addon.blender.features.batch import settings, variations
from ivihumans.ivihumans_addon.blender.features.batch.take_files import take_file
from ivihumans.ivihumans_addon.cli import main
from PIL import Image
from sets import add_camera


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary", "=Anais:speed=1"], "no object '=Anais'. Did you mean '=Anaïs'?"),
        (["--vary", "max_step=1"], "Did you mean 'ground.max_step'?"),
        (["--vary", "=Anaïs:id=1"], "no setting '=Anaïs:id'"),
        (["--vary", "=Anaïs:speed=1,11"], "a number from 0.05 to 10, not '11'"),
        (["--vary", "=Anaïs:speed=nan"], "not 'nan'"),
        (["--vary", "=Anaïs:speed=1+1"], "not '1+1'"),
        (["--vary", "Folk:count=2.5"], "a whole number"),
        (["--vary", "Folk:count="], "a whole number"),
        (["--vary", "Folk:activity=fly"], "ROUTE or WANDER or STROLL"),
        (["--vary", "Gate:exit=maybe"], "on or off"),
        (["--vary", "ground.max_slope=80"], "from 0 to 75"),
        (["--vary", "pre_roll"], "as Ana:speed=1,1.5"),
        (["--vary", "pre_roll=1", "--vary", "pre_roll=2"], "given twice"),
        (["--seeds", "0-2000000000"], "at most 1,000"),
        (["--seconds", "0"], "more than 0"),
        (["--size", "4000x10"], "at most 1920"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(yard, tmp_path, capsys, options, message):
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "yard.blend"))
    assert main(["batch", "simulate", str(source), "--output", str(tmp_path / "o"), *options]) == 1
    assert message in capsys.readouterr().err and list(tmp_path.iterdir()) == [source]


def test_every_setting_that_is_offered_takes_its_own_value(yard):
    api.add_step(bpy.data.objects["=Anaïs"], "WAIT", seconds=2)
    api.make_smart(sets.box("Seat: no. 1", (3, 3, 0), (3.4, 3.4, 0.45)), "CHAIR")
    offered = variations.scene_variables(yard)
    for obj in yard.objects:
        offered |= variations.object_variables(obj)
    assert {"profiles.Human.senses.Sight.angle", "=Anaïs:steps.1.seconds"} < offered.keys()
    assert "Seat: no. 1:actions.Sit.duration" in offered
    for name, setting in offered.items():
        typed = variations.as_typed(setting.value)
        assert variations.read_variation(name, typed).values == [setting.value], name


def test_values_are_in_metres_and_degrees_and_switch_on_what_they_set(yard):
    sets.box("Gate", (0, 3, 0), (1, 3.5, 1))
    given = {"=Anaïs:height": "1.5", "ground.max_slope": "30", "Gate:location.y": "-2"}
    variations.apply_settings(
        given | {"Gate:exit": "on", "Folk:density": "0.1", "crowds.unseen": "off"}
    )
    take = api.simulate(7)
    assert yard.ivihumans.ground.max_slope == pytest.approx(math.pi / 6)
    ana = take.names.index("=Anaïs")
    assert take.heights[ana] == 1.5 and len(take.names) > 6
    walked = take.positions[:, ana]
    assert walked[np.isfinite(walked[:, 0])][-1, 1] < -1.4 and np.isnan(walked[-1, 0])


def test_the_panels_command_is_read_back_as_it_was_meant(yard, tmp_path):
    with pytest.raises(api.AuthoringError, match="Save this one first"):
        settings.simulate_command(yard)
    source = tmp_path / "l'été $(x).blend"
    if os.name == "nt":  # No quoting of a $ suits both of its shells.
        bpy.ops.wm.save_as_mainfile(filepath=str(source))
        with pytest.raises(api.AuthoringError, match="would misread"):
            settings.simulate_command(yard)
        source = tmp_path / "l'été (x).blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    bpy.data.objects["=Anaïs"].name = "-a b; 'c'"
    own, entry = yard.ivihumans_batch, yard.ivihumans_batch.variations.add()
    entry.name, entry.tried, own.first_seed = "-a b; 'c':speed", "1, 1.5", 5
    own.scheduler, own.shared_disk = "tcp://farm:8786", True
    cluster = ["--scheduler=tcp://farm:8786", "--shared-disk"]
    assert shlex.split(settings.simulate_command(yard)) == [
        *("ivihumans", "batch", "simulate", str(source)),
        *("--output", str(tmp_path / f"{source.stem}-batch"), "--seeds", "5-12"),
        *("--vary=-a b; 'c':speed=1, 1.5", "--stills", "3", *cluster),
    ]
    assert shlex.split(settings.render_command(yard))[2:] == [
        *("render", str(source), "--output", str(source.with_suffix(".mp4"))),
        *("--quality", "draft", *cluster),
    ]
    entry.tried = "fast"
    with pytest.raises(api.AuthoringError, match="not 'fast'"):
        settings.simulate_command(yard)


def test_loading_keeps_the_other_takes_and_refuses_what_does_not_belong(yard, tmp_path):
    ana, path = bpy.data.objects["=Anaïs"], tmp_path / "take-007.npz"
    take = api.simulate(0.5)
    whole = take_file(take, {"=Anaïs:speed": "2"})
    for data, message in [
        (whole[:-100], "damaged"),
        (take.to_bytes(), "no take from a batch"),
        (take_file(replace(take, ids=[7] * 4), {}), "damaged"),
        (take_file(replace(take, ids=[-1, -2, -3, -4]), {}), "Nobody in"),
        (take_file(take, {"=Anaïs:speed": "2", "Ben:speed": "1"}), "no object 'Ben'"),
        (take_file(take, {"=Anaïs:speed": "2", "Folk:count": "9000"}), "does not fit"),
    ]:
        path.write_bytes(data)
        with pytest.raises(api.AuthoringError, match=message):
            api.load_take(path)
        assert api.take_names() == ["Take 1"] and ana.ivihumans.agent.speed == pytest.approx(1.34)
    path.write_bytes(whole)
    api.load_take(path)
    assert api.take_names() == ["Take 1", "Batch take-007"] and ana.ivihumans.agent.speed == 2


def test_a_take_keeps_its_number_and_its_file(tmp_path):
    (tmp_path / "takes").mkdir()
    (tmp_path / "takes" / "take-002.npz").touch()
    ledger = Ledger(tmp_path)
    assert [ledger.entry(key, 0, {}).number for key in "aba"] == [1, 3, 1]
    ledger.save()
    assert [Ledger(tmp_path).entry(key, 0, {}).number for key in "bc"] == [3, 4]
    (tmp_path / "takes" / "ledger.json").write_text("[")
    with pytest.raises(api.AuthoringError, match="is damaged"):
        Ledger(tmp_path)


@pytest.fixture
def furnished(yard, tmp_path):
    """A saved file that uses one of each kind of outside file."""
    home, kit = tmp_path / "shots", tmp_path / "kit"
    (home / "blendcache_yard").mkdir(parents=True), kit.mkdir()
    (home / "blendcache_yard" / "cloth.bphys").touch()
    for name in ("tv_01", "tv_02", "skin.1001", "skin.1002", "packed", "unused", "lost"):
        Image.new("RGB", (2, 2)).save(kit / f"{name}.png")
    for name, source in {"tv_01": "SEQUENCE", "skin.1001": "TILED", "lost": "FILE"}.items():
        image = bpy.data.images.load(str(kit / f"{name}.png"))
        image.source, image.use_fake_user = source, True
    (packed := bpy.data.images.load(str(kit / "packed.png"))).pack()
    packed.use_fake_user = True
    (kit / "lost.png").unlink()
    for name in ("music", "hello", "far"):
        with wave.open(str(kit / f"{name}.wav"), "w") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000))
    bpy.data.sounds.load(str(kit / "music.wav")).use_fake_user = True
    bpy.data.libraries.write(str(kit / "old.blend"), {bpy.data.meshes.new("Old")})
    bpy.ops.wm.append(directory=f"{kit}/old.blend/Mesh/", filename="Old", do_reuse_local_id=True)
    assert bpy.data.meshes["Old.001"].library_weak_reference
    (kit / "dance.bvh").touch()
    bpy.data.objects["=Anaïs"].ivihumans_performers.streams.add().file = "//../kit/dance.bvh"
    api.set_screenplay(f"Ada: Hi. {{sound: //../kit/hello.wav}}\nAda: {{sound: {kit}/far.wav}}")
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "yard.blend"))
    return kit


BLENDERS = {"tv_01.png", "tv_02.png", "skin.1001.png", "skin.1002.png", "music.wav"}
OURS = {"yard.blend", "cloth.bphys", "dance.bvh", "hello.wav"}


@pytest.mark.parametrize(
    ("shared", "sent", "expected"),
    [(False, OURS | BLENDERS, {"far.wav"}), (True, OURS, BLENDERS | {"far.wav"})],
)
def test_a_parcel_holds_what_the_file_uses(furnished, shared, sent, expected):
    packed, missing = parcel.pack(shared)
    names = zipfile.ZipFile(io.BytesIO(packed.archive)).namelist()
    assert {Path(name).name for name in names} == sent and missing == [furnished / "lost.png"]
    assert {Path(path).name for path in packed.expected} == expected
    (furnished / "far.wav").unlink()
    assert f"cannot see '{furnished / 'far.wav'}'" in run_task(vars(packed), {}).error
    other = replace(packed, software="Blender 3.0")
    assert "not Blender 3.0" in run_task(vars(other), {}).error


def test_a_changed_texture_is_another_batch_and_too_much_is_refused(furnished, monkeypatch):
    before = parcel.digest_of_inputs()
    Image.new("RGB", (9, 9)).save(furnished / "unused.png")
    assert parcel.digest_of_inputs() == before
    Image.new("RGB", (9, 9)).save(furnished / "tv_02.png")
    assert parcel.digest_of_inputs() != before
    monkeypatch.setattr(parcel, "MOST_BYTES", 1000)
    with pytest.raises(api.AuthoringError, match="add --shared-disk"):
        parcel.pack(False)


def test_the_figures_of_a_walk_that_can_be_worked_out(scene):
    api.set_walkable(sets.floor(20, 20))
    api.add_key_location("Out", (8, 0, 0), exit=True)
    api.add_agent("Ana", (0.5, 0, 0), speed=1.5, route=["Out"], senses=False)
    api.add_agent("Ben", (0, 2, 0), senses=False, height=1.8)
    api.add_agent("Cy", (0, -9, 0), senses=False)  # behind the camera
    add_camera((0, -4, 1.26), (0, 0, 1.26))
    take = api.simulate(10)
    figures = take_figures(take) | camera_figures(bpy.context, take)
    assert [figures[name] for name in ("people", "left", "bumps", "in_frame_least")] == [3, 1, 0, 1]
    assert figures["last_arrival_s"] == pytest.approx(7 / 1.5 + 0.3, abs=0.4)
    assert figures["walking_speed_m_s"] == pytest.approx(1.45, abs=0.08)
    assert figures["standing_share"] == pytest.approx(20 / 25, abs=0.03)
    assert figures["nearest_to_camera_m"] == pytest.approx(4.03, abs=0.05)
    assert 1.05 < figures["in_frame_mean"] < 1.2


def test_bumps_are_the_pairs_that_a_search_of_all_finds(yard):
    api.set_crowd(bpy.data.objects["Folk"], count=40)
    take = api.simulate(0.5)
    scattered = np.random.default_rng(0).uniform(-0.8, 0.8, (41, 3)).astype(np.float32)
    tracks = replace(take.tracks, root=np.broadcast_to(scattered, take.tracks.root.shape))
    near = sum(math.dist(*pair) < 0.35 for pair in combinations(scattered, 2))
    assert take_figures(replace(take, tracks=tracks))["bumps"] == near > 10
