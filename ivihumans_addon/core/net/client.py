"""A client for remote minds, drivers and guests. It imports neither bpy nor numpy."""

import json
import os
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import count
from time import monotonic
from typing import Any, Self

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidURI
from websockets.uri import WebSocketURI, parse_uri

from ..problems import AuthoringError
from . import protocol
from .forms import Form, Message, read
from .link import Link, wait_for
from .payloads import read_payload
from .protocol import USUAL_ADDRESS, Breach, Close, MessageKind
from .requests import HELLO, REQUESTS
from .server_messages import NOTICES, UNKNOWN_NOTICE
from .world import World

__all__ = ["Client", "Disconnected", "Refused", "connect"]

_TO_CONNECT = 5.0  # seconds
_KEPT = 256  # results, lines and events that nobody has collected

Place = str | Sequence[float]  # a name, or a point in metres


class Refused(AuthoringError):
    """A request was not granted, or is malformed and was not sent. The connection goes on."""


class Disconnected(AuthoringError):
    """`code` is the close code: 1000 when the run has ended in the ordinary way."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason or f"The connection was closed, with code {code}.")
        self.code = code


def parse_address(address: str) -> WebSocketURI:
    try:
        uri = parse_uri(address.strip() if "://" in address else f"ws://{address.strip()}")
    except (InvalidURI, ValueError):
        uri = None
    if uri is None or uri.secure:
        raise AuthoringError(f"'{address}' is no address. One looks like {USUAL_ADDRESS}.")
    return uri


def connect(
    address: str = USUAL_ADDRESS,
    token: str | None = None,
    *,
    name: str | None = None,
    role: str = "mind",
    timeout: float = 120.0,
) -> "Client":
    """Join a server, and wait for its welcome. The token defaults to IVIHUMANS_TOKEN."""
    token = os.environ.get(protocol.TOKEN_VARIABLE) if token is None else token
    if not token:
        raise AuthoringError(f"Joining needs the host's token. Set {protocol.TOKEN_VARIABLE}.")
    client = Client(address, token, name=name, role=role, timeout=timeout)
    client.until(lambda: client.name and (role != "guest" or client.world.step >= 0))
    return client


class Client:
    """`poll` never waits. Call it, or anything that waits, at least once in the host's patience.

    A guest's `world` has `agents` by name, `objects`, `pieces`, `shapes`, `places` and `company`.
    """

    def __init__(
        self, address: str, token: str, *, name: str | None, role: str, timeout: float = 120.0
    ) -> None:
        """`timeout` is the seconds for which the server may be silent, as while it compiles."""
        hello = {"protocol": protocol.VERSION, "token": token, "name": name, "role": role}
        self._hello: str | None = _checked("hello", hello, HELLO)
        uri = parse_address(address)
        try:
            connection = socket.create_connection((uri.host, uri.port), _TO_CONNECT)
        except (OSError, UnicodeError) as error:
            raise Disconnected(Close.LOST, f"No server answers at {address}: {error}.") from error
        opening = ClientProtocol(uri, max_size=protocol.LARGEST_FROM_SERVER)
        opening.send_request(opening.connect())
        self._link, self._timeout, self._heard = Link(connection, opening), timeout, monotonic()
        self.name, self.lockstep = "", False  # from the welcome
        self.agent: str | None = None
        self.control = "autonomous"
        self.world = World()  # which only a guest is told of
        self.results: deque[Message] = deque(maxlen=_KEPT)
        self._percepts: Message | None = None
        self._ids = count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        """Its agent goes back to its own mind."""
        link, deadline = self._link, monotonic() + 0.25
        link.end(Close.DONE, "It has left.")
        while link.socket.fileno() >= 0 and not link.wind_down() and monotonic() < deadline:
            wait_for([link], 0.05)
        link.socket.close()

    def poll(self) -> None:
        """Send and receive what can be at once. Raises `Disconnected` after the last message."""
        link = self._link
        if link.ending:
            self.close()
            raise Disconnected(*link.ending)
        try:
            deadline = monotonic() + 0.25
            while not link.ending and monotonic() < deadline and link.read()[0]:
                self._heard = monotonic()
                while link.inbox:
                    self._note(link.inbox.popleft())
        except Breach as breach:
            link.end(breach.code, f"The server broke the protocol. {breach}")
        if monotonic() - self._heard > self._timeout:
            link.end(Close.STALLED, f"The server was silent for {self._timeout:g} s.")
        if self._hello and link.is_open:
            link.send(self._hello)
            self._hello = None
        link.flush()

    def _note(self, data: str | bytes) -> None:
        if isinstance(data, bytes):
            self.world.note_binary(data)
            return
        message = read(data, NOTICES, UNKNOWN_NOTICE)
        match message["type"]:
            case "welcome":
                self.name, self.lockstep = message["name"], message["lockstep"]
            case "result":
                self.results.append(message)
            case "holding":
                self.agent, self.control = message["agent"], message["control"]
            case "percepts":
                for news in ("heard", "observed", "events"):
                    missed = self._percepts[news] if self._percepts else []
                    message[news] = [*missed, *message[news]][-_KEPT:]
                self._percepts = message
            case _:
                self.world.note(message)

    def until(self, condition: Callable[[], object], seconds: float = float("inf")) -> bool:
        """Poll until the condition holds. Returns whether it did in time."""
        deadline = monotonic() + seconds
        while not condition():
            self.poll()
            if not condition() and not self._link.ending:
                if monotonic() >= deadline:
                    return False
                self.idle(min(deadline - monotonic(), 0.5))
        return True

    def idle(self, seconds: float) -> None:
        """Sleep until there is something to poll for."""
        if not self._link.ending:
            wait_for([self._link], seconds)

    def wait(self, seconds: float) -> None:
        """Sleep, and stay connected meanwhile."""
        self.until(lambda: False, seconds)

    def turns(self) -> Iterator[Message]:
        """The agent's percepts, until the run ends or the agent is released.

        In lockstep the world waits for each turn of the loop. In real time a slow loop gets the
        latest percepts, with all that was heard and that happened since its last.
        """
        try:
            while self.until(lambda: self._percepts or not self.agent) and self._percepts:
                percepts, self._percepts = self._percepts, None
                percepts["results"] = list(self.results)
                self.results.clear()
                yield percepts
                if self.lockstep:
                    self._send(_checked("done", {"step": percepts["step"]}, REQUESTS["done"]))
        except Disconnected as end:
            if end.code != Close.DONE:
                raise

    def send(self, kind: str, **fields: Any) -> int:
        """Any request of the protocol. Returns the id that its result will bear."""
        if kind not in REQUESTS:
            raise Refused(f"A request is one of {', '.join(REQUESTS)}, not {kind!r}.")
        number = next(self._ids) % 2**31
        self._send(_checked(kind, {"id": number, **fields}, REQUESTS[kind]))
        return number

    def _send(self, message: str | bytes) -> None:
        self._link.send(message)
        self._link.flush()

    def result_of(self, number: int) -> Message:
        """Wait for it. In lockstep a task has none until the world has gone on."""
        self.until(lambda: any(result["id"] == number for result in self.results))
        result = next(result for result in self.results if result["id"] == number)
        self.results.remove(result)
        return result

    def ask(self, kind: str, **fields: Any) -> None:
        """Send a request and wait until it is done, or raise `Refused`."""
        result = self.result_of(self.send(kind, **fields))
        if result["outcome"] != "done":
            raise Refused(result["reason"])

    def take(
        self,
        agent: str | None = None,
        control: str = "guided",
        parts: Iterable[str] | None = None,
        every: int | None = None,
    ) -> None:
        """An agent by name, or else a free avatar. `every` is the steps between two percepts."""
        self.ask("take", agent=agent, control=control, parts=parts, every=every)

    def set_control(self, control: str) -> None:
        """Make its agent "autonomous", "guided" or "direct"."""
        self.ask("control", control=control)

    def release(self) -> None:
        """Give the agent back."""
        self.ask("release")

    def act(
        self,
        verb: str,
        target: Place | Sequence[Sequence[float]] | None = None,
        *,
        seconds: float | None = None,
        partner: str | None = None,
        after: int | None = None,
        **parameters: float | str | bool,
    ) -> int:
        """Any verb, such as `act("SIT", "Chair")`. It begins once the task `after` has ended.

        The target is a name, a point, or the points of a curve.
        """
        action: Message = {"verb": verb, "seconds": seconds, "parameters": parameters}
        if isinstance(target, str | None):
            action["subject"] = target
        else:
            action["points"] = target if len(target) and isinstance(target[0], Sized) else [target]
        if partner is not None:
            action["actors"] = [self.agent, partner]
        return self.send("act", action=action, after=after)

    def answer(self, offer: int, accepts: bool = True) -> int:
        """Join in a joint action, or refuse to. `offer` is an id from the percepts' `offers`."""
        return self.send("answer", action=offer, accepts=accepts)

    def walk(
        self,
        to: Place | None = None,
        *,
        direction: Sequence[float] | None = None,
        speed: float | None = None,
    ) -> int:
        """Go to a point or a name, or along a direction. Like each task, it returns its id."""
        return self.send("walk", to=to, direction=direction, speed=speed)

    def stop(self) -> int:
        """Stand still."""
        return self.send("stop")

    def look(self, at: Place | None) -> int:
        """Look at a point or a name; with None, freely."""
        return self.send("look", at=at)

    def use(self, name: str, action: str | None = None, seconds: float | None = None) -> int:
        """Go to a smart object, and do one of its actions."""
        return self.send("use", object=name, action=action, seconds=seconds)

    def drop(self) -> int:
        """Let go of what it carries."""
        return self.send("drop")

    def say(self, text: str) -> int:
        """Speak a line."""
        return self.send("say", text=text)

    def gesture(self, name: str, at: Place | None = None) -> int:
        """Make a gesture, such as "wave"."""
        return self.send("gesture", name=name, at=at)

    def signal(self, name: str, values: Iterable[float] = ()) -> int:
        """Send a signal to a feature, such as tennis."""
        return self.send("signal", name=name, values=values)

    def send_posture(self, data: bytes) -> None:
        """Drive the body with a coded posture."""
        self._send_payload(MessageKind.POSTURE, data)

    def send_face(self, data: bytes) -> None:
        """Drive the face with a coded message."""
        self._send_payload(MessageKind.FACE, data)

    def _send_payload(self, kind: MessageKind, data: bytes) -> None:
        message = bytes([kind]) + data
        try:
            read_payload(message)
        except Breach as breach:
            raise Refused(str(breach)) from None
        if not self._link.is_congested:
            self._send(message)
        self.poll()


def _checked(kind: str, fields: Message, form: Form) -> str:
    """A mistake is raised here, where the server would drop the client for it."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else list(value)

    try:
        source = json.dumps({"type": kind, **fields}, default=plain)
        read(source, {kind: form})
    except (Breach, TypeError) as fault:
        raise Refused(str(fault)) from None
    return source
