"""Draw what someone wears, and in which colours, by occasion, season, age and body."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from ..srgb import from_hex
from .look import Bottom, Carries, Occasion, Season, Shoes, Top
from .palettes import Colour

_T = TypeVar("_T")

# sRGB. Mostly neutrals, with colours that are greyed enough to sit in a picture of a building.
_PALE = "e4e1da dcd5c6 c9c9c7 "
_DEEP = "252c3d 2f3033 1f1f21 55575b "
_MUTED = "5f6b52 7d8f7c 4c6480 8ba2b8 38565a 6e3238 9a5a42 b08d4a a98d70 b9958f 3c4f40 6c6078 "
_LIVELY = "a8433a c9a03c 3f76a3 4e8a7c c9795a c98f9b "
_SHIRTS = "e6e4df e6e4df e6e4df b4c6db 9db4d0 d9c6c4 c8cfc4 d8d2c2 c2c0d0 "
_SUITS = "232a3b 2b364c 2d2f33 1e1e21 4a4d53 74767a 3a4860 4a4039 "
_OUTER = "a1815a 4f5540 283145 34363a 1f1f21 b3a58c 5c4636 6d6f72 37483f 5a2f31 45586e "
_CHINOS = "a8977a 8a775c 283145 333438 1f1f21 55573f 6f7175 54453a c4bba8 "
_DENIM = "34465f 283449 1f2738 4d6480 7088a0 26272b 4a4d53 "
_WORKWEAR = "283552 3a4f70 4a4d53 6b5a3e 3c4a3a 2b2c2f "
_LEATHERS = "1b1a1a 1b1a1a 33241d 4a2f20 6e452a 3d2022 "
_TRAINERS = "d9d7d1 d9d7d1 c4c0b6 2a2b2e 2e374a 7d7f83 8a7f6c "
_ACCENTS = "5e2730 26324c 33504a 8a6a35 474a50 4a6080 7a4534 "

_TOPS: dict[Occasion, dict[Top, tuple[float, float, float]]] = {  # odds, by `Season`
    Occasion.OFFICE: {
        Top.SHIRT: (7, 4, 1),
        Top.SUIT: (2, 4, 3),
        Top.JACKET: (1, 2, 1),
        Top.SWEATER: (0, 1.5, 3),
        Top.COAT: (0, 0.6, 5),
        Top.DRESS: (4, 2, 0),
    },
    Occasion.CASUAL: {
        Top.T_SHIRT: (8, 2.5, 0),
        Top.SHIRT: (3, 3, 0),
        Top.SWEATER: (0, 2.2, 2),
        Top.HOODIE: (0.2, 2, 1),
        Top.JACKET: (0, 3, 4),
        Top.COAT: (0, 0.7, 6),
        Top.DRESS: (5, 2, 0),
    },
    Occasion.WORK: {
        Top.T_SHIRT: (7, 4, 0),
        Top.SHIRT: (2, 2, 1),
        Top.HOODIE: (0, 1, 2),
        Top.JACKET: (0, 2, 5),
    },
    Occasion.SPORT: {Top.T_SHIRT: (1, 3, 1), Top.HOODIE: (0, 2, 4)},
}


def weighted(share: float, odds: Mapping[_T, float]) -> _T:
    """The option at this share, from 0 to 1, of the way through the odds."""
    left = share * sum(odds.values())
    return next(option for option, times in odds.items() if (left := left - times) <= 0)


class _Draw:
    def __init__(self, share: Callable[[str], float], chosen: Mapping[str, Any]) -> None:
        self.share, self.traits = share, dict(chosen)

    def pick(self, trait: str, odds: Mapping[_T, float]) -> _T:
        return self.traits.setdefault(trait, weighted(self.share(trait), odds))

    def colour(self, trait: str, codes: str, *unlike: Colour) -> Colour:
        """One of the codes, dyed a little off, as no two makers' are the same."""
        every = [from_hex(code) for code in codes.split()]
        apart = [c for c in every if all(np.abs(c**0.5 - np.sqrt(u)).sum() > 0.2 for u in unlike)]
        options = apart or every
        colour = options[int(self.share(trait) * len(options))]
        shade, *tint = (self.share(f"{trait} {part}") - 0.5 for part in "vrgb")
        red, green, blue = (colour * (1 + 0.3 * shade) * (1 + 0.06 * np.array(tint))).tolist()
        return self.traits.setdefault(trait, (round(red, 4), round(green, 4), round(blue, 4)))


def _occasion(draw: _Draw, age: float) -> Occasion:
    """Unless it is set, the mix of a city street, as far as it suits what is set."""
    top, working = draw.traits.get("top"), 20 <= age < 67
    if top == Top.SUIT:
        return draw.pick("occasion", {Occasion.OFFICE: 1})
    smart = top in (None, *_TOPS[Occasion.OFFICE]) and draw.traits.get("bottom") != Bottom.SHORTS
    sporty = not {"top", "bottom", "shoes"} & draw.traits.keys() and age < 60
    odds = {Occasion.CASUAL: 6, Occasion.OFFICE: 4 * working * smart, Occasion.SPORT: 0.3 * sporty}
    return draw.pick("occasion", odds)


def _garments(draw: _Draw, feminine: bool, age: float) -> None:
    occasion, season = _occasion(draw, age), draw.pick("season", {Season.MILD: 1})
    office, casual = occasion == Occasion.OFFICE, occasion == Occasion.CASUAL
    sport, work, adult = occasion == Occasion.SPORT, occasion == Occasion.WORK, age >= 18
    suited = {
        Top.DRESS: feminine and draw.traits.get("bottom", Bottom.SKIRT) == Bottom.SKIRT,
        Top.SUIT: adult * (0.6 if feminine else 1),
        Top.SHIRT: 1 if adult else 0.3,
        Top.HOODIE: float(np.interp(age, (18, 55), (1.5, 0.05))),
    }
    odds = {top: odds[season - 1] * suited.get(top, 1) for top, odds in _TOPS[occasion].items()}
    top = draw.pick("top", odds)
    warmth = {Season.SUMMER: 1, Season.MILD: 0.1 + 0.4 * sport, Season.WINTER: 0}[season]
    shorts = warmth * (top in (Top.T_SHIRT, Top.SHIRT)) * (1 if age < 55 else 0.3)
    bottoms = {
        Bottom.TROUSERS: 6 if office or work or age > 60 else 3,
        Bottom.JEANS: (top != Top.SUIT) * (not sport) * (1 if office else 5),
        Bottom.SHORTS: shorts * (9 * sport + 6 * casual),
        Bottom.SKIRT: feminine * (top != Top.HOODIE) * (4 * office + (2 + 2 * warmth) * casual),
    }
    bottom = draw.pick("bottom", {Bottom.SKIRT: 1} if top == Top.DRESS else bottoms)
    dressy = top in (Top.COAT, Top.DRESS, Top.SHIRT) or bottom == Bottom.SKIRT or age > 60
    boots = {Season.SUMMER: 0, Season.MILD: 1, Season.WINTER: 5}[season] * (top != Top.SUIT)
    shoes = {
        Shoes.TRAINERS: 0 if office or work else 1.5 if dressy and adult else 6,
        Shoes.SMART: 6 * office + casual * (4 if dressy else 0.7) * (bottom != Bottom.SHORTS),
        Shoes.BOOTS: work + boots * (not sport) * (bottom != Bottom.SHORTS) * (1 + feminine) / 2,
    }
    draw.pick("shoes", shoes)
    bags = {
        Carries.NONE: 10,
        Carries.BACKPACK: (top not in (Top.SUIT, Top.DRESS))
        * (4 if age < 25 else 1.5 * (age < 60)),
        Carries.SHOULDER_BAG: (age > 14) * (office or casual) * (5 if feminine else 1),
    }
    draw.pick("carries", bags)


def _colours(draw: _Draw, feminine: bool, age: float, skin: Colour) -> None:
    occasion, season, top, bottom = map(draw.traits.get, ("occasion", "season", "top", "bottom"))
    office, summer = occasion == Occasion.OFFICE, season == Season.SUMMER
    lively = _LIVELY * (2 if age < 14 or occasion == Occasion.SPORT else summer and not office)
    everyday = _PALE * (1 + summer) + _DEEP * (1 + office) + _MUTED + lively
    uppers = {
        Top.SHIRT: _SHIRTS * (3 if office else 1) + _MUTED * (feminine or not office),
        Top.SUIT: _SUITS,
        Top.JACKET: _OUTER + lively,
        Top.COAT: _OUTER + lively,
    }
    # Cloth near the colour of the skin looks like none, and separates that nearly match, a mistake.
    upper = draw.colour("top_colour", uppers.get(top or Top.T_SHIRT, everyday), skin)
    if top in (Top.SUIT, Top.DRESS) and bottom != Bottom.JEANS:
        draw.traits.setdefault("bottom_colour", upper)
    lowers = {Occasion.OFFICE: _SUITS + _CHINOS, Occasion.WORK: _WORKWEAR, Occasion.SPORT: _DEEP}
    lower = lowers.get(occasion or Occasion.CASUAL, _CHINOS)
    if bottom == Bottom.SKIRT and np.ptp(np.sqrt(upper)) < 0.08:  # one colour to an outfit
        lower += _MUTED
    draw.colour("bottom_colour", _DENIM if bottom == Bottom.JEANS else lower, upper, skin)
    draw.colour("inner", _SHIRTS if office else _PALE + _DEEP + _SHIRTS[:35], upper, skin)
    draw.colour("accent_colour", _ACCENTS, upper)
    leather = draw.colour("leather", _LEATHERS)
    if draw.traits["shoes"] != Shoes.TRAINERS:
        draw.traits.setdefault("shoe_colour", leather)
    draw.colour("shoe_colour", _TRAINERS + _LIVELY * (age < 14))


def dress_code(
    share: Callable[[str], float],
    chosen: Mapping[str, Any],
    feminine: bool,
    age: float,
    skin: Colour,
) -> dict[str, Any]:
    """`chosen`, with the clothes and their colours that it leaves open."""
    draw = _Draw(share, chosen)
    _garments(draw, feminine, age)
    _colours(draw, feminine, age, skin)
    return draw.traits
