"""Check Scene in the window: the list is drawn, and a click on a row selects its object."""

import bpy
from faults import faulty_scene
from ivihumans.operators.check import last_check


def story(window):
    scene, do = bpy.context.scene, bpy.ops.ivihumans
    expected = faulty_scene()
    yield from window.maximise()
    yield from window.open_tab()
    yield from window.press("Check Scene")
    yield from window.until(lambda: last_check(scene))
    rows = last_check(scene)
    assert len(rows) == len(expected)
    yield from window.screenshot("check-scene")

    yield from window.press("Stop 3 of agent")
    assert list(bpy.context.view_layer.objects.selected) == [bpy.data.objects["Bo"]]

    cy = bpy.data.objects["Cy"]
    index = next(index for index, row in enumerate(rows) if row.object_uid == cy.session_uid)
    cy.hide_set(True)
    yield from window.call(do.select_problem, index=index)
    assert bpy.context.view_layer.objects.active == cy and cy.hide_get()
    yield from window.screenshot("hidden")
    yield from window.call(do.dismiss_problems)
    assert last_check(scene) is None
