"""Choose how a look's top, bottom and shoes are cut, and from which garments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from ...dress_code import weighted
from ...look import Body, Bottom, Hair, Look, Occasion, Season, Shoes, Top
from ...shading import Stuff
from .catalogue import Stock

_T = TypeVar("_T")


@dataclass(frozen=True)
class TopStyle:
    """Metres, on a body of the reference height."""

    stock: Stock | None  # None for one from a further pack
    stuff: Stuff
    ease: float = 0.008  # between it and what it hangs from
    slope: float = 0.2  # by which it comes in again below the chest
    bulk: float = 0.0  # added all over
    sleeve: float = 0.97  # 0 at the shoulder, 1 at the wrist
    hem: float = 0.0  # where it is cut, above the hip joints, unless it is shorter
    scoop: float = 0.0  # how far the neckline is cut down
    vee: bool = False
    ribbed: bool = False
    tucked: bool = False
    tails: float = 0.0  # how far a coat reaches below the hip joints
    # "buttons"; at the neck "hood", "roll", "scarf", "collar" or "polo"; and what shows under a
    # jacket or a cardigan: "tie", "shirt" or "tee"
    extras: tuple[str, ...] = ()


@dataclass(frozen=True)
class BottomStyle:
    stock: Stock | None  # None for a skirt
    stuff: Stuff
    length: float = 2.0  # 0 at the hip, 1 at the knee, 2 at the ankle
    contrast: float = 0.0  # how much of the colour map shows
    flare: float = 0.0  # metres added at a skirt's hem; a pencil skirt has none
    pleats: bool = False
    tights: bool = False

    @property
    def slim(self) -> bool:
        return self.stock in (Stock.SLIM_JEANS, Stock.LEGGINGS)


class Hat(Enum):
    NONE = auto()
    FELT = auto()
    BEANIE = auto()
    CAP = auto()
    HARD_HAT = auto()


@dataclass(frozen=True)
class ShoeStyle:
    stock: Stock | None  # None for pumps
    shaft: float = 0.0  # of a boot: 1 at the knee


def pick(look: Look, trait: str, odds: Mapping[_T, float]) -> _T:
    return weighted(look.throw(trait), odds)


def between(look: Look, trait: str, least: float, most: float) -> float:
    return least + (most - least) * look.throw(trait)


def is_woman(look: Look) -> bool:
    return look.body == Body.FEMININE and look.age >= 14


def _sleeve(look: Look, short: float) -> float:
    short *= {Season.SUMMER: 2, Season.MILD: 0.6, Season.WINTER: 0}[look.season]
    return pick(look, "sleeve", {0.33: short, 0.72: 0.6 * (short > 0), 0.97: 1})


def _tee(look: Look) -> TopStyle:
    woman, sleeve = is_woman(look), _sleeve(look, 7)
    loose = between(look, "loose", 0, 1) * (0.4 if look.occasion == Occasion.SPORT else 1)
    short = (
        Stock.WOMANS_TEE if woman else pick(look, "tee", {Stock.MANS_TEE: 3, Stock.PLAIN_TEE: 1})
    )
    scoop = pick(look, "scoop", {0.0: 2, 0.035: 2 * woman, 0.06: 0.4 + woman})
    polo = not woman and look.occasion != Occasion.SPORT and look.throw("polo") < look.age / 130
    return TopStyle(
        short if sleeve < 0.5 else Stock.LONG_TEE,
        Stuff.JERSEY,
        ease=0.005 + 0.006 * loose,
        slope=0.2 - 0.14 * loose if woman else 0.12 - 0.1 * loose,
        sleeve=0.97 if sleeve < 0.5 else sleeve,
        hem=between(look, "hem", -0.03, 0.02),
        scoop=0.012 if polo else scoop * (look.age > 15),
        vee=not woman or look.throw("vee") < 0.4,
        tucked=woman and look.bottom == Bottom.SKIRT and look.throw("tucked") < 0.6,
        extras=("polo", "buttons") * polo,
    )


def _shirt(look: Look) -> TopStyle:
    woman, smart = is_woman(look), look.occasion == Occasion.OFFICE
    tucked = look.throw("tucked") < (0.85 if smart else 0.3) and look.bottom != Bottom.SHORTS
    mans = Stock.WORK_SHIRT if tucked and look.throw("shirt") < 0.75 else Stock.MANS_SHIRT
    return TopStyle(
        Stock.BLOUSE if woman else mans,
        Stuff.CLOTH,
        slope=0.14 if woman else 0.08,
        sleeve=_sleeve(look, 0.2 if smart else 0.8),
        hem=-0.1,
        tucked=tucked,
        extras=("buttons",),
    )


def _sweater(look: Look) -> TopStyle:
    woman, adult, cold = is_woman(look), look.age >= 18, look.season == Season.WINTER
    collar = adult * (3 if look.occasion == Occasion.OFFICE else 0.5)
    odds = {"": 2, "collar": collar, "roll": 0.5 + 2 * cold, "low": 1.5 * woman}
    neck = pick(look, "neck", odds)
    if look.throw("cardigan") < adult * (0.2 + 0.25 * woman + 0.2 * (look.age > 60)):
        extras = ("tee" if woman else "shirt", "buttons")
        return TopStyle(
            Stock.LONG_TEE,
            Stuff.KNIT,
            0.013,
            0.08,
            0.003,
            hem=-0.035,
            scoop=0.17,
            vee=True,
            ribbed=True,
            extras=extras,
        )
    return TopStyle(
        Stock.LONG_TEE,
        Stuff.KNIT,
        ease=0.012,
        slope=0.1 if woman else 0.06,
        bulk=0.002,
        hem=between(look, "hem", -0.025, 0.02),
        scoop=0.055 * (neck == "low"),
        vee=look.throw("vee") < 0.6,
        ribbed=True,
        extras=(neck,),
    )


def _jacket(look: Look) -> TopStyle:
    woman, cold = is_woman(look), look.season == Season.WINTER
    scarf = ("scarf",) if cold and look.throw("scarf") < 0.5 else ()
    smart = look.top != Top.JACKET or look.occasion == Occasion.OFFICE
    tailored = look.throw("tailored") < (1 if smart else 0.3 * (look.age >= 20))
    if not tailored or (look.top == Top.COAT and look.throw("parka") < 0.3):
        tails = between(look, "tails", 0.16, 0.24) * (look.top == Top.COAT)
        return TopStyle(
            Stock.FIELD_JACKET, Stuff.CLOTH, 0.012, 0.1, hem=-0.2, tails=tails, extras=scarf
        )
    tie = not woman and look.throw("tie") < {Top.SUIT: 0.8, Top.COAT: 0.5}.get(look.top, 0.2)
    collared = look.throw("collared") < (0.4 if woman else 0.6 + 0.4 * (look.top == Top.SUIT))
    blazer = TopStyle(
        Stock.BLAZER,
        Stuff.WOOL,
        ease=0.008,
        slope=0.15 if woman else 0.1,
        hem=-0.045 if woman else -0.2,
        extras=("tie" if tie else "shirt" if collared else "tee",),
    )
    if look.top != Top.COAT:
        return blazer
    tails = between(look, "tails", 0.22, 0.36)
    return replace(blazer, ease=0.016, bulk=0.003, tails=tails, extras=blazer.extras + scarf)


def top_style(look: Look) -> TopStyle:
    match look.top:
        case Top.T_SHIRT:
            return _tee(look)
        case Top.SHIRT:
            return _shirt(look)
        case Top.SWEATER:
            return _sweater(look)
        case Top.HOODIE:
            return TopStyle(
                Stock.LONG_TEE, Stuff.JERSEY, 0.018, 0.04, 0.005, ribbed=True, extras=("hood",)
            )
        case Top.DRESS:
            bodice = _shirt(look) if look.throw("shirt dress") < 0.25 else _tee(look)
            return replace(bodice, stuff=Stuff.CLOTH, ease=0.005, slope=0.16, tucked=True)
        case _:
            return _jacket(look)


def wears_overalls(look: Look) -> bool:
    fits = look.top == Top.T_SHIRT and look.bottom == Bottom.TROUSERS
    return fits and look.occasion == Occasion.WORK and look.throw("overalls") < 0.7


def bottom_style(look: Look) -> BottomStyle:
    woman, sport = is_woman(look), look.occasion == Occasion.SPORT
    slim = woman and look.throw("slim") < (0.65 if look.age < 55 else 0.25)
    jeans = Stock.SLIM_JEANS if slim else Stock.JEANS
    if look.top == Top.DRESS or look.bottom == Bottom.SKIRT:
        smart = look.top == Top.SUIT or look.occasion == Occasion.OFFICE
        pencil = look.top == Top.SUIT or (woman and look.throw("pencil") < 0.25 + 0.4 * smart)
        long = not pencil and woman and look.throw("midi") < 0.3 + 0.4 * (look.age > 50)
        return BottomStyle(
            None,
            Stuff.WOOL if pencil and look.top != Top.DRESS else Stuff.CLOTH,
            between(look, "length", *((1.25, 1.5) if long else (0.84, 0.98))),
            flare=0 if pencil else between(look, "flare", 0.035, 0.07),
            pleats=not pencil and look.throw("pleats") < 0.35,
            tights=look.throw("tights") < {Season.WINTER: 1, Season.MILD: 0.45}.get(look.season, 0),
        )
    if look.bottom == Bottom.SHORTS:
        length = between(look, "length", *((0.5, 0.75) if woman else (0.72, 0.9)))
        if sport:
            return BottomStyle(
                Stock.LEGGINGS if woman else Stock.SLACKS, Stuff.NYLON, length - 0.08
            )
        if look.throw("denim") < 0.4:
            return BottomStyle(jeans, Stuff.DENIM, length, 0.7)
        return BottomStyle(Stock.JEANS, Stuff.CLOTH, length, 0.25)
    length = 1.8 if slim and look.season != Season.WINTER and look.throw("crop") < 0.4 else 2
    if look.bottom == Bottom.JEANS:
        worn = not woman and look.throw("worn") < 0.25
        faded = between(look, "faded", 0.45, 0.9)
        return BottomStyle(Stock.WORN_JEANS if worn else jeans, Stuff.DENIM, length, faded)
    if sport:
        return BottomStyle(Stock.LEGGINGS if slim else Stock.JEANS, Stuff.JERSEY, length)
    if look.top == Top.SUIT or look.throw("slacks") < 0.2 + 0.5 * (
        look.occasion == Occasion.OFFICE
    ):
        return BottomStyle(jeans if slim else Stock.SLACKS, Stuff.WOOL, length)
    return BottomStyle(jeans, Stuff.CLOTH, length, 0.22)


def shoe_style(look: Look) -> ShoeStyle:
    woman = look.body == Body.FEMININE
    skirt = look.top == Top.DRESS or look.bottom == Bottom.SKIRT
    if look.shoes == Shoes.TRAINERS:
        odds = {Stock.TENNIS_SHOES: 2, Stock.RUNNING_SHOES: 2, Stock.WALKING_SHOES: 1}
        return ShoeStyle(pick(look, "trainers", odds))
    if look.shoes == Shoes.BOOTS:
        tall = woman and look.occasion != Occasion.WORK and look.throw("tall boots") < 0.5
        stock = Stock.WALKING_SHOES if look.occasion == Occasion.WORK else Stock.DERBIES
        return ShoeStyle(stock, 0.68 if tall else 0.24)
    if woman and (skirt or look.throw("pumps") < 0.6):
        return ShoeStyle(None)
    return ShoeStyle(pick(look, "smart", {Stock.BROGUES: 2, Stock.OXFORDS: 2, Stock.DERBIES: 1}))


def hat_of(look: Look) -> Hat:
    """None over hair that the author chose, or that a hat would not go on."""
    if look.chosen & {"hair", "hair_colour"} or look.hair in (Hair.CURLY, Hair.BUN):
        return Hat.NONE
    cold, dressy = look.season == Season.WINTER, look.top in (Top.SUIT, Top.DRESS, Top.SHIRT)
    informal = look.occasion != Occasion.OFFICE and not dressy
    elderly = look.age > 60 and look.body == Body.MASCULINE
    odds = {
        Hat.NONE: 10,
        Hat.FELT: 2 * (elderly and look.top in (Top.COAT, Top.JACKET)),
        Hat.BEANIE: 4 * (cold and informal),
        Hat.CAP: (informal and look.top != Top.COAT) * {Season.SUMMER: 1.2}.get(look.season, 0.4),
        Hat.HARD_HAT: 9 * (look.occasion == Occasion.WORK and look.age >= 18),
    }
    return pick(look, "hat", odds)
