"""Run the benchmarks and print their figures as tables. Exits with 1 if a target is missed."""

import argparse
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from .measuring import SUPPORT


def main() -> int:
    sys.path.append(str(SUPPORT))
    os.environ["IVIHUMANS_PACKS"] = str(Path(os.devnull, "packs"))  # not the user's own
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = {name: import_module(f".{name}", __package__) for name in names if name[0] != "_"}
    topics = {name: module for name, module in modules.items() if hasattr(module, "run")}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topic", nargs="*", help=f"any of: {', '.join(topics)}; all by default")
    chosen = parser.parse_args().topic or list(topics)
    if unknown := set(chosen) - set(topics):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    missed = False
    for name in chosen:
        print(f"\n## {name}\n\n| Figure | Measured | Target |\n|---|---|---|", flush=True)
        for figure in topics[name].run():
            fails = figure.met is not None and not figure.met
            missed |= fails
            value = f"{figure.value:,.0f}" if abs(figure.value) >= 1000 else f"{figure.value:.4g}"
            verdict = f"{figure.target}{' (missed)' if fails else ''}"
            print(f"| {figure.name} | {f'{value} {figure.unit}'.strip()} | {verdict} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
