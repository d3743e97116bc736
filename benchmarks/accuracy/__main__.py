"""Measure the default estimator's accuracy beside its peers, and write docs/accuracy.md."""

import argparse
import inspect
import shutil
from pathlib import Path

from benchmarks.accuracy.sections import NEED_DATA, SECTIONS, Settings
from benchmarks.speed.page import machine
from bernstein_ggm import infer, simulate

PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"


def section_text(name: str, settings: Settings) -> str:
    title, measure = SECTIONS[name]
    rows, verdicts = measure(settings)
    lines = [rows[0], ["---"] * len(rows[0]), *(map(str, row.values()) for row in rows)]
    data = " --data DIR" if settings.folder else ""
    command = f"python -m benchmarks.accuracy{data} --only {name} --seed {settings.seed}"
    parts = [
        title,
        inspect.getdoc(measure) or "",
        "\n".join(f"| {' | '.join(line)} |" for line in lines),
        "\n".join(f"- {verdict}" for verdict in verdicts),
        f"`{command}` on {machine()}.",
    ]
    return "\n\n".join(parts) + "\n"


def publish(text: str) -> None:
    """Replace the section of this title, and keep the introduction and the other sections."""
    introduction, *parts = PAGE.read_text(encoding="utf-8").split("\n## ")
    by_title = {part.partition("\n")[0]: part for part in (*parts, text)}
    ordered = [by_title[title] for title, _ in SECTIONS.values() if title in by_title]
    PAGE.write_text("\n## ".join([introduction, *ordered]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--data", type=Path, metavar="DIR", help="the public datasets")
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run this section alone")
    parser.add_argument("--seed", type=int, default=2027, help="of the data and of the chains")
    arguments = parser.parse_args()
    if arguments.data and not (arguments.data / "yeast" / "edges.csv").is_file():
        parser.error(f"{arguments.data} is not laid out as docs/accuracy.md describes.")
    infer(simulate("hub", 10, seed=0).data)  # compiles, so that no timing includes that
    for name in arguments.only or SECTIONS:
        if name in NEED_DATA and not arguments.data:
            print(f"Section {name} is left as it is: it needs --data.")
        elif name == "bdgraph" and not shutil.which("Rscript"):
            print(f"Section {name} is left as it is: it needs Rscript, with BDgraph.")
        else:
            text = section_text(name, Settings(arguments.seed, arguments.data))
            print(f"## {text}", flush=True)
            publish(text)


if __name__ == "__main__":
    main()
