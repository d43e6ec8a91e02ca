"""Find modules by their place in the source tree, so that no central file lists them."""

from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from types import ModuleType


def subpackages(package: str) -> list[str]:
    """The full names of the folders directly inside a package, sorted."""
    found = iter_modules(import_module(package).__path__, f"{package}.")
    return sorted(each.name for each in found if each.ispkg)


def modules_named(name: str, package: str) -> list[ModuleType]:
    """Import `<package>/<folder>/<name>.py` from each folder that has one."""
    names = (f"{folder}.{name}" for folder in subpackages(package))
    return [import_module(each) for each in names if find_spec(each)]


def core_modules_named(name: str) -> list[ModuleType]:
    return modules_named(name, __name__.rpartition(".")[0])


def all_modules(package: str) -> list[ModuleType]:
    """Import a package and everything below it, sorted by name."""
    modules = [import_module(package)]
    for each in sorted(iter_modules(modules[0].__path__, f"{package}."), key=lambda m: m.name):
        modules += all_modules(each.name) if each.ispkg else [import_module(each.name)]
    return modules
