"""A BVH file as a live performer: it sends a host each posture at the moment that it is due."""

from collections.abc import Callable
from itertools import count
from math import inf

from ...core.motion.live.capture import Capture
from ...core.motion.skeleton import Part
from ...core.net.client import Client
from ...core.net.postures.reckoning import Sender
from ...core.performers.puppets import LEGS
from ...core.world.clock import STEP
from .pacing import Pacer


def drive_bvh(
    client: Client,
    agent: str | None,
    capture: Capture,
    parts: frozenset[Part],
    sender: Sender,
    loop: bool,
    say: Callable[[str], object],
) -> None:
    """With both legs it holds the agent's tasks too, so that its route waits."""
    held = [part.name.lower() for part in sorted(parts)] + ["tasks"] * (parts >= LEGS)
    with Pacer(client, agent, "direct", held, say) as pacer:
        for frame in count():
            if (time := frame * STEP) >= (inf if loop else capture.seconds):
                break
            if pacer.is_due(time) and (data := sender.message(time, capture.at(time))):
                pacer.send(client.send_posture, data)
