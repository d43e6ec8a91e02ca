"""A remote mind that plays on the tennis demo's court: tennis_player.py ADDRESS AGENT."""

import math
import sys
from collections.abc import Iterator, Sequence

from ivihumans import client

STEP = 1 / 24
Vector = Sequence[float]


def flight(position: Vector, velocity: Vector) -> Iterator[tuple[float, Vector, Vector]]:
    """Each coming step of a ball: the seconds until then, its place and its velocity."""
    (x, y, z), (u, v, w) = position, velocity
    for tick in range(1, 241):
        kept = 1 - 0.0204 * math.hypot(u, v, w) * STEP / 4
        x, y, z = x + u * STEP / 4, y + v * STEP / 4, z + (w - 9.81 * STEP / 8) * STEP / 4
        u, v, w = u * kept, v * kept, w * kept - 9.81 * STEP / 4
        if z < 0.034 and w < 0:
            u, v, w = 0.68 * u, 0.68 * v, -0.77 * w
        if tick % 4 == 0:
            yield tick * STEP / 4, (x, y, z), (u, v, w)


with client.connect(sys.argv[1], name="remote player") as me:  # The token is in IVIHUMANS_TOKEN.
    me.take(sys.argv[2], every=1)
    before, called, opponent = None, 0.0, 0.0
    for now in me.turns():
        end = math.copysign(1, now["position"][0])
        seen = [thing for thing in now["perceived"] if "Sight" in thing["senses"]]
        for thing in seen:
            if thing["is_agent"] and thing["position"][0] * end < -2:
                opponent = thing["position"][1]
        if now["heard"]:  # The referee has called.
            me.signal("ready")
            called = now["time"]
        ball = next((t["position"] for t in seen if t["name"] == "Ball" and not t["age"]), None)
        if ball and before and now["time"] > called + 2:
            velocity = [(a - b) / STEP for a, b in zip(ball, before, strict=True)]
            velocity[2] -= 9.81 * STEP / 2
            if velocity[0] * end < -8:
                me.signal("run", (12.8 * end, 0))
            # It meets the ball behind the service line, as that drops to the waist after a bounce.
            for seconds, (x, y, z), (u, v, w) in flight(ball, velocity):
                if velocity[0] * end > 3 and x * end > 7 and -4 < w < 0 and z < 1.1:
                    me.signal("run", (x + 0.4 * end, y - 0.9 * end))
                    if seconds < 0.25:
                        aim = (-8.5 * end, -math.copysign(2, opponent))
                        me.signal("swing", (now["time"] - STEP + seconds, x, y, z, u, v, w, *aim))
                    break
        before = ball
