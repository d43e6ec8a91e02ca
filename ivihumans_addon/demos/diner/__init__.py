"""An American diner at five o'clock, with its staff and its customers."""

from ..staging import add_camera, collection, set_film
from . import building, furnishing

SECONDS = 12


def build() -> None:
    set_film(SECONDS, sky=0xA9D4F5, sky_strength=0.7)
    with collection("Building"):
        building.lay_floors()
        building.raise_walls()
        building.lay_street()
    with collection("Furniture"):
        furnishing.seat_customers()
        furnishing.fit_out()
    with collection("Camera and lights"):
        furnishing.light()
        add_camera((3.2, -1.3, 2.15), (-0.7, 4.6, 0.95), lens=27, level=True)
