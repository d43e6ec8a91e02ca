"""One film with everything in it, made at several frame rates and compared second by second."""

import bpy
import instancing
import numpy as np
import pytest
import sets
from furnishings import doorway, middle_at, room, snack, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.base.restoring import go_to_frame
from ivihumans.ivihumans_addon.blender.pipeline.render.worker import SUBTITLES
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import read_recording, write_wav
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from lip_reading import face_of
from sets import add_camera
from tours import exhibit

SECONDS = 10
TIMES = np.arange(0.1, SECONDS - 0.1, 0.23)
BONES = ("hips", "head", "left_foot", "right_foot", "left_hand", "right_hand")
HAS_SOUND = bpy.app.build_options.audaspace

pytestmark = pytest.mark.filterwarnings("ignore:.SoundStrip.frame_start")


def build(folder, fps, base, start):
    """Ana carries a snack through a door, Ada shows two exhibits, and a far crowd walks by."""
    scene = sets.fresh_scene()
    scene.render.fps, scene.render.fps_base, scene.frame_start = fps, base, start
    folder.mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scène 1.blend"))
    room()
    doorway()
    ana = api.add_agent("Ana", (-3, 0, 0))
    api.add_step(ana, "USE", snack("Snack", -2, 0.8), action="Pick up")
    api.add_step(ana, "USE", table("Table", 2.5, 0))
    exhibit("Vase", 3, -2.5), exhibit("Bust", 6, -5)
    api.add_agent("Ada", (4, -4, 0), senses=False).ivihumans_speech.voice = "SILENT"
    times = np.arange(16000) / 16000
    voice = 0.5 * np.sin(2 * np.pi * 220 * times) * np.sin(3 * np.pi * times) ** 2
    write_wav(folder / "voix é.wav", Audio(voice[:, None], 16000))
    api.set_screenplay(
        "Ada: Look at [our vase|Vase].\nAda: Ah, ah. {sound: //voix é.wav}\nAda: And [that|Bust]."
    )
    add_camera((4, -6.5, 1.6), (4, 0, 1.2))
    api.set_story(camera="PAN")
    far = sets.floor(20, 4, name="Street")
    far.location.y = 40
    api.set_walkable(far)
    api.add_key_location("Corner", (8, 40, 0), radius=2)
    api.add_crowd("Folk", [(-8, 39.5, 0), (-7, 40.5, 0)], route=["Corner"], senses=False)
    return scene


def measured(folder, fps, base, start):
    scene = build(folder, fps, base, start)
    scene.ivihumans_instances.variety, scene.ivihumans_instances.most_rigs = 1, 0
    instancing.show_all(instancing.FULL, 0)
    api.bake(take := api.simulate(SECONDS))
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath, use_scripts=False)
    scene, objects, rate = bpy.context.scene, bpy.data.objects, fps / base
    people, rows = [objects["Ana"], objects["Ada"]], []
    for time in TIMES:
        go_to_frame(scene, start + time * rate)
        bones = [api.bone(person, name) for person in people for name in BONES]
        rows.append(
            {
                "rigs": [bone.id_data.matrix_world @ bone.head for bone in bones],
                "instances": [
                    each.mean(axis=0) for _, (_, each) in sorted(instancing.shown().items())
                ],
                "prop": objects["Snack"].matrix_world.translation.copy(),
                "door": objects["Leaf"].matrix_world.col[1].copy(),
                "lips": face_of(people[1]).data.shape_keys.key_blocks["jawOpen"].value,
                "camera": scene.camera.matrix_world.col[2].copy(),
                "lens": np.log(scene.camera.data.lens),
            }
        )
    found = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    found["last heights"] = [
        middle_at(objects["Snack"], start + frame)[2] for frame in range(take.frame_count)[-27:]
    ]
    lines = [(each["start"], each["end"]) for each in scene[SUBTITLES]]
    found["subtitles"] = (np.array(lines) - start) / rate
    if HAS_SOUND:
        (strip,) = strips_of(scene.sequence_editor)
        audio = read_recording(strip.sound.name)
        onset = np.argmax(np.abs(audio.samples[:, 0]) > 0.2) / audio.rate
        found["sound"] = np.array([(strip.frame_start - start) / rate + onset])
    return found, take.events


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return measured(tmp_path_factory.mktemp("usual") / "plain", 24, 1, 1)


# Metres, radians, weights and seconds; and how far each must change, for the test to mean anything.
LIMITS = {
    "rigs": (0.03, 3),  # A foot in the air covers that in a quarter of a frame.
    "instances": (0.001, 8),
    "prop": (0.015, 3),
    "door": (0.02, 0.8),
    "lips": (0.05, 0.2),
    "camera": (0.02, 0.1),
    "lens": (0.02, 0.1),
    "subtitles": (0.001, 2),
    **({"sound": (0.001, 0)} if HAS_SOUND else {}),
}


@pytest.mark.slow
def test_a_thing_that_is_put_down_stays_down(usual):
    heights = usual[0]["last heights"]
    assert heights[-1] == pytest.approx(0.825, abs=0.005) and heights[0] > 0.85
    assert np.diff(heights).max() < 0.005


@pytest.mark.slow
@pytest.mark.parametrize(("fps", "base", "start"), [(24, 1.001, 0), (30, 1, 1001), (60, 1, 86)])
def test_the_film_is_the_same_at_any_frame_rate_start_and_path(usual, tmp_path, fps, base, start):
    found, events = measured(tmp_path / "prises d'été #2", fps, base, start)
    expected, usual_events = usual
    assert events == usual_events
    for name, (_, least) in LIMITS.items():
        assert np.ptp(expected[name], axis=0).max() >= least, name
    errors = {name: np.abs(found[name] - expected[name]).max() for name in LIMITS}
    assert {name: error for name, error in errors.items() if error > LIMITS[name][0]} == {}
