"""The list of what to compile ahead is whole. `conftest.py` checks the types in it."""

import ast
from importlib import import_module
from itertools import groupby
from pathlib import Path

import ivihumans
import pytest
from ivihumans.ivihumans_addon.core.compiling.specimens import specimen_calls

ROOT = Path(ivihumans.__file__).parent


def is_kernel(node):
    names = (ast.unparse(each) for each in getattr(node, "decorator_list", ()))
    return any(name.endswith("kernel") for name in names)


def names_used(node):
    """Outside kernels."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    for child in ast.iter_child_nodes(node):
        if not is_kernel(child):
            yield from names_used(child)


@pytest.mark.slow
def test_it_lists_just_the_kernels_that_python_calls():
    called = set()
    for file in (ROOT / "ivihumans_addon" / "core").rglob("*.py"):
        parts = file.relative_to(ROOT).with_suffix("").parts
        module = vars(import_module(".".join(("ivihumans", *parts))))
        used = (module.get(name) for name in set(names_used(ast.parse(file.read_bytes()))))
        called |= {each.function for each in used if type(each).__name__ == "_Kernel"}
    assert called == {call.func.function for call in specimen_calls()}


def test_the_calls_of_a_module_stand_together():
    modules = [
        name for name, _ in groupby(call.func.function.__module__ for call in specimen_calls())
    ]
    assert len(modules) == len(set(modules))
