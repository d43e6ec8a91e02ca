"""One end of a WebSocket, on a socket that never blocks."""

import selectors
import socket
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from websockets.frames import Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, State
from websockets.server import ServerProtocol

from .forms import Message, written
from .protocol import Close

_CHUNK = 2**16  # bytes read at once
_CONGESTED = 2**18  # bytes unsent
_LONGEST_REASON = 123  # bytes, by RFC 6455


class Link:
    def __init__(self, connection: socket.socket, protocol: Protocol) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket, self._protocol = connection, protocol
        self.inbox: deque[str | bytes] = deque()
        self.ending: tuple[int, str] | None = None  # the close code and the reason
        self.exhausted = False  # nothing more will arrive
        self.bytes_sent = 0
        self._outbox = bytearray()
        self._fragments, self._is_text = bytearray(), False
        self._collect()

    @property
    def is_open(self) -> bool:
        return self._protocol.state is State.OPEN and not self.ending

    @property
    def backlog(self) -> int:
        """Bytes that the other end has yet to make room for."""
        return len(self._outbox)

    @property
    def is_congested(self) -> bool:
        """Whether the other end should be spared what will soon be outdated, such as a posture."""
        return self.backlog >= _CONGESTED

    def read(self) -> tuple[int, int]:
        """Put some of what has arrived in the inbox. Returns how many bytes and frames that was."""
        try:
            data = b"" if self.exhausted else self.socket.recv(_CHUNK)
        except BlockingIOError:
            return 0, 0
        except OSError:
            data = b""
        if not data:
            self.exhausted = True
            self.ending = self.ending or (Close.LOST, "The connection was lost.")
        if self.ending:
            return len(data), 0
        protocol = self._protocol
        protocol.receive_data(data)
        events = protocol.events_received()
        # What came on the heels of a request may have failed the connection already.
        answers = not protocol.eof_sent
        for event in events:
            if isinstance(event, Frame) and not self.ending:
                self._assemble(event)
            elif isinstance(event, Request) and isinstance(protocol, ServerProtocol) and answers:
                protocol.send_response(protocol.accept(event))
        self._note_ending()
        self._collect()
        return len(data), len(events)

    def _assemble(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            return
        self._fragments += frame.data
        if frame.fin:
            data, self._fragments = bytes(self._fragments), bytearray()
            try:
                self.inbox.append(data.decode() if self._is_text else data)
            except UnicodeDecodeError:
                self.end(Close.NOT_TEXT, "Text must be UTF-8.")

    def _note_ending(self) -> None:
        protocol = self._protocol
        if self.ending:
            return
        if close := protocol.close_rcvd or protocol.close_sent:
            self.ending = (close.code, close.reason)
        elif fault := protocol.handshake_exc or protocol.parser_exc:
            self.ending = (Close.LOST, f"The other end does not speak WebSocket: {fault}.")

    def send(self, message: Message | str | bytes) -> None:
        """It leaves at the next `flush`. Nothing is sent on a link that has ended."""
        if not self.is_open:
            return
        if isinstance(message, bytes):
            self._protocol.send_binary(message)
        else:
            source = message if isinstance(message, str) else written(message)
            self._protocol.send_text(source.encode())
        self._collect()

    def ping(self) -> None:
        if self.is_open:
            self._protocol.send_ping(b"")
            self._collect()

    def end(self, code: int, reason: str) -> None:
        if self.is_open:
            cut = reason.encode(errors="replace")[:_LONGEST_REASON].decode(errors="ignore")
            self._protocol.send_close(code, cut)
            self._collect()
        self.ending = self.ending or (code, reason)

    def _collect(self) -> None:
        for data in self._protocol.data_to_send():
            self._outbox += data

    def flush(self) -> None:
        try:
            while self._outbox:
                count = self.socket.send(self._outbox)
                del self._outbox[:count]
                self.bytes_sent += count
        except BlockingIOError:
            return
        except OSError:
            self._outbox.clear()  # Reading finds out why, after all that came before.

    def wind_down(self) -> bool:
        """Returns whether an ended link can be closed without losing the reason on its way.

        Closing a socket that has unread bytes resets it, and the other end may then read nothing.
        """
        self.flush()
        if not self._outbox:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
        self.read()
        return self.exhausted


def wait_for(links: Iterable[Link], seconds: float, listener: socket.socket | None = None) -> None:
    """Sleep until there is something to read or room to write, and for `seconds` at most."""
    with selectors.DefaultSelector() as selector:
        if listener:
            selector.register(listener, selectors.EVENT_READ)
        for link in links:
            if not link.exhausted:
                writing = selectors.EVENT_WRITE if link.backlog else 0
                selector.register(link.socket, selectors.EVENT_READ | writing)
        if selector.get_map():
            selector.select(max(seconds, 0.0))
