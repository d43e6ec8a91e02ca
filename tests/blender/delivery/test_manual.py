import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from ivihumans import api

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert not broken


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [page.name for page in PAGES[1:] if f"/{page.name})" not in readme]


def test_the_api_page_is_current(scene):
    """If it is not, run tools/api_reference.py."""
    tool = runpy.run_path(str(ROOT / "tools" / "api_reference.py"))
    assert tool["PAGE"].read_text("utf-8").splitlines() == tool["page"]().splitlines()


def test_every_call_and_keyword_is_described(scene):
    tool = runpy.run_path(str(ROOT / "tools" / "api_reference.py"))
    calls = {name: each for name, each in tool["public"]().items() if not isinstance(each, type)}
    assert len(calls) > 140
    assert not [name for name, each in calls.items() if not tool["function_of"](each).__doc__]
    assert not {name: left for name, each in calls.items() if (left := tool["undescribed"](each))}


def test_the_scripting_guides_examples_run(scene):
    text = (ROOT / "docs/guides/scripting.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    try:
        exec("\n".join(examples), {})
        said = [each.subject for each in api.simulate(8).events if each.kind == "said"]
    finally:
        api.unregister_behaviour("greet")
        api.unregister_heuristic("tall")
    assert said == ["At last.", "Hello!"]


WITH_BELL = """
import importlib, os, sys
for folder in ("ivihumans_addon/core", "ivihumans_addon/blender/features", "panels"):
    package = importlib.import_module("ivihumans." + folder.replace("/", "."))
    package.__path__.append(os.path.join(sys.argv[1], folder))
import bpy, sets
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.take.validate import sound_take

def nods(take):
    return [round(each.phases.perform, 1) for each in actions_of(sound_take(take.to_bytes()))]

sets.fresh_scene()
api.set_walkable(sets.floor())
api.add_agent("Ana", (0, 0, 0), senses=False)
api.set_bell(every=2)
assert nods(api.simulate(5)) == [2, 4] and bpy.types.IVIHUMANS_PT_bell
api.set_bell(every=1.5)
assert any("the bell" in each.message for each in api.check_scene())
assert nods(api.simulate_from(73, 5.5)) == [2, 3.5, 5]
os._exit(0)
"""


@pytest.mark.slow
def test_the_recipe_for_a_feature_works_as_it_is_written(tmp_path):
    text = (ROOT / "docs/extending.md").read_text("utf-8")
    for name, source in re.findall(r"^# (\S+\.py)\n(.*?)(?=^# \S+\.py|^```)", text, re.M | re.S):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, "utf-8")
        path.with_name("__init__.py").touch()
    program = f"import sys; sys.path.insert(0, {str(ROOT / 'tests/support')!r})\n{WITH_BELL}"
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


KEYS = r".|Ctrl|Shift|Alt|Esc|Enter|Space|Tab|Numpad \d"
BLENDERS_OWN = {
    *("Preferences", "Get Extensions", "Install from Disk", "Import", "Item", "Dimensions"),
    *("Color", "Texture", "Auto Run Python Scripts", "Allow Online Access", "Save As"),
}


def labels_in_the_window():
    """Those of the add-on's operators, properties and choices, and what its panels spell out."""
    structs = [getattr(bpy.ops.ivihumans, name).get_rna_type() for name in dir(bpy.ops.ivihumans)]
    labels = {struct.name for struct in structs}
    groups = bpy.types.PropertyGroup.__subclasses__()
    while groups:
        groups += (group := groups.pop()).__subclasses__()
        if group.is_registered:
            structs.append(group.bl_rna)
    for each in (each for struct in structs for each in struct.properties):
        labels |= {each.name, *(item.name for item in getattr(each, "enum_items", ()))}
    for path in (*ROOT.glob("panels/**/*.py"), *ROOT.glob("operators/**/*.py")):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        labels |= {n.value.strip(" (") for n in nodes if isinstance(getattr(n, "value", 0), str)}
    return labels


def test_what_the_manual_prints_in_bold_is_a_label_in_the_window(scene):
    labels, unknown = labels_in_the_window() | BLENDERS_OWN, set()
    for page in PAGES:
        for bold in re.findall(r"\*\*([^*`\n]+?)[.:]?\*\*", page.read_text("utf-8")):
            words = (word for word in bold.split(" > ") if not re.fullmatch(KEYS, word))
            unknown |= {(page.name, word) for word in words if word not in labels}
    assert not unknown, "\n".join(map(str, sorted(unknown)))
