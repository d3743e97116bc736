"""The command line. Nothing heavy is imported until there is work to do."""

import argparse
import json
import os
import sys
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bernstein_ggm import __version__
from bernstein_ggm.analysis.job import OUTPUTS, TableJob
from bernstein_ggm.core.errors import AmbiguousInputError, InputError, MethodError
from bernstein_ggm.core.methods import METHODS, Kind

REFUSED, ASKS, INTERRUPTED = 1, 2, 130

_INFER = """\
Infer a gene network from an expression table, and write edges.csv, network.graphml
(for Cytoscape) and report.html. The report says what was dropped or changed, and why.

examples:
  bernstein-ggm infer counts.tsv --genes-in rows --top 2000 --out network
  bernstein-ggm infer data.csv --samples samples.csv --batch run --out network
  bernstein-ggm infer data.csv --estimator mb --select stars --out network
"""
_STATUS = "exit status: 0 done; 1 input refused; 2 an option is needed, which the message names"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["run"]:
            from bernstein_ggm.launch import run_workflow

            return run_workflow(words[1:])
        _infer(vars(_parser().parse_args(words)))
    except (InputError, MethodError, OSError) as error:
        print(f"bernstein-ggm: {error}", file=sys.stderr)
        return ASKS if isinstance(error, AmbiguousInputError) else REFUSED
    except MemoryError:
        print("bernstein-ggm: Out of memory. Keep fewer genes with --top.", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("bernstein-ggm: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        advice = "This is a fault of the program; PYTHONDEVMODE=1 shows where."
        print(f"bernstein-ggm: {type(error).__name__}: {error}. {advice}", file=sys.stderr)
        return REFUSED
    return 0


def _infer(given: dict[str, Any]) -> None:
    out, threads, quiet = given.pop("out"), given.pop("threads"), given.pop("quiet")
    if threads < 1:
        raise InputError(f"--threads must be at least 1, not {threads}.")
    given["options"] = dict(map(_setting, given["options"]))
    given["transform"] = _steps(given["transform"])
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    job = TableJob(**given)

    from bernstein_ggm.analysis.run import analyse, write_results
    from bernstein_ggm.report.network import summary

    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            f"bernstein-ggm: Warning: {message}", file=sys.stderr
        )
        analysis = analyse(job, out, threads=threads, progress=not quiet and sys.stderr.isatty())
        write_results(analysis, out)
    if not quiet:
        text = "\n".join([*summary(analysis), f"Wrote {', '.join(OUTPUTS)} to {out}"])
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding))


def _setting(word: str) -> tuple[str, Any]:
    key, equals, value = word.partition("=")
    if not equals:
        raise InputError(f"Write an option as NAME=VALUE, not as {word!r}.")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def _steps(words: list[str]) -> list[dict[str, Any]]:
    """A NAME=VALUE belongs to the transform before it."""
    steps: list[dict[str, Any]] = []
    for word in words:
        if steps and "=" in word:
            steps[-1].update([_setting(word)])
        else:
            steps.append({"name": word})
    return steps


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bernstein-ggm",
        description="Gene networks from few samples, and a study of Bernstein-type smoothing.",
        epilog=_methods(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    infer = commands.add_parser(
        "infer",
        help="infer a network from your own table",
        prog="bernstein-ggm infer",
        usage="%(prog)s TABLE --out DIR [options]",
        description=_INFER,
        epilog=f"{_methods()}\n\n{_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    commands.add_parser("run", help="run the workflow here; all arguments go to Snakemake")
    _add_infer_options(infer)
    return parser


def _add_infer_options(parser: argparse.ArgumentParser) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # fmt: off
    add = parser.add_argument
    add("table", type=Path, metavar="TABLE", help="CSV or TSV (also gzipped), xlsx, h5ad, a GEO "
        "series matrix or GDS file, or featureCounts output")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add("--quiet", action="store_true", help="print no progress bars and no summary")

    add = parser.add_argument_group("reading the table").add_argument
    add("--genes-in", choices=["rows", "columns"],
        help="needed unless the format or the labels prove it")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--label-by", metavar="COLUMN", help="name the genes by this column, such as a symbol")
    add("--ignore", metavar="NAME", **several, help="rows or columns to leave out")
    add("--values", choices=["counts", "linear", "log"], help="counts are normalised and logged, "
        "linear values logged, and log values left alone (default: decided from the values)")
    add("--n", type=int, help="the number of samples behind a correlation or covariance matrix")

    add = parser.add_argument_group("samples and genes").add_argument
    add("--samples", type=Path, metavar="FILE", help="a sample sheet, matched by sample name")
    add("--batch", metavar="COLUMN",
        help="its column of batches to adjust for (default: the one called batch)")
    add("--covariates", metavar="COLUMN", **several, help="its other columns to adjust for")
    add("--genes", type=Path, metavar="FILE", help="keep only the genes in this list")
    add("--top", type=int, metavar="N", help="keep only the N most variable genes")

    add = parser.add_argument_group("method").add_argument
    add("--transform", metavar="NAME", **several, help="transforms in order, each followed by "
        "any OPTION=VALUE (default: auto_normal)")
    add("--estimator", metavar="NAME", help="see below (default: bayes)")
    add("--select", metavar="NAME", help="the rule that chooses the edges (default: fdr for "
        "bayes, ric for the others)")
    add("--penalty", type=float, metavar="X", help="a fixed penalty, in place of --select")
    add("--options", metavar="OPTION=VALUE", **several,
        help="options of the estimator or the selector")
    add("--reference", type=Path, metavar="FILE", help="an edge list to score the network against")
    add("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")
    add("--threads", type=int, default=cores or 1, metavar="N", help="(default: every core)")
    # fmt: on


def _methods() -> str:
    kinds: list[Kind] = ["estimator", "selector", "transform"]
    return "\n\n".join(
        f"{kind}s:\n"
        + "\n".join(
            textwrap.fill(f"  {name:<16}{method.summary}", 88, subsequent_indent=" " * 18)
            for name, method in METHODS[kind].items()
        )
        for kind in kinds
    )


if __name__ == "__main__":
    sys.exit(main())
