"""Render the README's moving picture from the diner demo. It needs ffmpeg."""

# The checker knows the package only by its relative imports.
# pyright: reportMissingImports=false

import subprocess
import tempfile
from pathlib import Path

import bpy
import ivihumans
from ivihumans import api
from ivihumans.ivihumans_addon import demos

OUTPUT = Path(__file__).parent.parent / "docs" / "images" / "diner.webp"
SIZE, FRAMES, FRAME_STEP = (640, 360), (49, 240), 2


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ivihumans.register()
    demos.build("diner")
    api.bake(api.simulate())
    scene = bpy.context.scene
    scene.frame_step = FRAME_STEP
    with tempfile.TemporaryDirectory() as folder:
        movie = api.render(Path(folder) / "diner.mp4", quality="DRAFT", size=SIZE, frames=FRAMES)
        command = ["ffmpeg", "-y", "-v", "error", "-i", movie]
        command += ["-vf", f"fps={scene.render.fps / FRAME_STEP}", "-c:v", "libwebp_anim"]
        subprocess.run([*command, "-quality", "60", "-loop", "0", OUTPUT], check=True)


if __name__ == "__main__":
    main()
