"""Analysing captures, and following a path with them."""

from dataclasses import replace

import numpy as np
import pytest
from captures import RATE
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE
from ivihumans.ivihumans_addon.core.motion.matching import channels
from ivihumans.ivihumans_addon.core.motion.matching.features import VELOCITY
from ivihumans.ivihumans_addon.core.motion.matching.folders import (
    Cache,
    analyse_file,
    capture_files,
)
from ivihumans.ivihumans_addon.core.motion.matching.library import Library
from ivihumans.ivihumans_addon.core.motion.matching.search import favours
from ivihumans.ivihumans_addon.core.motion.matching.source import Matching
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import (
    LOWER_ARMS,
    LOWER_LEGS,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
)
from ivihumans.ivihumans_addon.core.motion.signals import spans
from ivihumans.ivihumans_addon.core.motion.skeleton import skeleton_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from libraries import ELBOW, analysed, captured, performance, write_captures
from outside_data import DATA
from paces import PACES, jostled, level, stepped, together, walk

# What the makers call each take, and so what should be found in it.
ACCAD = {
    "Male1_B3_Walk": "walks",
    "Male1_B1_StandToWalk": "starts",
    "Male1_B2_WalkToStand": "stops",
    "Male1_B11_WalkTurnLeft135": "turns",
    "Male1_B6_WalkBackwards": "steps back",
    "Male1_C03_Run": "runs",
    "Male1_A2_Sway": "idles",
    "Female1_B03_Walk1": "walks",
    "Female1_B22_SideStepLeft": "sidesteps",
    "Female1_A02_Sway": "idles",
    "Female1_B20_WalkWithBox": None,
    "Male1_B20_WalkWithBox": None,
    "Male1_A5_PickUpBox": None,
}


@pytest.fixture(scope="module")
def accad():
    if not (folder := DATA / "motion" / "accad").is_dir():
        pytest.skip("The captures are not here")
    return {n: replace(analyse_file(folder / f"{n}.bvh")[0], name=n) for n in ACCAD}


def followed(library, tracks, who=1, physique=REFERENCE, ground=level, femininity=0):
    sources = (Matching(library, who, femininity=femininity),) if library else ()
    cast, count = {0: Performer(who, physique, sources=sources)}, 2 * len(tracks.root) - 2
    return animate(tracks, cast, count, 48, lambda points: ground(points[..., 0]))[0]


def is_captured(motion):
    return np.abs(motion.poses.angles[LOWER_ARMS[0], :, 0] - ELBOW) < 0.05


@pytest.mark.parametrize("travels", [False, True])
@pytest.mark.parametrize("speed", [0.9, 1.4, 3.2])
def test_steps_and_their_speed_are_found_from_the_feet(speed, travels):
    steps = analysed(captured(speed, travels)).steps
    assert -steps["features"][:, VELOCITY][:, 3] == pytest.approx(speed, rel=0.08)
    for side in range(2):
        true = spans(performance(speed).aloft[side] > 0) / RATE
        own = steps[steps["side"] == side]
        found = np.column_stack([own["lift"], own["land"]]) / channels.RATE
        assert len(true) - 2 <= len(found) <= len(true)
        assert np.abs(found[:, None] - true).max(axis=2).min(axis=1).max() < 0.11


@pytest.mark.parametrize("repeats_its_first", [False, True])
def test_one_stride_is_found_to_loop(repeats_its_first):
    phase, whole = performance(1.3).phase, captured(1.3, travels=False)
    start, end = np.interp(phase[20] + np.array([0, 1]), phase, np.arange(len(phase)))
    stride = whole.at(np.linspace(start, end, 27)).closed().rows(slice(26 + repeats_its_first))
    found = analysed(stride, rate=26 * RATE / (end - start))
    assert found.loops and len(found.steps) > 6
    assert not analysed(whole.rows(slice(70))).loops


def test_what_is_of_no_use_has_a_reason(tmp_path):
    lying = captured(0.0)
    lying.angles[0, :, 0] = 1.5
    assert "lies" in analysed(lying).fault
    assert "too short" in analysed(captured(1.3).rows(slice(5))).fault
    (tmp_path / "a.bvh").write_text("HIERARCHY\nnonsense")
    for name in ("b.amc", "notes.txt", ".c.bvh"):
        (tmp_path / name).touch()
    faults = {name: analyse_file(path)[0].fault for path, name in capture_files([tmp_path])}
    assert faults.keys() == {"a.bvh", "b.amc"}
    assert "line 2" in faults["a.bvh"] and "Convert" in faults["b.amc"]


def test_an_analysis_is_kept_until_its_file_changes(tmp_path):
    path, cache = write_captures(tmp_path, walk=1.3) / "walk.bvh", Cache(tmp_path / "cache")
    assert cache.get(path) is None
    cache.put(path, made := analyse_file(path))
    assert all(np.array_equal(v, vars(cache.get(path)[0])[k]) for k, v in vars(made[0]).items())
    (entry,) = cache.folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:999])
    assert cache.get(path) is None
    cache.put(path, made)
    path.write_text(path.read_text() + "\n")
    assert cache.get(path) is None


@pytest.mark.slow
def test_kinds_are_found_as_the_makers_name_them(accad):
    library = Library([], list(accad.values()))
    assert library.left_out.keys() == {name for name, kind in ACCAD.items() if not kind}
    for name, kind in ACCAD.items():
        kinds = Library([], [accad[name]]).kinds()
        assert not kind or kind in kinds, name
        assert ("runs" in kinds) == (kind == "runs"), name
    for who in range(8):
        for femininity, name in ((1, "Female"), (-1, "Male")):
            assert library.captures[favours(library, who, femininity).argmin()].name.startswith(
                name
            )


@pytest.mark.slow
def test_a_walk_keeps_the_performers_knees_and_arms_on_another_body(accad):
    capture, child = accad["Male1_B3_Walk"], Physique(skeleton_of(1.3))
    tracks = stepped(walk(8, 1.19 * child.size**0.5), [1], [1.3])
    motion = followed(Library([capture]), tracks, physique=child)

    def mean_stride(signal, lands):
        shares = np.linspace(lands[:-1], lands[1:], 50)
        return np.degrees(np.interp(shares, np.arange(len(signal)), signal).mean(axis=1))

    theirs, ours = capture.steps["land"][capture.steps["side"] == 0], spans(motion.aloft[0] > 0)
    for joint in (LOWER_LEGS[0], UPPER_ARMS[0]):
        wanted = mean_stride(capture.channels[:, channels.ANGLES + joint, 0], theirs)
        gaps = mean_stride(motion.poses.angles[joint, :, 0], ours[1:-1, 1]) - wanted
        assert np.sqrt(np.mean(gaps**2)) < 9 < 0.4 * np.ptp(wanted)


@pytest.mark.slow
@pytest.mark.parametrize("now", [0.25, 1.0, 1.75, 2.5])
def test_a_match_sees_at_most_a_second_ahead(accad, now):
    library, cut = Library([], list(accad.values())), round((now + 1) * 24)
    ways = [jostled(np.random.default_rng(seed), 4) for seed in range(4)]
    ways += [walk(4, **PACES[name]) for name in ("walk to run", "1.34 m/s")]
    tracks = together(
        *ways,
        walk(4, [(now + 0.3, 0), (now + 0.8, 1.3)]),
        walk(4, [(now + 0.6, 1.3), (now + 1, 0)]),
    )
    names = ("root", "heading", "phase")
    changed = replace(tracks, **{name: getattr(tracks, name).copy() for name in names})
    for track in (getattr(changed, name)[cut:] for name in names):
        other = np.roll(track, 1, axis=1)
        track[1:] = other[1:] + track[0] - other[0]
    cast = {n: Performer(n, REFERENCE, sources=(Matching(library, n),)) for n in range(8)}
    before, after = (animate(each, cast, 4 * 48, 48) for each in (tracks, changed))
    for n in cast:
        gaps = np.abs(before[n].poses.angles - after[n].poses.angles).max(axis=(0, 2))
        assert gaps[: round(now * 48) + 1].max() < 1e-7 < 0.01 < gaps.max(), n


@pytest.mark.slow
def test_the_generated_gait_takes_over_where_the_library_has_nothing():
    library = Library([], [analysed(captured(1.2))])
    assert is_captured(followed(library, walk(3, 1.3))).all()
    assert is_captured(followed(library, walk(3, 0.7))).all()
    for name, rows in (("upstairs", slice(100, 200)), ("turn on the spot", slice(None))):
        tracks, ground = walk(6, **PACES[name]), PACES[name].get("height", level)
        matched, plain = (followed(each, tracks, ground=ground) for each in (library, None))
        legs = [each.poses.angles[[*UPPER_LEGS, *LOWER_ARMS], rows] for each in (matched, plain)]
        assert np.abs(np.subtract(*legs)).max() < 0.06, name
    motion = followed(library, walk(12, [(1, 0), (2, 1.3), (4, 1.3), (5, 3.5), (7, 3.5), (9, 0)]))
    assert is_captured(motion)[[20, 170, 560]].tolist() == [False, True, False]
    assert np.ptp(motion.poses.angles[LOWER_ARMS[0], 290:330, 0]) > 0.1
    assert np.abs(np.diff(motion.poses.angles[LOWER_ARMS[0], :, 0])).max() * 48 < 6


def test_an_idle_is_left_for_a_seat():
    tracks = walk(4)
    tracks.posture[48:] = Posture.SEATED
    shown = is_captured(followed(Library([], [analysed(captured(0.0))]), tracks))
    assert shown[:70].all() and not shown[120:].any()


@pytest.mark.slow
def test_people_who_share_a_library_do_not_idle_alike(accad):
    library = Library([], list(accad.values()))
    sways = [followed(library, walk(20), who).poses.shift[:, 0] for who in range(5)]
    assert min(map(np.ptp, sways)) > 0.03
    assert np.triu(np.corrcoef(sways), 1).max() < 0.8
