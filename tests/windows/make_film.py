"""Installs a zip and tries a voice, then simulates, bakes and renders the scene in a folder."""

import json
import os
import sys
from pathlib import Path

import bpy
import numpy as np

archive, folder = (Path(each).absolute() for each in sys.argv[1:])
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.extensions.package_install_files(
    filepath=str(archive), repo="user_default", enable_on_install=True
)

from bl_ext.user_default.ivihumans import api  # noqa: E402
from bl_ext.user_default.ivihumans.ivihumans_addon.core.kernels import cache_folder  # noqa: E402

name = api.install_pack(os.environ["VOICE"], kind="voices").name
api.set_voice(speaker := api.add_agent("Speaker", (0, 0, 0)), model=name)
line = api.line_of(speaker, os.environ["LINE"])
np.savez("line.npz", phones=line.phones, edges=line.edges, samples=line.audio.samples)
api.uninstall_pack(name, "voices")

api.compile_kernels()
compiled = set(cache_folder().rglob("*.nbc"))
bpy.ops.wm.open_mainfile(filepath=str(folder / "scène.blend"))
api.bake(api.simulate(seed=1))
bpy.ops.wm.save_as_mainfile(filepath=str(folder / "baked.blend"))
progress = []
for quality in ("DRAFT", "FINISHED"):
    api.render(f"//rendus finis/{quality} n°1.mp4", quality=quality, progress=progress.append)

result = {
    "platform": sys.platform,
    "notes": [note for each in progress for note in each.notes],
    "kernels": str(cache_folder()),
    "compiled": len(compiled),
    "compiled_later": sorted(path.name for path in set(cache_folder().rglob("*.nbc")) - compiled),
}
Path("result.json").write_text(json.dumps(result))
os._exit(0)
