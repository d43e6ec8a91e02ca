"""Starts the windowed Blender named by BLENDER on a story; see `window.py` for the inside."""

import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

SUPPORT = Path(__file__).parent
ROOT = SUPPORT.parent.parent


@cache
def libraries(blender):
    """Our dependencies for that Blender's Python, installed once."""
    ask = "import sys; print('python=%d.%d' % sys.version_info[:2])"
    answer = subprocess.run(
        [blender, "-b", "--factory-startup", "--python-expr", ask],
        capture_output=True,
        text=True,
        check=True,
    )
    version = re.search(r"python=(\S+)", answer.stdout)[1]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [each for each in project["dependencies"] if not re.match("bpy|numpy", each)]
    digest = hashlib.sha1(repr(wanted).encode()).hexdigest()[:8]
    folder = Path(tempfile.gettempdir()) / f"ivihumans-libraries-{version}-{digest}"
    if not folder.exists():
        staging = tempfile.mkdtemp()
        install = [os.environ.get("UV", "uv"), "pip", "install", "-q", "--no-deps"]
        options = ["--python", sys.executable, "--python-version", version, "--target", staging]
        subprocess.run([*install, *options, *wanted], check=True)
        with suppress(OSError):  # Another run was first.
            Path(staging).rename(folder)
    return folder


def play(blender, story, output, seconds=600, options=()):
    """Returns what Blender printed, having checked that the story ended with no traceback."""
    output.mkdir(parents=True, exist_ok=True)
    command = [blender, *options, "--factory-startup", "--enable-event-simulate"]
    command += ["--python", SUPPORT / "window.py", "--", story, output, libraries(blender)]
    process = subprocess.Popen(
        command,
        cwd=ROOT,
        env=os.environ
        | {"BLENDER_USER_RESOURCES": str(output / "profile"), "PYTHONDONTWRITEBYTECODE": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        printed = process.communicate(timeout=seconds)[0]
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        printed = process.communicate()[0]
    # Blender only prints an error in a panel or a draw handler, and carries on.
    assert "The story ended well." in printed and "Traceback" not in printed, printed
    return printed


if __name__ == "__main__":
    print(play(os.environ["BLENDER"], Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
