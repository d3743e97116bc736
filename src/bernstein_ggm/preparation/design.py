"""Batches and covariates, from a sample sheet or from the table's own annotation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import AmbiguousInputError, InputError
from bernstein_ggm.io.labels import folded, listing, plain
from bernstein_ggm.io.numbers import NumberFormat, is_missing
from bernstein_ggm.io.table import Columns
from bernstein_ggm.preparation.expression import Expression, require_samples
from bernstein_ggm.preparation.matching import find_title, match_samples, name_column
from bernstein_ggm.transforms.adjust import design_basis


def design_of(
    table: Expression, sheet: Columns | None, batch: str | None, covariates: Sequence[str]
) -> Dataset:
    """A dataset without genes that holds what is known about the samples."""
    samples = [str(sample) for sample in table.samples]
    design = Dataset(np.empty((len(samples), 0)), samples=tuple(table.samples))
    if sheet is None and batch is None and not covariates:
        return design
    known = table.about_samples if sheet is None else sheet
    if not known:
        raise InputError("--batch and --covariates name columns of a sample sheet: give --samples.")
    what = "annotation of the samples" if sheet is None else "column of the sample sheet"
    wanted = [part for c in covariates for part in ([c] if c in known else c.split(","))]
    titles = [find_title(title, known, what) for title in wanted]
    if batch is not None:
        batch = find_title(batch, known, what)
    elif not titles:
        batch = batch_title(known)
    used = titles if batch is None else [batch, *titles]
    if sheet is not None:
        known = table.about_samples = _aligned(sheet, samples, used, table)
    if not used:
        raise AmbiguousInputError(
            f"The sample sheet has the columns {listing(known, 10)}. Say which to adjust for, "
            "with --batch or --covariates."
        )
    for title in used:
        lacking = [s for s, cell in zip(samples, known[title], strict=True) if _lacks(cell)]
        if lacking:
            raise InputError(f"There is no {title!r} for the samples {listing(lacking)}.")
    if batch is not None:
        design = replace(design, batches=tuple(_levels(known[batch])))
        table.record.batch_title = batch
    if titles:
        columns = [_covariate(title, known[title], samples) for title in titles]
        design = replace(design, covariates=np.column_stack(columns))
    left = len(samples) - design_basis(design).shape[1]
    require_samples(left, f" in effect, after adjusting {len(samples)} for {listing(used)}")
    table.record.adjusted_for = used
    return design


def batch_title(columns: Columns) -> str | None:
    return next((title for title in columns if plain(title) == "batch"), None)


def _aligned(sheet: Columns, samples: list[str], used: list[str], table: Expression) -> Columns:
    """The sheet's rows in the order of the samples."""
    names = sheet[name_column(samples, sheet)]
    matches = match_samples(samples, names)
    rows = [row for row in matches if row is not None]
    matched = {names[row]: row for row in rows}
    spare = [name for name in names if name and name not in matched]
    if len(rows) < len(samples):
        absent = [sample for sample, row in zip(samples, matches, strict=True) if row is None]
        instead = f" Its unmatched names are {listing(spare)}." if spare else ""
        raise InputError(f"The sample sheet has no row for the samples {listing(absent)}.{instead}")
    for row, name in enumerate(names):
        for title in used:
            if sheet[title][row] != sheet[title][matched.get(name, row)]:
                raise InputError(f"The sample sheet lists {name!r} twice, with another {title!r}.")
    table.record.note("spare_rows", "Rows of the sample sheet that match no sample", spare)
    return {title: [cells[row] for row in rows] for title, cells in sheet.items()}


def _lacks(cell: str) -> bool:
    """ "None" and "-" are ordinary levels of a treatment."""
    return is_missing(cell) and cell.lower() not in ("none", "-")


def _levels(cells: list[str]) -> list[str]:
    """The cells, with one spelling for those that differ in case only."""
    spelling = {folded(cell): cell for cell in sorted(cells, reverse=True)}
    return [spelling[folded(cell)] for cell in cells]


def _covariate(title: str, cells: list[str], samples: list[str]) -> Floats:
    """Numbers as they are; text as one indicator per level."""
    numbers = np.array(NumberFormat.of(cells).read_all(cells))
    finite = np.isfinite(numbers)
    if finite.all():
        return numbers
    if 2 * finite.sum() > len(cells):
        at = int(np.argmin(finite))
        raise InputError(f"{title!r} of sample {samples[at]!r} is {cells[at]!r}, not a number.")
    levels = np.array(_levels(cells))
    return (levels[:, None] == np.unique(levels)).astype(np.float64)
