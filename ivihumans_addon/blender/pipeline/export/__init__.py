"""Export a bake as FBX, glTF or USD.

A second Blender opens a copy of the file, samples what renders (`sampling`), rebuilds it as plain
keyed objects (`meshes`, `rebuilding`) and gives those to Blender's exporter (`formats`).
"""
