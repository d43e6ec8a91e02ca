"""A remote mind that turns until it notices food, and eats it: forager.py ADDRESS AGENT."""

import math
import sys

from ivihumans import client

with client.connect(sys.argv[1], name="forager") as me:  # The token is in IVIHUMANS_TOKEN.
    me.take(sys.argv[2])
    meal = None
    for now in me.turns():
        food = [thing["name"] for thing in now["perceived"] if "Eat" in thing["actions"]]
        if meal is None and food:
            me.say(f"Ah, {food[0]}!")
            meal = me.use(food[0], "Eat")
        elif meal is None:
            bearing = now["heading"] + 0.8
            me.walk(direction=(math.cos(bearing), math.sin(bearing)), speed=0.5)
        elif any(result["id"] == meal for result in now["results"]):
            break
