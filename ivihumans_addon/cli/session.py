"""The Blender that a command works in: starting it, opening the input and saving the output."""

from pathlib import Path

from ..core.files import make_writable
from ..core.problems import AuthoringError
from .console import Meter, say


def check_files(source: Path, output: Path) -> None:
    if not source.is_file():
        raise AuthoringError(f"There is no file '{source}'.")
    if output.exists() and output.samefile(source):
        raise AuthoringError(f"The output would replace the input '{source}': name another file.")


def open_for_output(source: Path, output: Path) -> None:
    """For a command that saves the file under another name."""
    check_files(source, output)
    if output.suffix.lower() != ".blend" or output.is_dir():
        raise AuthoringError(f"'{output}' cannot be the output: name a .blend file.")
    start_blender(source)
    import bpy

    for library in bpy.data.libraries:
        if Path(bpy.path.abspath(library.filepath)).resolve() == output.resolve():
            raise AuthoringError(f"'{source}' links to '{output}': name another output.")
    make_writable(output.parent)


def start_blender(blend: Path | None) -> None:
    """Blender with the add-on, on an empty file or on this one, whose scripts do not run."""
    import bpy

    from ... import register
    from ..blender.base.saving import open_blend

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register()
    if blend:
        open_blend(blend)


def mention_outdated() -> None:
    """Before the open file is filmed."""
    import bpy

    from ..blender.pipeline.bake.outdated import outdated_result

    if notice := outdated_result(bpy.context):
        say(notice)


def compile_kernels() -> None:
    from .. import api

    try:
        api.compile_kernels(progress=Meter("Compiling, once"))
    except AuthoringError as error:  # as where the package is installed for all users
        say(f"{error} Each part will be compiled as it is first used.")


def bake_and_save(output: Path, backup: Path | None = None) -> None:
    import bpy

    from ..blender.pipeline.bake.baking import bake
    from ..blender.pipeline.runs.takes import required_take

    say("Baking")
    for note in bake(bpy.context, required_take(bpy.context.scene)).notes:
        say(note)
    save(output, backup)


def save(output: Path, backup: Path | None = None) -> None:
    from ..blender.base.saving import save_blend

    mention_scripts()
    save_blend(output, backup)
    if backup:
        say(f"The earlier {output.name} is kept as {backup.name}")
    say(f"Wrote {output}")


def mention_scripts() -> None:
    import bpy

    if bpy.app.autoexec_fail:
        say(f"Scripts in the file were not run: {bpy.app.autoexec_fail_message}.")
