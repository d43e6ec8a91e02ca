"""Use a copy of the add-on that lacks some features. It runs in the folder that holds the copy.

Arguments: the folder of the whole add-on, the deleted features, and a file to film, if any.
"""

import os
import re
import sys
import traceback
from pathlib import Path

import bpy
import ivihumans
from ivihumans.ivihumans_addon import demos
from ivihumans.ivihumans_addon.cli import main
from ivihumans.ivihumans_addon.core import kernels
from ivihumans.ivihumans_addon.core.compiling.specimens import specimen_calls
from ivihumans.ivihumans_addon.core.schemas import schemas


def fail(*error):
    """A traceback that is kept would make bpy hang on exit."""
    traceback.print_exception(*error)
    sys.stderr.flush()
    os._exit(1)


sys.excepthook = fail
whole, deleted, *blend = sys.argv[1:]
copy = Path(ivihumans.__file__).parent
assert copy.parent == Path.cwd()

ivihumans.register()
api = ivihumans.api
assert schemas() and not set(deleted.split()) & set(demos.DEMOS)
for name in demos.DEMOS:
    source = "".join(file.read_text("utf-8") for file in copy.glob(f"*/demos/{name}/*.py"))
    assert set(re.findall(r"\bapi\.(\w+)", source)) <= set(api.__all__), name
for file in copy.glob("panels/**/*.py"):
    source = file.read_text("utf-8")
    assert set(re.findall(r'"ivihumans\.(\w+)"', source)) <= set(dir(bpy.ops.ivihumans)), file
    assert all(hasattr(bpy.types, name) for name in re.findall(r'"(IVIHUMANS_\w+)"', source)), file
try:
    main(["--help"])
except SystemExit as end:
    assert end.code == 0

# numba files machine code by its source's path, and compiling the copy's would take a minute.
kernels.cache_in(Path(whole, kernels.cache_folder().relative_to(copy)))
for function in {call.func.function for call in specimen_calls()}:
    code = function.__code__
    original = Path(whole, Path(code.co_filename).resolve().relative_to(copy))
    function.__code__ = code.replace(co_filename=str(original))

if blend:
    bpy.ops.wm.open_mainfile(filepath=blend[0])
    records = dict(api.stored_take().records)
    api.bake()
    api.retime_path("Ana", 12, 14)
    kept = api.Take.from_bytes(api.stored_take().to_bytes()).records
    print("kept:", *(name for name in records if len(kept[name]) >= len(records[name]) > 0))
    api.check_scene()
    take = api.simulate(1)
    api.bake()
    assert (
        take.positions[-1, take.names.index("Ana"), 0]
        > take.positions[0, take.names.index("Ana"), 0] + 0.3
    )
    assert api.baked_rig("Ana").animation_data
ivihumans.unregister()
