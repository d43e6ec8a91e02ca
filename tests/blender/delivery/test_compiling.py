from ivihumans.ivihumans_addon.cli import session
from ivihumans.ivihumans_addon.core import kernels


def test_a_command_goes_on_when_the_compiler_cannot(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(kernels, "_cache_folder", tmp_path)
    monkeypatch.setenv("PYTHONIOENCODING", "unknown")  # No Python can start.
    session.compile_kernels()
    assert "compiled as it is first used" in "".join(capfd.readouterr())
