"""With no Python: presets, a need, a dragged slot, a pinned script, and the mind view."""

import bpy
import numpy as np
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.behaviour.overlay import slots_of
from ivihumans.ivihumans_addon.demos import furniture


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def first_slot(name):
    obj = bpy.data.objects[name]
    return slots_of(bpy.context, obj, obj.ivihumans_behaviour.actions[0])[0]


def story(window):
    do = bpy.ops.ivihumans
    bpy.data.batch_remove(list(bpy.data.objects))
    api.set_walkable(sets.floor(10, 10))
    machine = sets.box("Machine", (-0.45, 2.6, 0), (0.45, 3.3, 1.8))
    bench = furniture.bench(1.9).place("Bench", (-2.5, 2.5, 0))
    yield from window.maximise()
    yield from window.look((2, -5, 6), (0.8, 1.5, 0))
    yield from window.show_panels("objects", "actions")
    select(bench)
    yield from window.call(do.make_smart, preset="BENCH")
    select(machine, bench)
    bench.select_set(False)
    yield from window.call(do.make_smart, preset="VENDING_MACHINE")
    yield from window.call(do.add_row, rows="CONDITIONS")
    yield from window.screenshot("actions")
    yield from window.call(do.remove_row, rows="CONDITIONS", index=0)

    start = first_slot("Machine").position
    goal = start + np.array([0.3, -0.1, 0])
    yield from window.move(start + np.array([0.01, 0, 0]))
    yield from window.settle()
    yield from window.drag(list(np.linspace(start, goal, 5)))
    assert np.allclose(first_slot("Machine").position, goal, atol=0.04)
    tip = first_slot("Machine").position + np.array([0, 0.4, 0])
    yield from window.move(tip + np.array([0.01, 0, 0]))
    yield from window.settle()
    yield from window.drag(list(np.linspace(tip, tip - (0.4, 0, 0), 5)))
    assert abs(first_slot("Machine").heading - 0.75 * np.pi) < 0.1
    yield from window.key("Z", ctrl=True)
    assert abs(first_slot("Machine").heading - 0.5 * np.pi) < 0.01
    assert np.allclose(first_slot("Machine").position, goal, atol=0.04)

    ana = api.add_agent("Ana", (3, -2, 0), np.pi / 2)
    yield from window.show_panels("agents", "mind", "needs", "reactions", "manner")
    select(ana)
    yield from window.call(do.add_need, need="THIRST")
    bpy.context.scene.ivihumans_senses.profiles[0].conduct.needs[0].start = (90, 90)
    yield from window.call(do.add_reaction, response="FLEE")
    yield from window.screenshot("behaviour")
    yield from window.show_panels("agents", "acting", "script")
    select(ana, api.add_key_location("Mark", (-1, -2, 0)))
    yield from window.call(do.add_step, verb="GO_TO")
    yield from window.call(do.add_step, verb="WAIT")
    yield from window.call(do.move_row, rows="STEPS", by=-1)
    steps = ana.ivihumans_behaviour.steps
    assert [step.verb for step in steps] == ["WAIT", "GO_TO"] and steps[1].target.name == "Mark"
    steps[1].pinned, steps[1].frame, ana.ivihumans_behaviour.active_step = True, 50, 1
    take = api.simulate(20)
    assert [e.subject for e in take.events if e.kind == "used"] == ["Machine"]
    assert 1 < api.lateness_of(ana)[1] < 3
    yield from window.screenshot("script")

    yield from window.show_panels("simulate", "mind_view")
    used = next(e.time for e in take.events if e.kind == "used")
    bpy.context.scene.frame_set(round(24 * (used - 6)))
    bpy.context.scene.ivihumans_senses.show_mind = True
    assert api.thought_at(ana, bpy.context.scene.frame_current).goal == "thirsty"
    yield from window.screenshot("thought")
    yield from any_verb(window, ana, bench)


def any_verb(window, ana, bench):
    """In a crowd's script and its activity, and as an order during a run."""
    do, fans = bpy.ops.ivihumans, api.add_crowd("Fans", [(x, -4, 0) for x in range(3)])
    bpy.context.scene.ivihumans_senses.show_mind = False
    yield from window.show_panels("agents", "crowd", "acting", "script")
    select(fans, ana)
    yield from window.call(do.add_step, verb="WAVE")
    fans.ivihumans_behaviour.steps[0].after, fans.ivihumans_crowds.activity = ana, "TURN"
    yield from window.screenshot("crowd_verbs")
    yield from window.show_panels("simulate", "orders")
    select(ana)
    order = bpy.context.scene.ivihumans_behaviour.order
    order.verb, order.target = "SIT", bench
    with api.start_run(12) as run:
        yield from window.screenshot("order")
        yield from window.press("Give Order")
    assert [e.subject for e in run.take.events if e.kind == "sat"] == ["Bench"]
