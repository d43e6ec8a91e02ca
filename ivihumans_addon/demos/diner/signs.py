"""The diner's wall signs. Each is centred on its origin, with its back on y = 0."""

from ..finishes import BLACK, CHROME, NEON_BLUE, NEON_RED, RED, WHITE, YELLOW
from ..modelling import UPRIGHT, Finish, Model, Point, arc, rounded_outline

_NIGHT = Finish("Sign board", 0x16222E, roughness=0.6)

# The strokes that a glass bender would make, for letters 1 high and about 0.6 wide.
_STEM: list[Point] = [(0, 0), (0, 1)]
_BOWL: list[Point] = [(0, 1), *arc((0.32, 0.73), 0.27, 90, -90, 6), (0, 0.46)]
_LETTERS: dict[str, list[list[Point]]] = {
    "A": [[(0, 0), (0.3, 1)], [(0.3, 1), (0.6, 0)], [(0.1, 0.3), (0.5, 0.3)]],
    "D": [_STEM, [(0, 1), *arc((0.12, 0.5), 0.5, 90, -90, 8), (0, 0)]],
    "E": [_STEM, [(0, 1), (0.55, 1)], [(0, 0.5), (0.45, 0.5)], [(0, 0), (0.55, 0)]],
    "I": [[(0.3, 0), (0.3, 1)], [(0.1, 0), (0.5, 0)], [(0.1, 1), (0.5, 1)]],
    "N": [_STEM, [(0, 1), (0.6, 0)], [(0.6, 0), (0.6, 1)]],
    "R": [_STEM, _BOWL, [(0.25, 0.46), (0.6, 0)]],
    "T": [[(0.3, 0), (0.3, 1)], [(0, 1), (0.6, 1)]],
}
_LETTER_PITCH = 0.88


def _board(model: Model, finish: Finish, width: float, height: float, corner: float) -> None:
    for layer, border, depth in ((CHROME, 0.025, 0.025), (finish, 0.0, 0.03)):
        x, y = width / 2 + border, height / 2 + border
        model.prism(layer, rounded_outline((-x, x), (-y, y), corner + border), (0, depth))


def neon(word: str, height: float) -> Model:
    model = Model()
    width = height * (_LETTER_PITCH * (len(word) - 1) + 0.6)
    x, y = width / 2 + 0.6 * height, 0.82 * height
    with model.at((0, 0, 0), UPRIGHT):
        _board(model, _NIGHT, 2 * x + 0.12, 2 * y + 0.12, 0.6 * height)
        with model.at((0, 0, 0.06)):
            border = rounded_outline((-x, x), (-y, y), 0.5 * height)
            model.tube(NEON_BLUE, [*border, border[0]], 0.014)
        for number, letter in enumerate(word):
            corner = (height * _LETTER_PITCH * number - width / 2, -height / 2, 0.07)
            with model.at(corner, scale=(height, height, height)):
                for stroke in _LETTERS[letter]:
                    model.tube(NEON_RED, stroke, 0.06)
    return model


def menu(title: str, dishes: dict[str, int]) -> Model:
    """`dishes` gives each price in cents."""
    model = Model()
    with model.at((0, 0, 0), UPRIGHT):
        _board(model, _NIGHT, 0.95, 0.62, 0.03)
        with model.at((0, 0.21, 0.033)):
            model.text(YELLOW, title, 0.15)
        with model.at((-0.12, -0.08, 0.033)):
            model.text(WHITE, "\n".join(dishes), 0.115, bold=0.008)
        with model.at((0.33, -0.08, 0.033)):
            model.text(WHITE, "\n".join(map(str, dishes.values())), 0.115, bold=0.008)
    return model


def clock() -> Model:
    model = Model()
    with model.at((0, 0, 0), UPRIGHT):
        model.cylinder(CHROME, 0.3, (0, 0.05), 24)
        model.cylinder(WHITE, 0.23, (0.05, 0.06), 24)
        with model.at((0, 0, 0.06)):
            model.tube(NEON_BLUE, arc((0, 0), 0.26, 0, 360, 24), 0.016)
        marks = [(30 * hour, (0.17, 0.21)) for hour in range(12)]
        for angle, reach in (*marks, (-155, (0, 0.12)), (-60, (0, 0.18))):
            with model.at((0, 0, 0.06), (0, 0, angle)):
                model.box(BLACK, (-0.01, 0.01), reach, (0, 0.006))
    return model


def record(label: Finish) -> Model:
    model = Model()
    with model.at((0, 0, 0), UPRIGHT):
        model.cylinder(BLACK, 0.16, (0, 0.01), 20)
        model.cylinder(label, 0.06, (0.01, 0.013), 12)
    return model


def soda_cap() -> Model:
    model = Model()
    with model.at((0, 0, 0), UPRIGHT):
        model.lathe(WHITE, [(0.32, 0), (0.31, 0.02)], 24)
        model.lathe(RED, [(0.29, 0.02), (0.26, 0.05)], 24)
        with model.at((0, 0, 0.053), (0, 0, 10)):
            model.text(WHITE, "Ice cold\nSODA", 0.115, bold=0.02)
    return model
