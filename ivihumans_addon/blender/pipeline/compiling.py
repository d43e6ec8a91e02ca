"""The first compile of the kernels, which runs beside the window."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ...core.compiling.compilation import Compilation, is_compiled
from ...core.problems import AuthoringError
from ..base.lifetimes import ADD_ON, stop_timer

_POLL = 0.5  # seconds


@dataclass
class _State:
    running: Compilation | None = None
    over: bool = False
    failure: str = ""

    def clear(self) -> None:
        if self.running:
            self.running.stop()
        self.running, self.over, self.failure = None, False, ""


_state = ADD_ON.own(_State())


def compile_progress() -> tuple[str, float] | None:
    """What to show while the kernels compile, and the share done. The first call starts that."""
    if not (_state.running or _state.over):
        _start()
    if _state.running is None:
        return None
    return f"Compiling, once only: {_state.running.fraction:.0%}", _state.running.fraction


def compile_failure() -> str:
    """Why each kernel is left to compile at its first call, if so."""
    return _state.failure


def compile_kernels(progress: Callable[[float], object] | None = None) -> None:
    """Compile, on several cores, all that is otherwise compiled bit by bit as it is first needed.

    It returns at once if that has been done. `progress` is called with the share done.
    """
    if is_compiled():
        return
    compilation = _state.running or Compilation()
    stop_timer(_follow)
    _state.running = None
    try:
        while not compilation.poll():
            if progress:
                progress(compilation.fraction)
            time.sleep(_POLL / 5)
    finally:
        compilation.stop()
    if progress:
        progress(1.0)


def _start() -> None:
    if bpy.app.background or is_compiled():
        _state.over = True
        return
    try:
        _state.running = Compilation()
    except OSError as error:
        _give_up(f"The compiler could not start: {error.strerror}.")
    else:
        bpy.app.timers.register(_follow, first_interval=_POLL, persistent=True)


@ADD_ON.timer
def _follow() -> float | None:
    assert _state.running
    shown = _state.running.fraction
    try:
        if _state.running.poll():
            _state.running, _state.over = None, True
    except AuthoringError as error:
        _give_up(str(error))
    if not _state.running or _state.running.fraction != shown:
        _redraw()
    return None if _state.over else _POLL


def _give_up(cause: str) -> None:
    _state.running, _state.over = None, True
    _state.failure = f"{cause} The window will pause to compile each part as it is first used."


def _redraw() -> None:
    """Only the sidebars until the end, since a viewport is slow to draw."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if _state.over or region.type == "UI":
                    region.tag_redraw()
