"""An American diner at five o'clock, with its staff and its customers."""

from ... import api
from ..staging import add_camera, collection, set_film
from . import building, direction, furnishing, service

SECONDS = 12


def build() -> None:
    set_film(SECONDS, sky=0xA9D4F5, sky_strength=0.7)
    with collection("Building"):
        for floor in building.lay_floors():
            api.set_walkable(floor)
        building.raise_walls()
        building.lay_street()
    with collection("Furniture"):
        benches, seats = furnishing.seat_customers()
        things, door = furnishing.fit_out(), building.hang_door()
        plates = furnishing.serve([*service.PICK_UP, *service.ELSEWHERE])
    service.set_up(things, door, benches, seats, plates)
    with collection("Camera and lights"):
        furnishing.light()
        add_camera((3.2, -1.3, 2.15), (0.3, 4.6, 0.95), lens=23.5, level=True)
    direction.cast(plates[-1])
