import bpy
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.story.viewer import director_of
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from tours import exhibit

SCREENPLAY = """\
Scene: Hall
Stay: 60
Ada: [A vase|Vaze].
Question: Who made it?
Ada: Nobody.
Question: And the bust? | marble
If: not viewer near Vase
Ada: [That|Bust|detail].
Next: End
"""


def events(kind):
    return [event.subject for event in live_run().simulation.events if event.kind == kind]


def story(window):
    operators, settings = bpy.ops.ivihumans, bpy.context.scene.ivihumans_story
    api.set_walkable(sets.floor(10, 8))
    exhibit("Vase", 0, 1)
    exhibit("Bust", 3, 2)
    api.add_agent("Ada", (0, -0.5, 0), senses=False).ivihumans_speech.voice = "SILENT"
    bpy.context.scene.frame_end = 2000
    yield from window.show_panels(
        "story",
        "story_scenes",
        "story_conversations",
        "story_lines",
        "story_audience",
        "story_planning",
        "story_activation",
    )

    api.set_screenplay(SCREENPLAY)
    yield from window.call(operators.check_story)
    assert [mistake.line for mistake in settings.mistakes] == [3]
    yield from window.call(operators.edit_screenplay, line=3)
    editor = next(area for area in window.window.screen.areas if area.type == "TEXT_EDITOR")
    assert editor.spaces.active.text.current_line.body == "Ada: [A vase|Vaze]."
    settings.screenplay.lines[2].body = "Ada: [A vase|Vase]."
    yield from window.call(operators.check_story)
    yield from window.call(operators.story_to_panels)
    assert settings.source == "PANELS" and not settings.mistakes
    settings.scenes[0].active_conversation = 2
    bpy.context.view_layer.objects.active = bpy.data.objects["Vase"]
    for noun in ("listener", "hazard", "question"):
        yield from window.call(operators.add_story_row, rows=f"STORY_{noun.upper()}S")
    yield from window.settle()
    yield from window.call(operators.remove_row, rows="STORY_HAZARDS")
    assert len(settings.listeners) == 1 and not settings.hazards

    # Ada starts right between this view and the vase.
    yield from window.look((0, -5.5, 3), (0, 1, 0.8))
    settings.show_plan = True
    yield from window.call(operators.simulate)
    yield from window.until(lambda: director_of(live_run()).manager.standing)
    assert abs(live_run().simulation.bodies.position[0, 0]) > 0.7
    pixels = yield from window.pixels("live")
    is_yellow = (pixels[..., :2].min(axis=-1) > 0.75) & (pixels[..., 2] < 0.45)
    assert is_yellow.sum() > 500, is_yellow.sum()  # the most active candidates

    yield from window.press("Who made it?")
    yield from window.until(lambda: "Nobody." in events("said"), 20)
    yield from window.press("Type a question")
    yield from window.type("the marble\n")
    yield from window.until(lambda: "That." in events("said"), 20)
    assert events("was asked") == ["Who made it?", "the marble"]
    yield from window.move((0, 0, 0))
    yield from window.key("RET")
    take = api.stored_take()
    assert [each.object for each in api.references_of(take)] == ["Vase", "Bust"]
