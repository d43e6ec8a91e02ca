"""Small sets in the current Blender scene."""

import bpy
import numpy as np
from solids import box_mesh


def mesh_object(name, vertices, faces, collection=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(vertices).tolist(), [], [list(map(int, face)) for face in faces])
    obj = bpy.data.objects.new(name, mesh)
    (collection or bpy.context.scene.collection).objects.link(obj)
    return obj


def box(name, low, high, collection=None):
    """Between two corners, with its origin in its middle."""
    middle = (np.array(low, float) + high) / 2
    obj = mesh_object(name, *box_mesh(low - middle, high - middle), collection)
    obj.location = middle
    return obj


def floor(width=10, depth=10, z=0, name="Floor"):
    """Four vertices, centred on the origin."""
    x, y = width / 2, depth / 2
    return mesh_object(name, [(-x, -y, z), (x, -y, z), (x, y, z), (-x, y, z)], [(0, 1, 2, 3)])
