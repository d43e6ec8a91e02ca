"""What messages tell authors to do can be done."""

import ast
import re
from pathlib import Path

import bpy
import ivihumans
import pytest


def path_of(panel):
    parent = getattr(panel, "bl_parent_id", "")
    return (f"{path_of(getattr(bpy.types, parent))} > " if parent else "") + panel.bl_label


@pytest.mark.slow
def test_each_panel_that_a_message_names_is_in_the_sidebar(scene):
    paths = {
        path_of(getattr(bpy.types, name)) for name in dir(bpy.types) if "IVIHUMANS_PT_" in name
    }
    word = r"[A-Z][a-z]+(?: (?:and )?[A-Z][a-z]+)*"
    way = re.compile(rf"(?:{'|'.join(path for path in paths if '>' not in path)})(?: > {word})+")
    root, named = Path(ivihumans.__file__).parent, set()
    for file in (*root.glob("ivihumans_addon/**/*.py"), *root.glob("operators/**/*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                named.update(way.findall(node.value))
    assert len(named) > 8
    assert named <= paths
