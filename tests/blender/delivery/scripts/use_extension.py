"""Installs a zip, then simulates and bakes as a script inside Blender would."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import bpy

ours = ("ivihumans", "numba", "llvmlite", "embreex", "networkx", "scipy", "PIL", "dask")
importable_before = [name for name in ours if find_spec(name)]
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.extensions.package_install_files(
    filepath=sys.argv[1], repo="user_default", enable_on_install=True
)

from bl_ext.user_default.ivihumans import api  # noqa: E402

bpy.ops.mesh.primitive_plane_add(size=10)
api.set_walkable(bpy.context.object)
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.5))
bpy.context.object.name = "Crate"
api.tag(bpy.context.object)
api.add_key_location("Door", (4, 0, 0))
api.add_agent("Ana", (-4, 0, 0), route=["Door"])
take = api.simulate(seconds=10, seed=0)
api.bake(take)
bpy.context.scene.frame_end = 12
api.export("people.glb")
bpy.ops.wm.save_as_mainfile(filepath=str(Path("hall.blend").absolute()))
batch = bpy.context.scene.ivihumans_batch
batch.seeds, batch.stills = 1, 0
bpy.ops.ivihumans.start_batch()

import embreex.rtcore_scene  # noqa: E402, F401

result = {
    "importable_before": importable_before,
    "numba": sys.modules["numba"].__file__,
    "events": [[event.kind, event.subject] for event in take.events],
}
Path("result.json").write_text(json.dumps(result))
