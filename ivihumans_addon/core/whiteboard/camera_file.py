"""Where the camera's driver and Blender meet."""

from pathlib import Path


def usual_camera_file() -> Path:
    return Path.home() / ".cache" / "ivihumans" / "board.jpg"
