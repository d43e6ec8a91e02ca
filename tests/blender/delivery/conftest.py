import subprocess
import sys
from types import SimpleNamespace

import av
import numpy as np
import pytest


@pytest.fixture(scope="session")
def watch():
    """Decodes a movie with something other than Blender."""

    def decode(path):
        with av.open(str(path)) as movie:
            sound = [f.to_ndarray() for s in movie.streams.audio for f in movie.decode(s)]
        with av.open(str(path)) as movie:
            video = movie.streams.video[0]
            return SimpleNamespace(
                frames=np.array([f.to_ndarray(format="rgb24") for f in movie.decode(video)], int),
                fps=float(video.guessed_rate),
                codec=video.codec_context.name,
                loudness=np.hstack(sound).std() if sound else None,
            )

    return decode


@pytest.fixture(scope="session")
def run():
    """Runs a command, checks its exit code, and returns all that it printed."""

    def checked(*command, code=0, **options):
        done = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )
        assert done.returncode == code and "Traceback" not in done.stdout, done.stdout
        return done.stdout

    return checked


@pytest.fixture(scope="session")
def command():
    """What the `ivihumans` program does."""
    main = "from ivihumans.ivihumans_addon.cli import main; raise SystemExit(main())"
    return [sys.executable, "-c", main]


@pytest.fixture
def shot(scene):
    """A red card that crosses a small picture from left to right in frames 11 to 16."""
    import bpy
    from sets import box

    card = box("Card", (-0.5, -0.5, 0), (0.5, 0.5, 0.01))
    red = bpy.data.materials.new("Red")
    if bpy.app.version < (5, 0):
        red.use_nodes = True
    shader = red.node_tree.nodes["Principled BSDF"].inputs
    shader["Base Color"].default_value = shader["Emission Color"].default_value = (1, 0, 0, 1)
    shader["Emission Strength"].default_value = 1
    card.data.materials.append(red)
    for step in range(6):
        card.location.x = step - 2.5
        card.keyframe_insert("location", frame=11 + step)
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location.z = 5
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 6
    scene.frame_start, scene.frame_end = 11, 16
    scene.render.resolution_x, scene.render.resolution_y = 60, 20
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 2, False
    scene.view_settings.view_transform = "Standard"
    return scene


@pytest.fixture(scope="session")
def card_places():
    """Which sixth of the picture holds the red card, in each frame."""

    def places(frames):
        redness = (frames[..., 0] - frames[..., 1]).mean(axis=1)
        assert (redness.max(axis=1) > 20).all(), "no red card"
        return [int(np.argmax([part.mean() for part in np.array_split(r, 6)])) for r in redness]

    return places
