"""Doing a job: read, prepare, infer, and write the three results."""

import os
from contextlib import ExitStack
from pathlib import Path

from threadpoolctl import threadpool_limits

from bernstein_ggm.analysis.job import OUTPUTS, TableJob
from bernstein_ggm.analysis.reference import agreement, among_genes
from bernstein_ggm.api import infer
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.steps import parse_steps
from bernstein_ggm.io.atomic import atomic
from bernstein_ggm.io.edge_list import read_edge_list
from bernstein_ggm.io.expression import read_table
from bernstein_ggm.io.lists import read_gene_list, read_sample_sheet
from bernstein_ggm.io.network_files import edges_csv, graphml
from bernstein_ggm.preparation.prepare import prepare
from bernstein_ggm.preparation.record import Prepared
from bernstein_ggm.report.network import Analysis, network_report


def run_job(job: TableJob, out: Path, *, threads: int, progress: bool) -> None:
    """Write edges.csv, network.graphml and report.html. A failure leaves `out` as it was."""
    write_results(analyse(job, out, threads=threads, progress=progress), out)


def analyse(job: TableJob, out: Path, *, threads: int, progress: bool) -> Analysis:
    job.check()
    _require_writable(out, job.input_files())
    known_edges = read_edge_list(job.reference) if job.reference else []
    with threadpool_limits(threads):
        data = _prepared(job, progress)
        reference = among_genes(known_edges, data, job.reference) if job.reference else None
        network = infer(
            data,
            job.estimator,
            select=job.select,
            penalty=job.penalty,
            seed=job.seed,
            threads=threads,
            progress=progress,
            **job.options,
        )
    return Analysis(
        title=job.table.name,
        command=job.command(out),
        data=data,
        transforms=[name for name, _ in parse_steps(job.transform)],
        fit=job.fit(),
        network=network,
        agreement=None if reference is None else agreement(network, reference, len(known_edges)),
    )


def write_results(analysis: Analysis, out: Path) -> None:
    """No file replaces its predecessor until all three are written."""
    texts = edges_csv(analysis.network), graphml(analysis.network), network_report(analysis)
    try:
        with ExitStack() as stack:
            for name, text in zip(OUTPUTS, texts, strict=True):
                temporary = stack.enter_context(atomic(out / name))
                temporary.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from None


def _prepared(job: TableJob, progress: bool) -> Prepared:
    samples = read_sample_sheet(job.samples) if job.samples else None
    genes = read_gene_list(job.genes) if job.genes else None
    return prepare(
        read_table(job.table, job.sheet, progress=progress),
        genes_in=job.genes_in,
        samples=samples,
        batch=job.batch,
        covariates=job.covariates,
        genes=genes,
        top=job.top,
        label_by=job.label_by,
        ignore=job.ignore,
        values=job.values,
        transform=job.transform,
        n=job.n,
        seed=job.seed,
    )


def _require_writable(out: Path, inputs: list[Path]) -> None:
    """Find out now, not after the estimator has run."""
    existing = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write to {out}: {existing} is not a writable folder.")
    for result in (out / name for name in OUTPUTS):
        if result.is_dir():
            raise InputError(f"Cannot write {result}: a folder has that name.")
        if result.resolve() in [file.resolve() for file in inputs]:
            raise InputError(f"The results would replace the input {result}. Give another --out.")
