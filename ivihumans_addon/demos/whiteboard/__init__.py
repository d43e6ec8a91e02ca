"""The whiteboard demo."""

NUMBER = 7
SUMMARY = "Agents live in a maze drawn on a whiteboard, while it is redrawn"
