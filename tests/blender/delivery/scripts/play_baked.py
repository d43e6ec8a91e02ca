"""Plays a file in a Blender without the add-on, and notes where each body goes."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import bpy
import numpy as np

assert find_spec("ivihumans") is None
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
rigs = [obj for obj in scene.objects if obj.type == "ARMATURE"]
people = [max(rig.children, key=lambda mesh: len(mesh.data.vertices)) for rig in rigs]
middles, heights = [], []
for frame in range(scene.frame_start, scene.frame_end + 1, 12):
    scene.frame_set(frame)
    posed = [obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) for obj in people]
    points = [np.array([o.matrix_world @ v.co for v in o.data.vertices[:][::10]]) for o in posed]
    middles.append([each.mean(axis=0).tolist() for each in points])
    heights.append([float(each[:, 2].max()) for each in points])

result = {
    "seconds": (scene.frame_end - scene.frame_start + 1) / scene.render.fps,
    "needs_scripts": bpy.app.autoexec_fail,
    "middles": middles,
    "heights": heights,
}
Path("result.json").write_text(json.dumps(result))
