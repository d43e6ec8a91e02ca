"""Buttons pressed during the first compile wait for it, and the window stays live."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import bpy

from ..ivihumans_addon.blender.base.lifetimes import OPEN_FILE
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.blender.pipeline.compiling import compile_progress

Operator = TypeVar("Operator", bound=type[bpy.types.Operator])

# By label, in the order in which they were pressed.
_presses: dict[str, Callable[[], object]] = OPEN_FILE.own({})


def after_compiling(cls: Operator) -> Operator:
    """Mark an operator that calls kernels. A script's call does not wait, but compiles."""
    own_invoke: Any = getattr(cls, "invoke", None)

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if compile_progress() is None:
            return own_invoke(self, context, event) if own_invoke else self.execute(context)
        given = {k: v for k, v in self.as_keywords().items() if self.properties.is_property_set(k)}
        # A vector that Blender hands out dies with this operator.
        given = {k: v[:] if hasattr(v, "__getitem__") else v for k, v in given.items()}
        ours: Any = getattr(bpy.ops, "ivihumans")  # noqa: B009
        again, first = getattr(ours, self.bl_idname.partition("_OT_")[2]), not _presses
        _presses[self.bl_label] = partial(again, "INVOKE_DEFAULT", True, **given)
        if first:
            ours.wait_for_compile("INVOKE_DEFAULT")
        return {"CANCELLED"}

    cls.invoke = invoke
    return cls


class IVIHUMANS_OT_wait_for_compile(bpy.types.Operator):
    """Carry out the buttons that were pressed, once the compile is over"""

    bl_idname = "ivihumans.wait_for_compile"
    bl_label = "Wait for the Compile"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._scene = context.scene.session_uid
        self._timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type == "ESC" or context.scene.session_uid != self._scene:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        if progress := compile_progress():
            waiting = f"{progress[0]}      Then: {', '.join(_presses)}      Esc: cancel"
            show_status(context, waiting)
            return {"PASS_THROUGH"}
        presses = list(_presses.values())
        self.cancel(context)
        try:
            for press in presses:
                press()
        except RuntimeError as error:
            # That is how Blender hands an operator's refusal to whoever called it.
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        _presses.clear()
        context.window_manager.event_timer_remove(self._timer)
        show_status(context, None)
