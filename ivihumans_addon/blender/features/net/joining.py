"""Join another Blender's world as a guest."""

from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic
from typing import Any

import bpy

from ....core.net.client import Client, parse_address
from ....core.net.protocol import MOST_HELD, USUAL_ADDRESS
from ....core.problems import AuthoringError
from ...base.drawing import redraw_viewports
from ...base.lifetimes import OPEN_FILE, Slot, stop_timer
from ...pipeline.runs.run import live_run
from .access import require_access
from .mirror import MOST_PIECES, Mirror, remove_mirrors
from .overlay import layers

_POLL = 1 / 48  # seconds
_TO_BE_WELCOMED = 1.0  # seconds for which joining holds up the window, at most
_AT_REST = 0.5  # seconds after which a dragged object is let go
_MOVES_A_SECOND = 100  # of all objects together, which is well within what a server takes

_current = OPEN_FILE.own(Slot["Visit | None"](None))
_farewell = OPEN_FILE.own(Slot[str](""))


def current_visit() -> "Visit | None":
    return _current.value


def farewell() -> str:
    """Why the last visit ended, unless the guest left of its own accord."""
    return _farewell.value


class Visit:
    """A timer polls it. Where no timer runs, as in a script with no window, call `wait`.

    Its `client` is a `Client`.
    """

    def __init__(self, address: str, token: str, name: str, agent: str, radius: float) -> None:
        if _current.value or live_run():
            raise AuthoringError("Leave the shared world, or finish the simulation, first.")
        if not token:
            raise AuthoringError("Joining needs the token, which the host's panel has.")
        require_access(parse_address(address).host)
        self.client = Client(address, token, name=name.strip() or None, role="guest")
        # A window that is slow to redraw could otherwise miss the time for its hello.
        self.client.until(lambda: self.client.name, _TO_BE_WELCOMED)
        self.mirror: Mirror | None = None
        self.remark = ""  # the last thing that went wrong
        self._agent, self._radius, self._has_asked = agent.strip() or None, radius, False
        self._home_uid, self._seen = bpy.context.scene.session_uid, None
        self._dragged: dict[str, tuple[set[int], float]] = {}  # its pieces, and when it last moved
        self._next_move = 0.0
        self._cleanup = self._hook_in()

    def _hook_in(self) -> ExitStack:

        def tick() -> float | None:
            self.poll()
            return _POLL if current_visit() is self else None

        def rebuild(*_arguments: Any) -> None:
            self.mirror = None

        stack, handlers, timers = ExitStack(), bpy.app.handlers, bpy.app.timers
        _current.value = self
        _farewell.value = ""
        stack.callback(_current.clear)
        stack.callback(remove_mirrors, self._home_uid)
        stack.callback(self.client.close)
        timers.register(tick)
        stack.callback(stop_timer, tick)
        for when in (handlers.undo_post, handlers.redo_post):
            when.append(rebuild)
            stack.callback(when.remove, rebuild)
        for layer in () if bpy.app.background else layers(self):
            layer.show()
            stack.callback(layer.hide)
        return stack

    def leave(self) -> None:
        """The host's set goes, and the windows return to the guest's own scene."""
        self._cleanup.close()
        redraw_viewports()

    def __enter__(self) -> "Visit":
        return self

    def __exit__(self, *_error: object) -> None:
        self.leave()

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        """Keep up with the host for so long. Raises `AuthoringError` if the visit ends."""
        deadline = monotonic() + seconds
        while current_visit() is self and not until() and monotonic() < deadline:
            self.poll()
            self.client.idle(_POLL)
        if current_visit() is not self:
            raise AuthoringError(farewell() or "You have left the shared world.")

    def watch(self, radius: float) -> None:
        """See only what is within so many metres of the avatar; 0 for everything."""
        self._radius = radius
        if self._has_asked:
            self.client.send("watch", radius=radius)

    def poll(self) -> None:
        client = self.client
        try:
            client.poll()
            if client.name and not self._has_asked:
                self._has_asked = True
                client.send("take", agent=self._agent)
                self.watch(self._radius)
        except AuthoringError as error:
            # Removing objects from under a running transform would crash Blender.
            if not _is_transforming():
                _farewell.value = str(error)
                self.leave()
            return
        while client.results:
            result = client.results.popleft()
            if result["request"] not in ("move", "let_go", "watch"):
                self.remark = result["reason"]
        if client.world.ready:
            self._show()
        seen = (client.world.step, client.world.company, client.control, self.remark)
        if seen != self._seen:
            self._seen = seen
            redraw_viewports()

    def _show(self) -> None:
        world = self.client.world
        if self.mirror is None or self.mirror.scene is None:
            self.mirror = Mirror(world, self._home_uid)
            if len(world.pieces) > MOST_PIECES:
                self.remark = f"Only the first {MOST_PIECES:,} pieces of the set are shown."
        if monotonic() >= self._next_move:
            self._send_drags(self.mirror)
            self.mirror.update({p for pieces, _ in self._dragged.values() for p in pieces})

    def _send_drags(self, mirror: Mirror) -> None:
        """Moving an object takes hold of it, and it is let go when it comes to rest."""
        client, now, moves = self.client, monotonic(), {}
        for piece, (name, position, rotation) in mirror.drags().items():
            if name not in self._dragged and len(self._dragged) < MOST_HELD:
                client.send("grab", object=name)
                self._dragged[name] = (set(), now)
            if name in self._dragged and all(abs(each) < 1e6 for each in position):
                self._dragged[name] = (self._dragged[name][0] | {piece}, now)
                moves[name] = {"position": position, "rotation": rotation}
        for name, move in moves.items():
            client.send("move", object=name, **move)
        self._next_move = now + len(moves) / _MOVES_A_SECOND
        for name, (_, moved_at) in list(self._dragged.items()):
            if now - moved_at > _AT_REST and not _is_transforming():
                del self._dragged[name]
                client.send("let_go", object=name)


def _is_transforming() -> bool:
    running = (op for w in bpy.context.window_manager.windows for op in w.modal_operators)
    return any(op and op.bl_idname.startswith("TRANSFORM_OT") for op in running)


def join(
    address: str = USUAL_ADDRESS,
    token: str = "",
    *,
    name: str = "",
    agent: str = "",
    radius: float = 0.0,
) -> Visit:
    """Join the world at an `address` with its `token`, as the named agent or a free avatar.

    With a `radius`, only what is within so many metres is sent. The set arrives later.
    """
    return Visit(address, token, name, agent, radius)


@OPEN_FILE.at_end
def _leave() -> None:
    if visit := current_visit():
        visit.leave()
