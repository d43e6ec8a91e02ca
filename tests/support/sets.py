"""Small sets in the current Blender scene."""

import bpy
import ivihumans
import numpy as np
from mathutils import Vector
from solids import box_mesh


def fresh_scene():
    """An empty scene in a new file, with the add-on registered."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ivihumans.register()
    return bpy.context.scene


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


def aim(camera, eye, target):
    camera.location = eye
    camera.rotation_euler = (Vector(eye) - Vector(target)).to_track_quat("Z", "Y").to_euler()


def add_camera(eye, target=(0, 0, 1.2), lens=50, name="Camera"):
    """It becomes the scene's."""
    camera = bpy.context.scene.camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    bpy.context.scene.collection.objects.link(camera)
    camera.data.lens, camera.data.clip_end = lens, 1e5
    aim(camera, eye, target)
    bpy.context.view_layer.update()
    return camera
