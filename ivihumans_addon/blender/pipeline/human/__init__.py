"""The built-in human in Blender: its settings, and the armature and meshes built from them."""
