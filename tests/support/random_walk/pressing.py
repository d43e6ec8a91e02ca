"""Pressing one of our operators, whichever there are, and seeing a modal one through by events."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.operators.background import BackgroundCommand
from ivihumans.operators.sliced import SlicedCommand
from snapshots import by_identity

from . import file_moves
from .peers import CLIENT

# These leave the window to the author, so the walk goes on beside them.
_LASTING = {"simulate", "look_through_eyes", "guide_agent", "walk_avatar"}
_SLOW = {"load_demo", "render_movie", "simulate_story", "add_tennis", "show_projector"}
_SLOW |= {"export", "start_batch", "add_cast", "read_cast", "browse_cast", "offer_people"}
_NO_BUTTON = {"control_projector", "wait_for_compile"}
# These reach beyond the open file, to the makers' servers and to installed packs.
_NO_BUTTON |= {"install_from_file", "install_packs", "install_voices", "uninstall_pack"}
_NO_BUTTON |= {"get_people", "get_motions", "get_voices"}
_INPUTS = {
    "add_panorama": "yard.png",
    "add_stream": "wave.bvh",
    "import_board": "board.png",
    "open_recording": "hello.wav",
}
# A bake begins, as a save does, by storing the id that a duplicate has had all along.
_SETTLING = ("ivihumans.agent.id was", "ivihumans.agent.id_holder was")
_REMOVING = ("remove", "clear", "build", "import", "adjust", "leave", "join")


def press_one(walk, name=None):
    if not (name := name or _choose(walk)):
        return
    if name == "simulate_story":  # A story that the walk has edited may last for minutes.
        yield from file_moves.start_afresh(walk)
    active = walk.view_layer.objects.active
    if len(getattr(bpy.ops.ivihumans, name).get_rna_type().properties) > 1:
        yield from walk.watch.read_sidebar(walk.window)
    arguments = _arguments(walk, name)
    walk.say(f"{name} {arguments} with {active and active.name}")
    walk.tried[name] += 1
    _prepare(walk, name)
    home, before = _here(walk), walk.authoring(by_identity)
    finished, was_running = walk.done[name], walk.running()
    result = yield from _call(walk, name, arguments)
    if "INTERFACE" in result:  # a search
        for key in ("DOWN_ARROW", "RET"):
            yield from _tap(walk, key)
    goes_on = "RUNNING_MODAL" in result or (name == "host_world" and "FINISHED" in result)
    if goes_on and not (yield from _see_through(walk, name, was_running)):
        return
    after = walk.authoring(by_identity)
    if "CANCELLED" in result and walk.done[name] == finished:
        walk.compare(before, after, "Refusing", _SETTLING if "bake" in name else ())
    elif not current_visit():
        _check_others(walk, name, home, before, after)
    if name == "load_demo":  # which is too large to go on with
        yield from file_moves.start_afresh(walk)
    elif "projector" in name:
        yield from _close_projector(walk)


def _here(walk):
    return {by_identity(each) for each in (walk.scene, *walk.scene.objects)}


def _check_others(walk, name, home, before, after):
    """It leaves other scenes alone, and removes no marker unless that is its job."""
    others = before.keys() - home
    kept = {key: after[key] for key in others if key in after}
    but = ("objects differ", *(f"was '{key}'" for key in home - after.keys()))
    walk.compare({key: before[key] for key in others}, kept, "In another scene, it", but)
    lost = [before[key] for key in before.keys() - after.keys() if "ivihumans.kind" in before[key]]
    if lost and not name.startswith(_REMOVING) and name != "clear_paint":
        walk.fault(f"It removed markers: {[each['ivihumans.kind'] for each in lost]}")


def _choose(walk):
    """The likeliest have had few turns, or have long been greyed out. It selects what one needs."""

    def weight(name):
        turns = 1 + 2 * walk.done[name] + walk.tried[name] / 2
        rarely = 0.02 if name in _SLOW and walk.done[name] else 1
        return rarely * (1 + walk.missed[name]) / turns**2

    names = [name for name in dir(bpy.ops.ivihumans) if name not in _NO_BUTTON]
    objects = [walk.view_layer.objects.active, *(file_moves.some_object(walk) for _ in range(25))]
    # A weighted shuffle.
    for name in sorted(names, key=lambda each: walk.random.expovariate(weight(each))):
        with walk.window.context():
            for obj in objects[walk.random.random() < 0.6 :]:
                file_moves.select(walk, obj)
                if getattr(bpy.ops.ivihumans, name).poll():
                    walk.missed[name] = 0
                    return name
        walk.missed[name] += 1
    return None


def _arguments(walk, name):
    """As one of its buttons has them. What is left to a menu or a dialog is drawn at random."""
    random, buttons = walk.random, walk.watch.buttons.pop(name, None)
    given = dict(random.choice(buttons)) if buttons else {}
    for rna in getattr(bpy.ops.ivihumans, name).get_rna_type().properties[1:]:
        key = rna.identifier
        if key in given or key.startswith(("filter_", "check_")):
            continue
        if key == "filepath":
            wrong = name in _INPUTS and random.random() < 0.15
            given[key] = str(walk.folder / ("library.blend" if wrong else _INPUTS.get(name, name)))
        elif rna.type == "ENUM" and rna.enum_items and not rna.is_enum_flag:
            given[key] = random.choice(rna.enum_items.keys())
        elif rna.type == "BOOLEAN" and not buttons:
            given[key] = random.random() < 0.3
        elif rna.type == "STRING" and key not in ("name", "member", "words"):
            given[key] = _text(walk, key)
    return given | ({"name": "kitchen"} if name == "load_demo" else {})


def _text(walk, key):
    objects = sorted(walk.scene.objects, key=lambda obj: obj.name)
    fitting = [obj for obj in objects if obj.ivihumans.kind == key.upper()] or objects
    known = {"client": [CLIENT], "property_set": ["heat", "smell"], "heuristic": ["visual"]}
    return walk.random.choice(known.get(key) or [obj.ivihumans.title for obj in fitting] or ["?"])


def _call(walk, name, arguments):
    window, operator = walk.window, getattr(bpy.ops.ivihumans, name)
    if hasattr(_class_of(name), "modal") and "look_through_eyes" not in walk.running():
        _look_down(window)
        window.mouse = _aim(walk)
    else:
        window.mouse = file_moves.middle(walk)
    if hasattr(_class_of(name), "invoke"):
        yield from window.move(window.mouse)
    how = "EXEC_DEFAULT" if "filepath" in arguments else "INVOKE_DEFAULT"
    had_run = live_run()
    with window.context():
        try:
            result = operator(how, True, **arguments) if operator.poll() else {"CANCELLED"}
        except RuntimeError as error:  # what it has reported
            (walk.fault if "Traceback" in str(error) else walk.say)(str(error).strip())
            result, walk.watch.shows_error = {"CANCELLED"}, False
        if (run := live_run()) and (run is not had_run):
            run.paused = True
    if name == "control_simulation" and arguments["command"] == "PAUSE":
        yield from _play_out(walk)
    elif name == "control_simulation":
        window.event("MOUSEMOVE", "NOTHING")  # it is heeded at the next event
    if not _is_timed(name):
        yield
    return result


def _prepare(walk, name):
    """What an author would type first."""
    session, scene = bpy.context.window_manager.ivihumans_net, walk.scene
    if name in ("join_world", "paste_invitation"):
        session.address, session.token = walk.peers.invitation()
        bpy.context.window_manager.clipboard = " ".join(walk.peers.invitation())
    elif name == "say_as_avatar":
        session.line = "Hello"
    elif name == "host_world":
        scene.ivihumans_net.port, scene.ivihumans_net.seconds = 0, 1
        scene.ivihumans_net.patience, session.is_public = 3600, False
        walk.push_undo()
    elif name in ("simulate", "render_movie") and not live_run():
        scene.frame_end = 2 if name == "render_movie" else 24
        scene.render.resolution_x, scene.render.resolution_y = 64, 36
        scene.ivihumans_render.quality = "DRAFT"
        walk.push_undo()


def _look_down(window):
    view = window.area.spaces.active.region_3d
    view.view_perspective, view.view_location, view.view_distance = "PERSP", (2, 0, 0), 16
    view.view_rotation = (0.98, 0.2, 0, 0)
    window.area.spaces.active.lens = 35
    view.update()


def _aim(walk):
    """A pixel of the viewport that no other region covers: over somebody, or over the floor."""
    window, random = walk.window, walk.random
    point = (random.uniform(-4, 4), random.uniform(-3, 3), 0)
    try:
        with window.context():
            take = api.stored_take()
    except api.AuthoringError:
        take = None
    if take and take.names and random.random() < 0.6:
        active = walk.view_layer.objects.active
        named = [i for i, name in enumerate(take.names) if active and name.startswith(active.name)]
        frame = min(max(walk.scene.frame_current - 1, 0), take.frame_count - 1)
        feet = take.positions[frame, random.choice(named or range(len(take.names)))]
        point = tuple(feet + (0, 0, 0.1)) if np.isfinite(feet).all() else point  # noqa: RUF005
    region, (x, y) = window.region(), file_moves.middle(walk)
    try:
        aimed = window.pixel(point)
    except AttributeError:  # it is behind the eye
        aimed = (0, 0)
    clear = abs(aimed[0] - x) < x - region.x - 60 and 30 < aimed[1] - region.y < region.height - 80
    return aimed if clear else (x + random.randint(-70, 70), y + random.randint(-70, 70))


def _stroke(walk):
    """A click or a short drag, all in one turn."""
    window = walk.window
    window.mouse = x, y = _aim(walk)
    window.event("MOUSEMOVE", "NOTHING")
    window.event("LEFTMOUSE", "PRESS")
    if walk.random.random() < 0.5:
        window.mouse = x + 12, y + 9
        window.event("MOUSEMOVE", "NOTHING")
    window.event("LEFTMOUSE", "RELEASE")
    yield


def _tap(walk, key):
    walk.window.event(key, "PRESS")
    walk.window.event(key, "RELEASE")
    yield


def _play_out(walk):
    """It has been told to play. Only its end is the same on every machine."""
    walk.window.event("MOUSEMOVE", "NOTHING")
    yield
    if run := live_run():
        run.may_step = lambda: True  # whoever a host waits for
    yield from walk.window.until(lambda: "simulate" not in walk.running())


def _see_through(walk, name, was_running):
    """Returns whether the operator alone had a hand in what happened."""
    random = walk.random
    name = "simulate" if name == "host_world" else name

    def is_going():
        return walk.running().count(name) > was_running.count(name)

    if not is_going() and name != "simulate":
        yield from _confirm(walk, is_going)
    if not is_going():
        return name != "simulate"
    if name in _LASTING:
        for key in ("RIGHT_ARROW", "W", "RIGHT_ARROW") if "guide" in name else ():
            yield from _tap(walk, key)
        for _ in range(random.randint(0, 3) if name == "simulate" else 0):
            yield from _tap(walk, "RIGHT_ARROW")
        if random.random() < 0.25:
            yield from _tap(walk, "RET" if name == "simulate" else "ESC")
        return False
    timed = _is_timed(name)
    if (walk.done[name] or timed) and random.random() < (0.4 if walk.tried[name] > 1 else 0):
        upset = random.choice([file_moves.disable, file_moves.disable, file_moves.start_afresh])
        yield from upset(walk)
        return False
    if timed:
        yield from walk.window.until(lambda: not is_going(), 300)
        return True
    for _ in range(5 if random.random() < 0.85 else 0):
        if is_going():
            yield from _stroke(walk)
    for key in ("RET", "ESC"):
        if is_going():
            yield from _tap(walk, key)
    if is_going():
        walk.fault("Esc did not end it")
    if "panorama_object" in name and not live_run():  # it asks for a name
        yield from _tap(walk, "ESC")
    return True


def _confirm(walk, is_going):
    """A dialog may open with a field under the mouse, which Enter begins to edit."""
    answers, (x, y) = walk.watch.results, walk.window.mouse
    yield from _tap(walk, "RET")
    if walk.watch.results == answers and not is_going():
        yield from _tap(walk, "RET")
        yield from walk.window.move((x, y + 200))
        yield from _tap(walk, "RET")
    if walk.watch.results == answers and not is_going():
        walk.fault("Enter did not confirm its dialog")
        yield from _tap(walk, "ESC")


def _is_timed(name):
    """It ends by itself."""
    return name == "render_movie" or issubclass(_class_of(name), SlicedCommand | BackgroundCommand)


def _class_of(name):
    return bpy.types.Operator.bl_rna_get_subclass_py(f"IVIHUMANS_OT_{name}")


def _close_projector(walk):
    windows = bpy.context.window_manager.windows
    if disabled := len(windows) > 1 and walk.random.random() < 0.3:
        yield from file_moves.disable(walk)  # which leaves it as an empty editor
    for window in list(windows)[1:]:
        window.event_simulate("ESC", "PRESS")
    yield from walk.window.settle(3)
    if len(windows) > 1:
        if not disabled:
            walk.fault("The projector's window stays open")
        with bpy.context.temp_override(window=windows[1]):
            bpy.ops.wm.window_close()
        # Until a window is drawn again Blender has no GPU context, and updating a view crashes it.
        walk.window.area.tag_redraw()
        yield from walk.window.settle(3)
