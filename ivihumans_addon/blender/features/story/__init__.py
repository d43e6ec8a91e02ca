"""Stories in Blender: what is stored, and how it joins in runs and bakes."""
