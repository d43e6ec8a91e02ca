"""Find the installed neural voices."""

from contextlib import suppress
from pathlib import Path

from ....core.motion.speech import piper
from ....core.packs.piper import PIPER
from ....core.problems import AuthoringError
from ...base.packs import installed_folders
from ..packs import pack_in


def installed_models() -> list[piper.Model]:
    """A folder that was put in a store by hand may hold several."""
    folders = installed_folders(PIPER.name) if piper.is_available() else ()
    paths = (path for folder in folders for path in sorted(folder.glob("*.onnx")))
    return [piper.Model(path, path.stat().st_mtime_ns) for path in paths if path.is_file()]


def models_for(language: str) -> list[piper.Model]:
    """Those of its region, as in "en-gb", or else all of the language."""
    codes = model_languages()
    family = [model for model, code in codes.items() if _family(code) == _family(language)]
    return [model for model in family if codes[model] == language] or family


def model_languages() -> dict[piper.Model, str]:
    """A damaged one is left out."""
    codes = {}
    for model in installed_models():
        with suppress(AuthoringError):
            codes[model] = model.config.language
    return codes


def model_named(name: str) -> piper.Model:
    if found := next((each for each in installed_models() if each.name == name), None):
        return found
    raise AuthoringError(
        f"The voice '{name}' is not installed. Install it under Agents > Acting > Speech > Voices, "
        "or clear Voice Model."
    )


def voices_in(folder: Path) -> list[Path]:
    """Those to install from a folder, which may be laid out as Piper's makers' is."""
    paths = [path for depth in range(5) for path in sorted(folder.glob("*/" * depth + "*.onnx"))]
    if not (paths := [path for path in paths if Path(f"{path}.json").is_file()]):
        raise AuthoringError(f"'{folder}' has no Piper voice: an .onnx file with its .onnx.json.")
    for path in paths:
        pack_in(path, PIPER.noun)
    return paths


def _family(code: str) -> str:
    return code.partition("-")[0].replace("cmn", "zh")
