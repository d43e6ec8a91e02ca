"""The scene's tennis match: its score, who plays, and by what rules."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.features.tennis.overlay import Shown, shown_match
from ...ivihumans_addon.blender.features.tennis.reading import has_match
from ...ivihumans_addon.blender.features.tennis.settings import tennis_settings
from ..base import FoldedPanel, paragraph, settings_column


class IVIHUMANS_PT_tennis(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_label = "Tennis"
    bl_order = 60

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, tennis_settings(context.scene)
        if not has_match(context.scene):
            layout.operator("ivihumans.add_tennis", icon="ADD")
            return
        if shown := shown_match(context.scene):
            _draw_score(layout.box(), shown)
        else:
            paragraph(layout, context, "Simulate to play. The score shows here.")
        for group in (
            ("first_player", "first_skill"),
            ("second_player", "second_skill"),
            ("referee",),
            ("games", "sets", "change_ends"),
        ):
            column = settings_column(layout)
            for name in group:
                column.prop(settings, name)
        layout.operator("ivihumans.remove_tennis", icon="REMOVE")


def _draw_score(layout: Any, shown: Shown) -> None:
    """As a scoreboard: the games of each set, then the points. A dot marks the server."""
    score, column = shown.standing.score, layout.column(align=True)
    for player, name in enumerate(shown.names):
        figures = [str(games[player]) for games in score.sets]
        if score.winner is None:
            figures += [str(score.games[player]), score.shown_points(player)]
            icon = "LAYER_ACTIVE" if shown.standing.service.server == player else "BLANK1"
        else:
            icon = "SOLO_ON" if score.winner == player else "BLANK1"
        split = column.split(factor=0.5 if len(figures) < 4 else 0.35)
        split.label(text=name, icon=icon, translate=False)
        row = split.grid_flow(columns=len(figures), even_columns=True, align=True)
        for figure in figures:
            row.label(text=figure, translate=False)


class IVIHUMANS_PT_tennis_court(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_tennis"
    bl_label = "Court"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and has_match(context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        column = settings_column(self.layout)
        for name in ("court", "ball", "first_racket", "second_racket", "plants", "growing_time"):
            column.prop(tennis_settings(context.scene), name)
