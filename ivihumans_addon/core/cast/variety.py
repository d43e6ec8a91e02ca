"""Drawing a look: the author's choices, and a seeded draw of all the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

from ..arrays import Array
from ..motion.skeleton import REFERENCE_HEIGHT, Proportions
from . import palettes
from .dress_code import dress_code
from .look import (
    FEATURES,
    Beard,
    Body,
    Bottom,
    Carries,
    Detail,
    Finish,
    Glasses,
    Hair,
    Kind,
    Look,
    Occasion,
    Season,
    Shoes,
    Top,
    maturity,
)
from .palettes import Colour, Paint
from .population import Heritage, adult_ages, ages, heritage

_T = TypeVar("_T")


def _shares(ids: Sequence[int], chosen: Mapping[str, Any], trait: str) -> Array:
    key = f"%d {chosen.get('seed', 0)} {trait}".encode()
    digests = b"".join([blake2b(key % id_, digest_size=4).digest() for id_ in ids])
    return (np.frombuffer(digests, ">u4") + 0.5) / 2**32


def _women(chosen: Mapping[str, Any]) -> float:
    """Their share."""
    if "body" in chosen:
        return chosen["body"] == Body.FEMININE
    if chosen.get("beard", Beard.NONE) != Beard.NONE:
        return 0
    if chosen.get("top") == Top.DRESS or chosen.get("bottom") == Bottom.SKIRT:
        return 1
    return chosen.get("women", 0.5)


@dataclass(frozen=True)
class _Dice:
    """Each trait has a throw of its own, so that choosing one does not reshuffle the rest."""

    agent_id: int
    chosen: Mapping[str, Any]

    def share(self, trait: str) -> float:
        return float(_shares([self.agent_id], self.chosen, trait)[0])

    def normal(self, trait: str, mean: float, deviation: float) -> float:
        drawn = NormalDist(mean, deviation).inv_cdf(0.02 + 0.96 * self.share(trait))
        return self.chosen.get(trait, drawn)

    def pick(self, trait: str, options: Sequence[_T]) -> _T:
        return self.chosen.get(trait, options[int(self.share(trait) * len(options))])

    def weighted(self, trait: str, odds: Mapping[_T, int]) -> _T:
        return self.pick(trait, [option for option, times in odds.items() for _ in range(times)])


# Age in years, and the share of the adult height reached by then.
_GROWTH = ((3, 6, 10, 14, 18, 55, 90), (0.56, 0.68, 0.81, 0.95, 1.0, 1.0, 0.965))
_SHORTEST_ADULT = 1.42  # metres: anyone shorter, whose age is not set, is drawn as a child


def natural_height(agent_id: int, chosen: Mapping[str, Any] | None = None) -> float:
    """Metres, in shoes: a height that suits the rest of this person's look."""
    return float(natural_heights([agent_id], chosen)[0])


def natural_ages(ids: Sequence[int], chosen: Mapping[str, Any]) -> Array:
    return ages(_shares(ids, chosen, "age"), chosen)


def natural_heights(ids: Sequence[int], chosen: Mapping[str, Any] | None = None) -> Array:
    """`natural_height` for a whole crowd at once, by the throws that `_Dice` makes."""
    chosen = chosen or {}
    feminine = _shares(ids, chosen, "body") < _women(chosen)
    throws = 0.02 + 0.96 * _shares(ids, chosen, "stature")
    spread = np.array(list(map(NormalDist(0, 0.06).inv_cdf, throws.tolist())))
    age = natural_ages(ids, chosen)
    return np.round((np.where(feminine, 1.66, 1.79) + spread) * np.interp(age, *_GROWTH), 3)


def draw_look(
    agent_id: int, height: float | None = None, chosen: Mapping[str, Any] | None = None
) -> Look:
    """`chosen` holds the traits that the author has set, and perhaps a "seed"."""
    dice = _Dice(agent_id, chosen or {})
    height = height or natural_height(agent_id, chosen)
    realistic = dice.chosen.get("kind") == Kind.REALISTIC
    feminine, age = dice.share("body") < _women(dice.chosen), _age(dice, height)
    body, grown = Body.FEMININE if feminine else Body.MASCULINE, maturity(age)
    build = dice.normal("build", float(np.interp(age, (20, 60), (-0.15, 0.2))), 0.35)
    if realistic and "build" not in dice.chosen:  # weights have a long tail upwards
        build += 0.7 * grown * max(build, 0) ** 2
    muscle, roots = dice.normal("muscle", 0, 0.3), heritage(dice.share, dice.chosen)
    authored = frozenset(dice.chosen.keys() - {"seed"} if realistic else ())
    if realistic or dice.chosen.keys() & {"occasion", "season"}:
        dice = _Dice(agent_id, dress_code(dice.share, dice.chosen, feminine, age, roots.skin))
    top = _top(dice, feminine, age)
    bottom = Bottom.SKIRT if top == Top.DRESS else _bottom(dice, feminine, top)
    smart = top in (Top.SUIT, Top.SHIRT, Top.COAT, Top.DRESS)
    shoes = dice.weighted(
        "shoes",
        {
            Shoes.TRAINERS: int(top != Top.SUIT or bottom == Bottom.SHORTS) if smart else 6,
            Shoes.SMART: 0 if bottom == Bottom.SHORTS else 4 if smart else 1,
            Shoes.BOOTS: 0 if bottom == Bottom.SHORTS else 1,
        },
    )
    whiskers = int(not feminine and age >= 20 and not (realistic and roots.ancestry[1] > 0.8))
    manly, aged = grown * (not feminine), float(np.interp(age, (35, 85), (0, 1)))
    usual = (1.3 * manly - 0.6, manly + grown - 1.3, 0.7 * build + 0.9 * (1 - grown))
    usual += (
        manly + grown - 1.5 + age / 150,
        manly - 0.5,
        0.4 * manly - 0.2,
        0.5 - manly - 0.6 * aged,
    )
    return Look(
        height=height,
        age=age,
        body=body,
        build=build,
        proportions=_proportions(dice, feminine, age, height, build),
        features=(
            *(dice.normal(name, mean, 0.45) for name, mean in zip(FEATURES, usual, strict=False)),
            aged,
        ),
        hair=_hair(dice, feminine, age, roots if realistic else None),
        parting=dice.pick("parting", (1, -1)),
        beard=dice.weighted(
            "beard", {Beard.NONE: 9, Beard.MOUSTACHE: whiskers, Beard.FULL: 3 * whiskers}
        ),
        glasses=dice.weighted(
            "glasses", {Glasses.NONE: 10 if age < 50 else 3, Glasses.ROUND: 1, Glasses.SQUARE: 1}
        ),
        top=top,
        bottom=bottom,
        shoes=shoes,
        carries=dice.weighted(
            "carries",
            {
                Carries.NONE: 12,
                Carries.BACKPACK: 0 if smart else 2,
                Carries.SHOULDER_BAG: 3 if feminine else 1,
            },
        ),
        colours=_colours(dice, feminine, age, roots, top, bottom, shoes),
        finish=dice.chosen.get("finish", Finish.COLOUR),
        detail=dice.chosen.get("detail", Detail.FULL),
        kind=dice.chosen.get("kind", Kind.GENERATED),
        occasion=dice.chosen.get("occasion", Occasion.OFFICE if smart else Occasion.CASUAL),
        season=dice.chosen.get("season", Season.MILD),
        ancestry=roots.ancestry,
        tone=roots.tone,
        muscle=muscle,
        seed=int(dice.share("seed") * 2**32),
        chosen=authored,
        packs=dice.chosen.get("packs", ()),
    )


def _age(dice: _Dice, height: float) -> float:
    """A height that was set overrules an age that was only drawn."""
    if "age" in dice.chosen:
        return dice.chosen["age"]
    age = float(ages(np.array([dice.share("age")]), dice.chosen)[0])
    if age < 18 and abs(height / natural_height(dice.agent_id, dice.chosen) - 1) < 0.05:
        return age
    if height < _SHORTEST_ADULT:
        return float(np.interp(height / 1.72, _GROWTH[1][:5], _GROWTH[0][:5]))
    return age if age >= 18 else adult_ages(dice.share("grown up"))


def _proportions(
    dice: _Dice, feminine: bool, age: float, height: float, build: float
) -> Proportions:
    """The author's factors, or drawn ones, on what is usual for this body, age and build."""
    grown = maturity(age)
    youth = float(np.interp(age, (3, 16), (1, 0)))
    shoulders = 1 + grown * (-0.07 if feminine else 0.03) + 0.06 * build + 0.04 * youth
    if dice.chosen.get("kind") != Kind.REALISTIC:  # it has no other way to show muscle
        shoulders += 0.07 * grown * dice.chosen.get("muscle", 0)
    # Heads differ far less than heights do.
    head = float(np.clip((REFERENCE_HEIGHT / height) ** 0.55, 0.9, 1.5)) * (
        1.04 if feminine else 1.08
    )
    return Proportions(
        legs=dice.normal("leg_length", 1, 0.012) * (1 - 0.15 * youth),
        arms=dice.normal("arm_length", 1, 0.012) * (1 - 0.08 * youth),
        shoulders=dice.normal("shoulder_width", 1, 0.02) * shoulders,
        hips=dice.normal("hip_width", 1, 0.02) * (1 + 0.04 * grown * feminine + 0.08 * build),
        head=dice.normal("head_size", 1, 0.012) * head,
    )


def _hair(dice: _Dice, feminine: bool, age: float, roots: Heritage | None) -> Hair:
    if feminine:
        young = 3 * (age < 58)
        odds = {Hair.BOB: 3, Hair.LONG: young, Hair.PONYTAIL: young, Hair.BUN: 2, Hair.CURLY: 1}
    else:
        odds = {Hair.SHORT: 5, Hair.QUIFF: 4, Hair.CROPPED: 2, Hair.CURLY: 2}
        odds |= {Hair.BALD: int(age > 35), Hair.RECEDING: 4 * (age > 52)}
    if roots and roots.ancestry[0] > 0.5:
        odds |= {Hair.CURLY: 6} if feminine else {Hair.CROPPED: 12, Hair.SHORT: 1, Hair.QUIFF: 0}
    elif roots and roots.ancestry[1] > 0.8:
        odds[Hair.CURLY] = 0
    return dice.weighted("hair", odds)


def _top(dice: _Dice, feminine: bool, age: float) -> Top:
    adult = int(age >= 18)
    odds = {Top.T_SHIRT: 3, Top.SHIRT: 3 * adult, Top.SWEATER: 3, Top.HOODIE: 2 * (age < 40)}
    odds |= {Top.JACKET: 3, Top.SUIT: adult * (2 - feminine), Top.COAT: 2 * adult}
    odds[Top.DRESS] = 3 * (feminine and dice.chosen.get("bottom", Bottom.SKIRT) == Bottom.SKIRT)
    return dice.weighted("top", odds)


def _bottom(dice: _Dice, feminine: bool, top: Top) -> Bottom:
    odds = {
        Bottom.TROUSERS: 3,
        Bottom.JEANS: 4 * (top != Top.SUIT),
        Bottom.SHORTS: 3 * (top == Top.T_SHIRT),
        Bottom.SKIRT: 3 * (feminine and top not in (Top.HOODIE, Top.COAT)),
    }
    return dice.weighted("bottom", odds)


def _colours(
    dice: _Dice, feminine: bool, age: float, roots: Heritage, top: Top, bottom: Bottom, shoes: Shoes
) -> tuple[Colour, ...]:
    skin, fair = roots.skin, roots.fair
    hairs = palettes.ANY_HAIR if fair else palettes.DARK_HAIR
    grey = age > 48 + 18 * dice.share("greying")
    hair = dice.pick("hair_colour", palettes.GREY_HAIR if grey else hairs)
    tops = {
        Top.SHIRT: palettes.SHIRTS,
        Top.SUIT: palettes.SUITS,
        Top.JACKET: palettes.OUTERWEAR,
        Top.COAT: palettes.OUTERWEAR,
    }
    upper = dice.pick("top_colour", tops.get(top, palettes.CASUAL))
    lowers = palettes.DENIM if bottom == Bottom.JEANS else palettes.CLOTH
    # Separates that nearly match look like overalls, and those near the skin like nothing at all.
    distinct = [
        colour
        for colour in lowers
        if min(np.abs(np.sqrt([upper, skin]) - np.sqrt(colour)).sum(1)) > 0.25
    ]
    matching = top in (Top.SUIT, Top.DRESS)
    trainers = shoes == Shoes.TRAINERS
    lips = palettes.tinted(skin, (0.84, 0.6, 0.62))
    colours = {
        Paint.SKIN: skin,
        Paint.LIPS: palettes.mixed(lips, palettes.ROUGE, 0.3 * (feminine and age >= 16)),
        Paint.MOUTH: palettes.MOUTH,
        Paint.TONGUE: palettes.TONGUE,
        Paint.SCREEN: palettes.SCREEN,
        Paint.WHITE: palettes.WHITE,
        Paint.IRIS: dice.pick("eye_colour", palettes.ANY_EYES if fair else palettes.DARK_EYES),
        Paint.DARK: palettes.DARK,
        Paint.HAIR: hair,
        Paint.BROWS: palettes.tinted(hair, (0.55, 0.52, 0.5)),
        Paint.TOP: upper,
        Paint.TRIM: palettes.tinted(upper, (0.76, 0.76, 0.76)),
        Paint.INNER: dice.pick("inner", palettes.SHIRTS if top == Top.SUIT else palettes.INNERS),
        Paint.ACCENT: dice.pick("accent_colour", palettes.ACCENTS),
        Paint.BOTTOM: dice.pick("bottom_colour", [upper] if matching else distinct or lowers),
        Paint.SHOES: dice.pick("shoe_colour", palettes.TRAINERS if trainers else palettes.LEATHERS),
        Paint.SOLES: palettes.WHITE if trainers else palettes.RUBBER,
        Paint.LEATHER: dice.pick("leather", palettes.LEATHERS),
    }
    return tuple(colours[paint] for paint in Paint)
