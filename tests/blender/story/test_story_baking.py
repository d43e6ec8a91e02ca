"""A story on the baked body, and through the cameras that the bake adds."""

import bpy
import numpy as np
import pytest
import sets
from bpy_extras.object_utils import world_to_camera_view
from ivihumans import api
from mathutils import Vector
from sets import add_camera
from telling import cues
from tours import blocked_frames, referring_frames, seeded_tour


def joint(name, agent="Ada"):
    agent = bpy.data.objects[agent]
    return api.baked_rig(agent).matrix_world @ api.bone(agent, name).head


@pytest.mark.slow
def test_the_guide_hides_what_it_shows_only_with_planning_off(museum):
    api.add_key_location("In the way", (-1.9, 0.6, 0))
    api.set_screenplay("At: In the way\nAda: Here is [our vase|Vase|detail].")
    shares = []
    for enabled in (True, False):
        api.set_planning(enabled=enabled)
        api.bake(take := api.simulate_story())
        shares.append(np.mean(blocked_frames(take, every=8)))
    assert shares[0] == 0 and shares[1] > 0.8


@pytest.mark.slow
def test_a_seeded_tour_keeps_out_of_a_moving_cameras_view(scene):
    seeded_tour(1, "moving camera", count=2)
    api.bake(take := api.simulate_story())
    blocked = blocked_frames(take, every=12)
    assert len(blocked) >= 10 and not any(blocked)


@pytest.mark.slow
def test_pointing_lands_on_its_words_and_the_camera_keeps_both_in_frame(museum):
    api.set_screenplay("Ada: Now this, I think, is [our vase|Vase]. [That|Bust|detail] is new.")
    own = museum.camera
    for mode in ("CUT", "PAN"):
        api.set_story(camera=mode)
        api.bake(take := api.simulate_story())
        for frame, name in list(referring_frames(take).items())[::8]:
            museum.frame_set(frame)
            obj = bpy.data.objects[name]
            corners = [obj.matrix_world @ Vector(corner) for corner in obj.bound_box]
            points = [*corners, joint("head") + Vector((0, 0, 0.2)), joint("hips")]
            seen = np.array([world_to_camera_view(museum, museum.camera, p) for p in points])
            assert museum.camera != own and (seen > 0).all() and (seen[:, :2] < 1).all()
            assert np.ptp(seen[:, :2], axis=0).max() > 0.3
            assert ((museum.camera.location - own.location).length < 1e-4) == (mode == "PAN")
    ada, clauses = bpy.data.objects["Ada"], cues(take, "SAY")
    for given, words, name in zip(clauses, ("our", "That"), ("Vase", "Bust"), strict=True):
        word = next(w for w in api.line_of(ada, given.cue.name).words if w.text == words)
        for seconds, points in ((word.start, True), (word.end, True), (word.start - 0.7, False)):
            museum.frame_set(round(take.timeline.frame(given.cue.start + seconds)))
            arms = [(joint(f"{s}_upper_arm"), joint(f"{s}_hand")) for s in ("left", "right")]
            off = min(
                (hand - top).angle(bpy.data.objects[name].location - top) for top, hand in arms
            )
            assert (np.degrees(off) < 10) == points
    api.clear_bake()
    assert museum.camera == own and not museum.timeline_markers
    assert list(bpy.data.cameras) == [own.data] and not bpy.data.actions


@pytest.mark.slow
def test_a_cut_changes_place_and_camera_on_one_frame(museum):
    island = sets.floor(6, 6, name="Island")
    island.location.x = 40
    api.set_walkable(island)
    api.add_key_location("Landing", (40, 1, 0), facing=-1.5)
    api.add_key_location("Start", (3, -2, 0))
    own, far = museum.camera, add_camera((40, -2.5, 1.6), (40, 0, 1.2), name="Far")
    museum.camera = own
    bpy.data.objects.remove(bpy.data.objects["Ben"])
    museum.render.fps = 30
    api.set_screenplay(
        "Scene: A\nCut to: Start\nAda: Here.\nScene: B\nCut to: Landing\nCamera: Far\nAda: There."
    )
    api.bake(api.simulate_story())
    cameras = []
    for frame in range(1, museum.frame_end):
        museum.frame_set(frame)
        cameras.append(museum.camera)
        assert joint("hips").x == pytest.approx(40 if museum.camera == far else 3, abs=0.6)
    assert (cameras[0], cameras[-1]) == (own, far)
    api.clear_bake()
    assert museum.camera == own
