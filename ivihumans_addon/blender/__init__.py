"""All that touches Blender's data: reading scenes, drawing, baking and rendering."""

import atexit
import typing

# As a Python module, Blender 4.5 hangs on exit if one of its types outlives it. The caches behind
# `Unpack[X]` and `Generic[X]` would keep them, and `typing` has no public way to empty those.
for _clear in getattr(typing, "_cleanups", ()):
    atexit.register(_clear)
