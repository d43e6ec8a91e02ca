"""Materials, written as nested calls."""

import bpy
import numpy as np
from instancing import use_cycles


class Nodes:
    def __init__(self, tree):
        self.tree = tree

    def __call__(self, kind, inputs=(), out=0, **settings):
        """A node's output. `inputs` maps names or numbers to values or other outputs."""
        node = self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for name, value in dict(inputs).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return None if out is None else node.outputs[out]


def material(surface):
    """`surface` makes the shader with the `Nodes` that it is given."""
    made = bpy.data.materials.new("Material")
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    tree = made.node_tree
    tree.links.new(surface(Nodes(tree)), tree.get_output_node("ALL").inputs["Surface"])
    return made


def under_a_white_sky(samples):
    """In Cycles, where a matt surface then shows its own colour."""
    use_cycles(samples)
    scene = bpy.context.scene
    scene.cycles.filter_width = 0.01
    if tree := scene.world.node_tree:  # which Blender 5 always has
        tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)


def glass():
    return material(lambda n: n("BsdfGlass", {"Roughness": 0}))


def picture(alpha):
    """White, with these rows of alpha from the bottom up."""
    alpha = np.array(alpha, np.float32)
    image = bpy.data.images.new("Picture", *alpha.shape[::-1], alpha=True)
    image.pixels = np.dstack([np.ones((*alpha.shape, 3)), alpha]).ravel()
    return image


def geometry_nodes(obj, geometry):
    """`geometry` makes the result from `Nodes` and the object's own geometry."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    nodes = Nodes(tree)
    nodes("NodeGroupOutput", {0: geometry(nodes, nodes("NodeGroupInput"))}, out=None)
    obj.modifiers.new("Nodes", "NODES").node_group = tree
