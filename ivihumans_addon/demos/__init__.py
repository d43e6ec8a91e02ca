"""Scenes to learn from. Each is a module whose `build()` fills the current, empty scene."""

from importlib import import_module

# By name: what the scene shows. New ones go last, since the menu's numbers follow this order.
DEMOS = {
    "diner": "Customers queue, order, carry a meal to a seat, eat and leave; a plate is dropped",
    "kitchen": "Two ways of attending in the diner's kitchen: only one notices a hum",
    "predators": "Hunters with a long, narrow view stalk prey that see all round",
    "plaza": "Two thousand people round a fountain; some stop for a street performer",
    "guide": "A guide leads a museum tour, pointing and explaining, with one branch",
    "panorama": "A guide walks and talks inside a photograph of a courtyard",
    "whiteboard": "Agents live in a maze drawn on a whiteboard, while it is redrawn",
    "tennis": "Two players find the ball by sight, and a referee calls the score",
}


def build(name: str) -> None:
    import_module(f".{name}", __name__).build()
