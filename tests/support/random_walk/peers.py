"""The other end of a shared world: a host in a process of its own, and a client of the walk's.

Only these servers are ever reached, on loopback: an audit hook refuses any other address.
"""

import sys
from contextlib import ExitStack, suppress

import bpy
from ivihumans import client
from ivihumans.ivihumans_addon.blender.features.net.hosting import current_hosting
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit
from serving import command_from_window, command_server

CLIENT = "Jo"


class Peers:
    def __init__(self, blend):
        self._blend, self._stack, self._invitation = blend, ExitStack(), None
        self._hosting, self._client, self._ports = None, None, set()
        self.have_been_visited = False
        sys.addaudithook(self._audit)

    def _audit(self, event, arguments):
        if event == "socket.bind":
            assert arguments[1] == ("127.0.0.1", 0), arguments
        elif event == "socket.connect":
            assert arguments[1] in {("127.0.0.1", port) for port in self._ports}, arguments

    def _allow(self, address):
        self._ports.add(int(address.rsplit(":", 1)[1]))

    def invitation(self):
        """The address and the token of a host whose time stands still, as it waits for more."""
        if self._invitation is None:
            command = command_from_window(bpy.app.binary_path)
            output = self._blend.with_name("served.blend")
            server = command_server(self._blend, output, "--wait-for", 60, command=command)
            _, *self._invitation = self._stack.enter_context(server)
            self._allow(self._invitation[0])
        return self._invitation

    def catch_up(self, window):
        """Wait until both ends have heard all that there is, so that no step depends on timing."""
        if (hosting := current_hosting()) is not self._hosting:
            self._hosting = hosting
            yield from self._knock(window)
        if self._client:
            with suppress(client.Disconnected):
                self._client.poll()
        self.have_been_visited |= current_visit() is not None
        yield from window.until(lambda: not (visit := current_visit()) or _is_in(visit))

    def _knock(self, window):
        if self._client:
            self._client._link.socket.close()
            self._client = None
        if self._hosting:
            server = self._hosting.server
            self._allow(server.address)
            guest = self._client = client.Client(
                server.address, server.token, name=CLIENT, role="guest"
            )
            yield from window.until(lambda: (guest.poll(), guest.world.ready)[1])
            number = guest.send("take")
            yield from window.until(
                lambda: (guest.poll(), any(each["id"] == number for each in guest.results))[1]
            )

    def close(self):
        self._stack.close()


def _is_in(visit):
    return visit.mirror and visit.mirror.scene and visit.client.agent
