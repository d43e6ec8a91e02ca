"""Motion matching from ACCAD's captures: feet on baked rigs, and its cost."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import footfalls
import numpy as np
import paces
from ivihumans import api
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE
from ivihumans.ivihumans_addon.core.motion.matching.folders import analyse_file, capture_files
from ivihumans.ivihumans_addon.core.motion.matching.library import Library
from ivihumans.ivihumans_addon.core.motion.matching.source import Matching
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure, under
from .measuring import best_time

ACCAD = DATA / "motion" / "accad"


def run() -> Iterator[Figure]:
    if not ACCAD.is_dir():
        return
    for who, file in (("Built-in human", None), ("MakeHuman", "makehuman_mixamo.fbx")):
        fresh_scene()
        api.set_motion_library("FOLDER", ACCAD)
        rig = footfalls.import_character(DATA / "characters" / file) if file else None
        results = footfalls.walk_the_course(list(paces.PACES), rig)[1].values()
        slides = 100 * np.concatenate([feet.slides for feet in results])
        yield under(f"{who}, matched: mean slide, {len(slides)} steps", slides.mean(), "cm", 1)
        yield under(f"{who}, matched: worst slide", slides.max(), "cm", 1)
        yield Figure(f"{who}, matched: steps that slide 1 cm", int((slides >= 1).sum()), "")
    yield _cost()


def _cost() -> Figure:
    files = capture_files([ACCAD])
    library = Library([], [replace(analyse_file(path)[0], name=name) for path, name in files])
    tracks = paces.together(*(paces.jostled(np.random.default_rng(n), 15) for n in range(10)))
    plain = {n: Performer(n, REFERENCE) for n in range(10)}
    matched = {n: replace(each, sources=(Matching(library, n),)) for n, each in plain.items()}
    times = [best_time(partial(animate, tracks, cast, 15 * 48, 48)) for cast in (matched, plain)]
    return Figure("Posing by motion matching, against the generated gait", times[0] / times[1], "x")
