"""Characters in one texture atlas, and a folder of them as a studio has it."""

import math

import bpy
import numpy as np
from humanoids import humanoid
from mathutils import Matrix
from PIL import Image
from sets import fresh_scene

SKIN, SHIRT, JEANS = (224, 160, 125), (40, 150, 60), (50, 60, 170)


def atlas(path, shirt=SHIRT, size=256):
    """A person seen from the front. The short sleeves end in the middle of a face of the mesh."""
    z, x = np.mgrid[2 : 0 : size * 1j, -1 : 1 : size * 1j]
    pixels = np.where((z < 0.97)[..., None], JEANS, shirt)
    pixels[(z > 1.48) | (np.abs(x) > 0.36)] = SKIN
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return path


def dressed(texture, convention="Mixamo", space=None):
    rig = humanoid(convention, space=space)
    mesh = rig.children[0].data
    points = np.array(
        [rig.matrix_world @ mesh.vertices[loop.vertex_index].co for loop in mesh.loops]
    )
    mesh.uv_layers.new().uv.foreach_set("vector", ((points[:, ::2] + (1, 0)) / 2).ravel())
    material = bpy.data.materials.new("Atlas")
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Specular IOR Level"].default_value = 0
    picture = material.node_tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.load(str(texture))
    material.node_tree.links.new(picture.outputs[0], shader.inputs["Base Color"])
    mesh.materials.append(material)
    return rig


def save(path, texture, convention="Mixamo", matrix=None):
    """In the format of the path's ending, with the armature given this matrix."""
    fresh_scene()
    dressed(texture, convention).matrix_world = matrix or Matrix()
    write(path)


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    elif path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False, bake_anim=False)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path))


def studio_folder(folder):
    """Three people who are 1.77 m tall, and five files that give nobody."""
    lying, away = Matrix.Rotation(math.pi / 2, 4, "X"), Matrix.Rotation(math.pi, 4, "Z")
    # Its texture's path is from the maker's machine, and the file is larger and in another case.
    gone = atlas(folder.parent / "maker" / "ana_color.tga", size=512)
    save(folder / "Ana" / "Export" / "Ana.fbx", gone, "Rocketbox", Matrix.Scale(100, 4))
    (folder / "Ana" / "Textures").mkdir()
    gone.rename(folder / "Ana" / "Textures" / "Ana_Color.TGA")
    red, yellow = (atlas(folder / f"{n}.png", c) for n, c in enumerate([(190, 20, 90), (9, 9, 9)]))
    save(folder / "Zoë.glb", red, "Character Creator", away)
    save(folder / "old" / "Ben.blend", yellow, "unknown", lying @ Matrix.Scale(1 / 0.0254, 4))
    (folder / "old" / "Zoë again.glb").write_bytes((folder / "Zoë.glb").read_bytes())
    (folder / "damaged.fbx").write_bytes((folder / "Ana/Export/Ana.fbx").read_bytes()[:3000])
    (folder / "scan.obj").write_text("v 0 0 0")
    fresh_scene()
    rig = humanoid(without=("left_lower_leg", "left_foot", "left_toes"))
    write(folder / "one leg.blend")
    bpy.data.objects.remove(rig.children[0])
    write(folder / "walk.blend")
