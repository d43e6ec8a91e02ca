"""The simulation as plain data, in metres and seconds. Nothing here imports bpy."""
