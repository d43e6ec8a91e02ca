"""All that touches Blender's data: reading scenes, drawing, baking and rendering."""
