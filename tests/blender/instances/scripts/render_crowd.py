"""Renders crowd.blend in each engine, with scripts off and no add-on, and notes what is covered."""

import json
from pathlib import Path

import bpy

bpy.ops.wm.open_mainfile(filepath=str(Path("crowd.blend").resolve()), use_scripts=False)
scene, covered = bpy.context.scene, {}
assert not hasattr(scene, "ivihumans_instances")
# The saved values of the lens's drivers must not be what decides the detail.
for node in bpy.data.node_groups[".IViHumans Lens"].nodes:
    if node.type == "VALUE":
        node.outputs[0].default_value = 0
scene.frame_set(25)
instances = sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances)
scene.eevee.taa_render_samples, scene.eevee.use_shadows = 1, False
eevee = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
for engine in ("CYCLES", "BLENDER_WORKBENCH", eevee):
    scene.render.engine, scene.render.filepath = engine, str(Path(f"{engine}.exr").resolve())
    bpy.ops.render.render(write_still=True)
    covered[engine] = sum(bpy.data.images.load(scene.render.filepath).pixels[:][3::4])
result = {"needs_scripts": bpy.app.autoexec_fail, "instances": instances, "covered": covered}
Path("result.json").write_text(json.dumps(result))
