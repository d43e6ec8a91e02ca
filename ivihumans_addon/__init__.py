"""The add-on proper: `api` over `blender` over `core`."""
