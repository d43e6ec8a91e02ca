import bpy
from ivihumans import api


def story(window):
    scene = bpy.context.scene
    yield from window.maximise()
    yield from window.show_panels("agents", "tennis")
    yield from window.press("Add Tennis Match")
    settings = scene.ivihumans_tennis
    assert settings.court.select_get()

    api.set_tennis(first_skill=0.0, second_skill=0.0)
    api.add_profile("Blindfolded", senses=["HEARING"])
    api.set_sense("Blindfolded", "Hearing", distance=40)
    api.set_profile(settings.second_player, "Blindfolded")
    take = api.simulate(16)
    yield from window.look((-19, -6, 5), (-6, 0, 0))
    scene.frame_set(1 + round(24 * take.records["tennis/strokes"]["time"][0]) + 5)
    yield from window.settle()
    yield from window.find("Player 1")
    yield from window.screenshot("ball")
    scene.frame_set(16 * 24)
    yield from window.settle()
    score = api.tennis_score()
    yield from window.find(score.shown_points(score.points.index(max(score.points))))
    assert max(score.points) > 0
    yield from window.screenshot("score")

    yield from window.press("Remove Tennis Match")
    assert not scene.ivihumans_tennis.court
    with window.context():
        bpy.ops.ed.undo()
    yield from window.settle()
    assert bpy.context.scene.ivihumans_tennis.court
