"""Seeing what the add-on does in the window: its results, buttons, timers and drawing."""

import ast
import re
from contextlib import suppress

import bpy
import ivihumans
from ivihumans.operators.base import Command


def our_classes(base):
    found = [each for each in _descendants(base) if each.is_registered]
    return [each for each in dict.fromkeys(found) if each.__module__.startswith("ivihumans.")]


def _descendants(cls):
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


class Hooks:
    """What is hooked into Blender from now on. It has no list of timers or of drawing."""

    def __init__(self):
        self._timers, self._drawing = set(), {}
        register = bpy.app.timers.register

        def noted(function, **options):
            self._timers.add(function)
            register(function, **options)

        bpy.app.timers.register = noted
        for space in (bpy.types.SpaceView3D, bpy.types.SpaceImageEditor):
            self._note_drawing(space, space.draw_handler_add, space.draw_handler_remove)

    def _note_drawing(self, space, add, remove):
        def added(function, *arguments):
            handle = add(function, *arguments)
            self._drawing[handle] = function
            return handle

        def removed(handle, region):
            self._drawing.pop(handle, None)
            remove(handle, region)

        space.draw_handler_add, space.draw_handler_remove = added, removed

    def left(self):
        lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        functions = [function for each in lists if isinstance(each, list) for function in each]
        functions += filter(bpy.app.timers.is_registered, self._timers)
        functions += self._drawing.values()
        return [each for each in functions if each.__module__.startswith("ivihumans.")]


class Watch:
    def __init__(self, returned):
        """`returned(name, operator, result)` hears of each of our operators' results."""
        self.hooks, self.buttons, self.fields = Hooks(), {}, set()
        self.text = ""
        self._returned, self._reading, self._depth = returned, False, 0
        self.results, self.shows_error = 0, False
        self._hear_refusals()
        operators, panels = our_classes(bpy.types.Operator), our_classes(bpy.types.Panel)
        ivihumans.unregister()
        # Looked up first, as one may inherit from another.
        names = ("execute", "invoke", "modal")
        methods = [(cls, n, getattr(cls, n)) for cls in operators for n in names if hasattr(cls, n)]
        for cls, name, method in methods:
            setattr(cls, name, self._heard(cls.bl_idname.split(".")[1], name, method))
        for cls, draw in [(cls, cls.draw) for cls in panels]:
            cls.bl_options = getattr(cls, "bl_options", set()) - {"DEFAULT_CLOSED"}
            cls.draw = self._read(draw)
        ivihumans.register()

    def _hear_refusals(self):
        """One that no script is waiting for opens a pop-up."""
        refuse = Command.refuse

        def refused(operator, error):
            self.shows_error = True
            return refuse(operator, error)

        Command.refuse = refused

    def _heard(self, name, kind, method):
        def call(operator, *arguments):
            self._depth += 1
            try:
                result = method(operator, *arguments)
            finally:
                self._depth -= 1
            if not self._depth:
                self.results += bool(result & {"FINISHED", "CANCELLED"})
                self._returned(name, operator, result)
            return result

        # Blender counts their parameters.
        if kind == "execute":
            return lambda operator, context: call(operator, context)
        return lambda operator, context, event: call(operator, context, event)

    def _read(self, draw):
        def drawn(panel, context):
            draw(panel, context)
            if self._reading:
                with suppress(SyntaxError):  # Blender cannot list a label that ends in a quote.
                    self._note(panel.layout.introspect())

        return drawn

    def _note(self, items):
        for item in items:
            self._note(item.get("items", ()))
            if re.match(r"bpy\.ops\.ivihumans\.", item.get("operator", "")):
                call = ast.parse(item["operator"], mode="eval").body
                given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
                given.pop(item.get("property"), None)  # a menu, which offers every value
                self.buttons.setdefault(call.func.attr, []).append(given)
            elif "rna" not in item:
                self.text += item.get("draw_string", "") + " "
            else:
                self.fields.add(item["rna"].split("[")[0])

    def read_sidebar(self, window):
        """Note its buttons' arguments, its text, and its fields as "Group.name"."""
        self.buttons, self.fields, self.text, self._reading = {}, set(), "", True
        window.region("UI").tag_redraw()
        yield
        self._reading = False
