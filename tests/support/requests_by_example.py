"""One of each request of the protocol, and a way to spoil them."""

EXAMPLES = [
    {"type": "take", "agent": "Ana", "control": "direct", "parts": ["tasks", "face"], "every": 2},
    {"type": "control", "control": "guided", "id": 1},
    {"type": "release"},
    {"type": "done", "step": 3},
    {"type": "walk", "to": [1, 2.5, 0], "speed": 2},
    {"type": "walk", "to": "Cake"},
    {"type": "walk", "direction": [1, 0]},
    {"type": "stop"},
    {"type": "act", "action": {"verb": "SIT", "subject": "Chair", "seconds": 1}, "after": 1},
    {"type": "act", "action": {"verb": "WAVE", "points": [[1, 1, 1]], "parameters": {"hand": 0}}},
    {"type": "act", "action": {"verb": "HAND_OVER", "actors": ["Ana", "Bo"]}},
    {"type": "answer", "action": 0, "accepts": True},
    {"type": "look", "at": "Chair"},
    {"type": "look", "at": [0, 0, 1]},
    {"type": "use", "object": "Chair", "action": "Sit", "seconds": 1},
    {"type": "use", "object": "Cake"},
    {"type": "drop"},
    {"type": "say", "text": "Hello"},
    {"type": "gesture", "name": "point", "at": [1, 1, 1]},
    {"type": "signal", "name": "swing", "values": [0.5]},
    {"type": "watch", "radius": 5, "centre": [0, 0, 0]},
    {"type": "grab", "object": "Chair"},
    {"type": "move", "object": "Chair", "position": [2, 2, 0.4], "rotation": [1, 0, 0, 0]},
    {"type": "let_go", "object": "Chair"},
]
ODDITIES = [
    *(None, True, 0, -1, 0.5, 1e-320, 900, 1e6, -1e6, 1e308, 10**400, float("nan"), float("inf")),
    *("", " ", "Ana", "Cake", "Floor", "autonomous", "\ud800", "\x1b[2J", "a\0b", "é" * 1001),
    *([], {}, [[]], [0, 0], [0, 0, 0], [0, 0, 0, 0], ["a", "b", "c"], {"type": "stop"}),
]


def mutated(value, chance):
    """A copy with one value, at any depth, replaced, removed or added."""
    if not (isinstance(value, dict | list) and value) or chance.random() < 0.1:
        return chance.choice(ODDITIES)
    value = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (luck := chance.random()) < 0.1:
        del value[key]
    elif luck < 0.15 and isinstance(value, dict):
        value[chance.choice(["id", "by", "path"])] = chance.choice(ODDITIES)
    else:
        value[key] = mutated(value[key], chance)
    return value
