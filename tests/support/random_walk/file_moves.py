"""What authors do with Blender itself, and what each of those must leave as it was."""

import re

import bpy
import ivihumans
from ivihumans.ivihumans_addon.blender.features.net.hosting import current_hosting
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from snapshots import by_identity, object_values

from .walk import SETTLED

_NAMES = ("Ana", "Gate", "Zoë", "名前", 'a "b" [c]', "x" * 70, "Fans.0001", "%s {0}", "Floor")
_MOST_SCENES = 3


def some_object(walk):
    """Markers are the likeliest."""
    objects = sorted(filter(None, walk.view_layer.objects), key=lambda obj: obj.name)
    weights = [1 if obj.ivihumans.kind == "NONE" else 2 for obj in objects]
    return walk.random.choices(objects, weights)[0] if objects else None


def select(walk, obj):
    layer = walk.view_layer
    for other in list(layer.objects.selected):
        other.select_set(False, view_layer=layer)
    if obj:
        obj.select_set(True, view_layer=layer)
    layer.objects.active = obj


def _selected(walk, what):
    select(walk, obj := some_object(walk))
    walk.say(f"{what} {obj and obj.name}")
    return obj


def _history(walk, what, **modifiers):
    """By its keys, so that a modal operator gets them first."""
    walk.say(what)
    yield from walk.window.move(middle(walk))
    before = walk.at_bookmark
    walk.window.event("Z", "PRESS", ctrl=True, **modifiers)
    walk.window.event("Z", "RELEASE")
    yield from walk.window.settle(2)
    if walk.at_bookmark != before:
        walk.done[what] += 1
        walk.check_bookmark(what)


def middle(walk):
    region = walk.window.region()
    return region.x + (region.width - walk.window.region("UI").width) // 2, region.y + 120


def undo(walk):
    for _ in range(walk.random.choice([1, 1, 2, 3])):
        yield from _history(walk, "undo")


def redo(walk):
    yield from undo(walk)
    yield from _history(walk, "redo", shift=True)


def save(walk):
    walk.say("save")
    with walk.unchanged("Saving", but=SETTLED):
        bpy.ops.wm.save_as_mainfile(filepath=str(walk.folder / "work é.blend"), compress=False)
        yield
    walk.done["save"] += 1


def _open(walk, path):
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    yield from walk.window.settle(2)


def reopen(walk):
    walk.say("reopen")
    with walk.unchanged("Saving and reopening", but=SETTLED):
        yield from save(walk)
        yield from _open(walk, bpy.data.filepath)
    walk.done["reopen"] += 1


def start_afresh(walk):
    """With no saving, so that whatever is going on meets the loading of a file."""
    walk.say("start_afresh")
    yield from _open(walk, walk.start)
    walk.check_bookmark("Opening the first file")


def disable(walk):
    during = [*walk.running(), *["hosting"] * bool(current_hosting())]
    during += ["a visit"] * bool(current_visit())
    walk.say(f"disable during {during}")
    with walk.unchanged("Disabling and enabling"):
        ivihumans.unregister()
        yield from walk.window.move(middle(walk))
        walk.window.area.tag_redraw()
        yield
        if left := walk.watch.hooks.left() or walk.running() or live_run() or current_hosting():
            walk.fault(f"Disabling left {left}")
        if walk.random.random() < 0.25:
            walk.say("and reopen without it")
            bpy.ops.wm.save_as_mainfile(filepath=str(walk.folder / "work é.blend"), compress=False)
            yield from _open(walk, bpy.data.filepath)
        ivihumans.register()
        yield
        yield from walk.window.open_tab()
    walk.done.update(["disable", *(f"disable during {each}" for each in during)])


def rename(walk):
    blocks = [some_object(walk)] * 4 + [walk.scene, *walk.scene.collection.children[:2]]
    block, name = walk.random.choice([each for each in blocks if each]), walk.random.choice(_NAMES)
    walk.say(f"rename {block.name} to {name}")
    with walk.unchanged("Renaming", by_identity):
        block.name = name
        yield
    walk.push_undo()
    walk.done["rename"] += 1


def delete(walk):
    if obj := _selected(walk, "delete"):
        gone = by_identity(obj)
        children = [by_identity(each) + ": " for each in obj.children]
        but = (f"{gone} is gone", f"was '{gone}'", f"differ by ['{gone}']", *children)
        with walk.unchanged("Deleting", by_identity, but), walk.window.context():
            bpy.ops.object.delete()
        walk.push_undo()
        walk.done["delete"] += 1
    yield


def duplicate(walk):
    if (obj := _selected(walk, "duplicate")) and obj.select_get(view_layer=walk.view_layer):
        with walk.unchanged("Duplicating", but=("is new", "objects differ")):
            with walk.window.context():
                bpy.ops.object.duplicate(linked=walk.random.random() < 0.3)
            copy = walk.view_layer.objects.active
            _compare_copy(walk, object_values(obj, _stem), copy)
        copy.location.x += 0.7
        walk.push_undo()
        walk.done["duplicate"] += 1
    yield


def _stem(block):
    return re.sub(r"\.\d{3}$", "", block.name)[:50]


def _compare_copy(walk, values, copy):
    walk.compare({"The copy": values}, {"The copy": object_values(copy, _stem)}, "Copying")


def another_scene(walk):
    scenes, kind = list(bpy.data.scenes), walk.random.choice(["NEW", "LINK_COPY", "FULL_COPY"])
    if len(scenes) > 1 and walk.random.random() < 0.6:
        scenes.remove(walk.scene)
        walk.window.window.scene = walk.random.choice(scenes)
        walk.say(f"switch_scene to {walk.scene.name}")
    elif len(scenes) >= _MOST_SCENES:
        walk.say(f"delete_scene {walk.scene.name}")
        with walk.unchanged("Deleting a scene", but=("is gone",)), walk.window.context():
            bpy.ops.scene.delete()
    else:
        walk.say(f"new_scene {kind}")
        with walk.unchanged("A new scene", but=("is new",)), walk.window.context():
            bpy.ops.scene.new(type=kind)
    walk.done["scene"] += 1
    walk.push_undo()
    yield from walk.window.settle(2)


def note_library(walk):
    walk.library = {obj.name: object_values(obj, _stem) for obj in walk.scene.objects}


def append(walk):
    """An object or the scene, from a copy of the first file."""
    whole = len(bpy.data.scenes) < _MOST_SCENES and walk.random.random() < 0.2
    kind, name = ("Scene", "Scene") if whole else ("Object", walk.random.choice([*walk.library]))
    walk.say(f"append {kind} {name}")
    known = set(bpy.data.objects)
    with walk.unchanged("Appending", by_identity, ("is new", "objects differ")):
        with walk.window.context():
            bpy.ops.wm.append(directory=str(walk.folder / "library.blend" / kind), filename=name)
        for obj in set(bpy.data.objects) - known:
            if _stem(obj) in walk.library:
                _compare_copy(walk, walk.library[_stem(obj)], obj)
    walk.push_undo()
    walk.done["append"] += 1
    yield


def drag(walk):
    if (obj := _selected(walk, "drag")) and obj.ivihumans.kind == "NONE":
        obj.location.y += walk.random.uniform(-0.5, 0.5)
        walk.push_undo()
    yield


def go_to_frame(walk):
    frame = walk.random.randint(-5, 100)
    walk.say(f"go_to_frame {frame}")
    if not live_run():
        with walk.unchanged("Changing the frame"):
            walk.scene.frame_set(frame)
    yield


def edit_field(walk):
    """Tick a box, choose from a menu or pick a list's row, among those that the sidebar shows."""
    obj = _selected(walk, "edit_field with")
    yield from walk.watch.read_sidebar(walk.window)
    owners = [each for each in (walk.scene, obj) if each]
    roots = [getattr(o, n) for o in owners for n in dir(o) if n.startswith("ivihumans")]
    if not (fields := [each for root in roots for each in _fields(root, walk.watch.fields)]):
        return
    group, name, values = walk.random.choice(fields)
    value = walk.random.choice(values)
    walk.say(f"{group.path_from_id()}.{name} = {value}")
    with walk.window.context():
        setattr(group, name, value)
    walk.push_undo()
    walk.done["edit_field"] += 1
    yield


def _fields(group, shown):
    for rna in group.bl_rna.properties[1:]:
        name, value = rna.identifier, getattr(group, rna.identifier)
        if rna.type == "COLLECTION" and name != "strokes":
            yield from (each for row in value for each in _fields(row, shown))
        elif isinstance(value, bpy.types.PropertyGroup):
            yield from _fields(value, shown)
        elif name.startswith("active_") and (rows := getattr(group, f"{name[7:]}s", None)):
            yield group, name, range(len(rows))
        elif f"{group.bl_rna.identifier}.{name}" not in shown or name == "adapt_rays":
            continue  # Adapt Rays follows the machine's speed.
        elif isinstance(value, bool):
            yield group, name, [not value]
        elif rna.type == "ENUM" and not rna.is_enum_flag and rna.enum_items:
            yield group, name, rna.enum_items.keys()


MOVES = {
    undo: 6,
    redo: 3,
    save: 1,
    reopen: 2,
    disable: 2.5,
    rename: 3,
    delete: 2.5,
    duplicate: 2.5,
    another_scene: 2,
    append: 2,
    drag: 2,
    go_to_frame: 1,
    edit_field: 8,
}
