"""The WebSocket server: accept connections, check the token, and enforce the limits."""

import hmac
import ipaddress
import socket
from dataclasses import dataclass
from itertools import chain, count
from time import monotonic, sleep

from websockets.server import ServerProtocol

from ..problems import AuthoringError
from . import protocol
from .link import Link, wait_for
from .protocol import BURST, BYTES_A_SECOND, MESSAGES_A_SECOND, Breach, Close
from .requests import read_hello

_TO_SAY_HELLO = 15.0  # seconds
_LINGER = 1.0  # seconds for which one that was dropped may still read why
_PING_EVERY = 1.0
_LONGEST_POLL = 0.5  # The rest of a longer gap is the host's own stall, and counts against nobody.
_MOST_STRANGERS = 2 * protocol.MOST_CLIENTS  # yet to say hello, or on their way out
_MOST_BACKLOG = protocol.LARGEST_FROM_SERVER + 2**23
_RESERVED_NAMES = {"author"}


@dataclass(eq=False)
class Peer:
    """Times are on the server's `clock`."""

    link: Link
    since: float  # when it connected, or was sent away
    heard: float
    relieved: float  # when it last took what it was sent
    name: str = ""
    role: str = ""
    # What is left of its allowance.
    messages: float = MESSAGES_A_SECOND * BURST
    volume: float = BYTES_A_SECOND * BURST

    def allow(self, seconds: float) -> None:
        self.messages += MESSAGES_A_SECOND * seconds
        self.volume += BYTES_A_SECOND * seconds

    def drop(self, code: int, reason: str) -> None:
        self.link.end(code, reason)
        self.link.inbox.clear()


class Server:
    def __init__(
        self,
        token: str,
        interface: str = "127.0.0.1",
        port: int = 0,
        most_clients: int = protocol.MOST_CLIENTS,
        patience: float = protocol.PATIENCE,
    ) -> None:
        """Port 0 is any that is free."""
        self.token, self.patience, self._most = token, patience, most_clients
        family = socket.AF_INET6 if ":" in interface else socket.AF_INET
        try:
            self._listener = socket.create_server((interface, port), family=family)
        except (OSError, TypeError) as error:
            raise AuthoringError(
                f"Cannot listen on {interface}, port {port}: {error}. Choose another port."
            ) from error
        self._listener.setblocking(False)
        host, port = self._listener.getsockname()[:2]
        host = socket.gethostname() if ipaddress.ip_address(host).is_unspecified else host
        self.address = f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"
        self.clock = 0.0  # seconds for which it has been listening attentively
        self._polled, self._pinged = monotonic(), 0.0
        self._arriving: list[Peer] = []
        self._admitted: list[Peer] = []
        self._leaving: list[Peer] = []

    def poll(self) -> list[Peer]:
        """Read all that has come. Returns who is newly admitted, and stays until `forget`."""
        now = monotonic()
        elapsed, self._polled = now - self._polled, now
        self.clock += min(elapsed, _LONGEST_POLL)
        self._accept()
        for peer in chain(self._arriving, self._admitted):
            try:
                self._read(peer, elapsed)
            except Breach as breach:
                peer.drop(breach.code, str(breach))
        admitted = [peer for peer in list(self._arriving) if self._admits(peer)]
        if self.clock - self._pinged >= _PING_EVERY:
            self._pinged = self.clock
            for peer in self._admitted:
                peer.link.ping()
        self._see_off()
        return admitted

    def _accept(self) -> None:
        while len(self._arriving) + len(self._leaving) < _MOST_STRANGERS:
            try:
                connection = self._listener.accept()[0]
                link = Link(connection, ServerProtocol(max_size=protocol.LARGEST_FROM_CLIENT))
            except OSError:
                return
            self._arriving.append(Peer(link, self.clock, self.clock, self.clock))

    def _read(self, peer: Peer, elapsed: float) -> None:
        link = peer.link
        peer.allow(elapsed)
        while not link.ending and (arrived := link.read())[0]:
            peer.heard = self.clock
            peer.volume, peer.messages = peer.volume - arrived[0], peer.messages - arrived[1]
            if min(peer.volume, peer.messages) < 0:
                raise Breach(
                    f"At most {MESSAGES_A_SECOND} messages and {BYTES_A_SECOND} bytes a second.",
                    Close.TOO_FAST,
                )
        # Only now, since what piled up while the host was busy was not sent too fast.
        peer.messages = min(peer.messages, MESSAGES_A_SECOND * BURST)
        peer.volume = min(peer.volume, BYTES_A_SECOND * BURST)
        if not link.ending and self.clock - peer.heard > self.patience:
            raise Breach(f"Nothing was heard for {self.patience:g} s.", Close.STALLED)
        if link.backlog > _MOST_BACKLOG or self.clock - peer.relieved > self.patience:
            raise Breach("It does not read what it is sent.", Close.STALLED)

    def _admits(self, peer: Peer) -> bool:
        try:
            if peer.link.inbox:
                self._check_in(peer)
            elif self.clock - peer.since > _TO_SAY_HELLO:
                raise Breach(f"Say hello within {_TO_SAY_HELLO:g} s.", Close.STALLED)
        except Breach as breach:
            peer.drop(breach.code, str(breach))
        if peer.name:
            self._arriving.remove(peer)
            self._admitted.append(peer)
        elif peer.link.ending:
            self._arriving.remove(peer)
            self._send_away(peer)
        return bool(peer.name)

    def _check_in(self, peer: Peer) -> None:
        hello = read_hello(peer.link.inbox.popleft())
        if not hmac.compare_digest(hello["token"].encode(), self.token.encode()):
            raise Breach("The token is wrong.", Close.TOKEN)
        if len(self._admitted) >= self._most:
            raise Breach(f"The server is full: it takes {self._most} clients.", Close.FULL)
        peer.role = hello["role"] or "mind"
        wanted = " ".join((hello["name"] or peer.role).split())
        taken = {other.name for other in self._admitted} | _RESERVED_NAMES
        names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        peer.name = next(name for name in names if name not in taken)

    def forget(self, peer: Peer) -> None:
        self._admitted.remove(peer)
        self._send_away(peer)

    def _send_away(self, peer: Peer) -> None:
        peer.since = self.clock
        self._leaving.append(peer)

    def _see_off(self) -> None:
        for peer in list(self._leaving):
            if peer.link.wind_down() or self.clock - peer.since > _LINGER:
                peer.link.socket.close()
                self._leaving.remove(peer)

    def flush(self) -> None:
        for peer in chain(self._arriving, self._admitted):
            before = peer.link.bytes_sent
            peer.link.flush()
            if not peer.link.backlog or peer.link.bytes_sent > before:
                peer.relieved = self.clock

    def wait(self, seconds: float) -> None:
        """Sleep until there is something to poll for."""
        if len(self._arriving) + len(self._leaving) >= _MOST_STRANGERS:
            sleep(min(seconds, 0.01))
            return
        links = (peer.link for peer in chain(self._arriving, self._admitted))
        wait_for((link for link in links if not link.ending), seconds, self._listener)

    def close(self, reason: str) -> None:
        self._listener.close()
        self._leaving += self._arriving + self._admitted
        self._arriving, self._admitted = [], []
        for peer in self._leaving:
            peer.drop(Close.DONE, reason)
        deadline = monotonic() + _LINGER / 4
        while self._leaving and monotonic() < deadline:
            wait_for((peer.link for peer in self._leaving), 0.01)
            self._see_off()
        while self._leaving:
            self._leaving.pop().link.socket.close()
