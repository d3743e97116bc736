"""Time bernstein-ggm beside its peers, check that they agree, and write docs/speed.md."""

import argparse
import shutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.speed import page
from benchmarks.speed.measure import BenchmarkError, Settings
from benchmarks.speed.sections import SECTIONS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run this section alone")
    parser.add_argument("--quick", action="store_true", help="small sizes; print, but do not write")
    parser.add_argument("--seed", type=int, default=8101, help="of the simulated data")
    parser.add_argument(
        "--rscript", default=shutil.which("Rscript"), help="an Rscript that has glassoFast"
    )
    parser.add_argument("--keep", type=Path, help="run the full study in this folder, and keep it")
    arguments = parser.parse_args()
    settings = Settings(arguments.quick, arguments.seed, arguments.rscript, arguments.keep)
    failures = []
    for name in arguments.only or SECTIONS:
        section = import_module(f"benchmarks.speed.sections.{name}")
        try:
            text = page.section(name, section.__doc__ or "", list(section.run(settings)), settings)
        except BenchmarkError as error:
            failures.append(f"Section {name} was not written. {error}")
            continue
        print(text, flush=True)
        if not settings.quick:
            page.rewrite(name, text)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
