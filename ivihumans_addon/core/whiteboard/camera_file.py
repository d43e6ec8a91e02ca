"""The path of the picture that the camera's driver writes and Blender reads."""

from pathlib import Path


def usual_camera_file() -> Path:
    return Path.home() / ".cache" / "ivihumans" / "board.jpg"
