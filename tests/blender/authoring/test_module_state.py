"""All module-level state has an owner, and opening a file or disabling the add-on resets it."""

import ast
import dataclasses
from collections import deque
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary, WeakValueDictionary

import bpy
import ivihumans
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.lifetimes import ADD_ON, OPEN_FILE, Lifetime, Slot
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import kept_ground
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run, live_run
from ivihumans.ivihumans_addon.core.discovery import all_modules
from sets import floor

CHANGING = {"append", "extend", "insert", "add", "update", "setdefault", "clear", "remove"}
CHANGING |= {"discard", "pop", "popitem"}
# These belong to the process, whatever file is open.
OF_THE_PROCESS = {
    "core.kernels": {"_cache_folder", "_scopes"},  # machine code
    # What the user's own scripts register, and unregister.
    "core.actions.tasks.extensions": {"ACTIONS", "BEHAVIOURS"},
    "core.perception.heuristics": {"HEURISTICS"},
}


def changed_by(function):
    """The names that it assigns into, or calls a changing method of, but for its own."""
    own = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    changed = set()
    for node in ast.walk(function):
        stores = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if isinstance(node, ast.Name) and stores:
            own.add(node.id)
        elif stores or getattr(node, "attr", None) in CHANGING:
            changed.add(getattr(getattr(node, "value", None), "id", None))
    return changed - own


def strays(source, values, caches=True):
    tree, owned = ast.parse(source), set(map(id, OPEN_FILE.owned + ADD_ON.owned))
    nodes = list(ast.walk(tree))
    found = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    changed = {n for node in nodes if isinstance(node, ast.FunctionDef) for n in changed_by(node)}
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = getattr(node, "targets", None) or [node.target]
            defined |= {n.id for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)}
    for name in defined & values.keys():
        value = values[name]
        # A weak mapping forgets by itself, and a Blender type holds what is registered on it.
        if isinstance(value, WeakKeyDictionary | WeakValueDictionary | type | ModuleType):
            continue
        if dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen:
            continue
        is_empty = isinstance(value, list | dict | set | deque) and not value
        is_cache = caches and hasattr(value, "cache_clear")
        if (name in changed or is_empty or is_cache or isinstance(value, Slot)) and (
            id(value) not in owned
        ):
            found.add(name)
    return found


@pytest.mark.slow
def test_no_module_keeps_state_without_an_owner():
    layers = ("ivihumans_addon.blender", "ivihumans_addon.core", "operators", "panels")
    found = {}
    for module in (each for layer in layers for each in all_modules(f"ivihumans.{layer}")):
        name = module.__name__.removeprefix("ivihumans.").removeprefix("ivihumans_addon.")
        # The core caches only pure functions of plain data.
        source, caches = Path(module.__file__).read_text("utf-8"), not name.startswith("core.")
        if names := strays(source, vars(module), caches):
            found[name] = names
    assert found == OF_THE_PROCESS, f"give each to an owner of base/lifetimes.py: {found}"


@pytest.mark.parametrize(
    "source",
    [
        "x = {}",
        "x = ['']\ndef f(): x[0] = 'a'",
        "x = {1}\ndef f(): x.add(2)",
        "x = 0\ndef f():\n global x\n x += 1",
        "import types\nx = types.SimpleNamespace()\ndef f(): x.seen = True",
        "import functools\n@functools.cache\ndef x(): pass",
    ],
)
def test_each_kind_of_stray_is_found(source):
    exec(source, values := {})
    assert strays(source, values) == {"x"}


def is_reset(state):
    if isinstance(state, Slot):
        return state.value == state._initial
    if hasattr(state, "cache_info"):
        return not state.cache_info().currsize
    return not state if isinstance(state, list | dict | set) else True


@pytest.mark.parametrize("ending", ["load", "disable"])
def test_it_is_reset(scene, ending):
    floor()
    api.detect_ground()
    api.add_agent("Ana", (0, 0, 0))
    api.simulate(0.5)
    Run(bpy.context, live=True)
    assert kept_ground(scene) and live_run() and not all(map(is_reset, OPEN_FILE.owned))
    if ending == "load":
        bpy.ops.wm.read_homefile(use_empty=True)
    else:
        ivihumans.unregister()
        assert all(map(is_reset, ADD_ON.owned))
    assert all(map(is_reset, OPEN_FILE.owned))
    assert not (bpy.app.handlers.depsgraph_update_post or bpy.app.handlers.undo_pre)
    ivihumans.register()


def test_one_failure_does_not_stop_the_rest_from_ending():
    lifetime, seen = Lifetime(), []
    kept = lifetime.own([1])
    lifetime.at_end(lambda: seen.extend(kept))
    lifetime.at_end(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lifetime.end()
    assert (seen, kept) == ([1], [])
