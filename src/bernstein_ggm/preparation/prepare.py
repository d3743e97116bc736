"""The steps from a user's table to data that `infer` accepts, in their order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import Any, get_args

import numpy as np

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import AmbiguousInputError, InputError, unknown_choice
from bernstein_ggm.core.steps import Step, parse_steps
from bernstein_ggm.io.labels import listing
from bernstein_ggm.io.table import Columns, GenesIn, Table, text_columns
from bernstein_ggm.preparation import filters
from bernstein_ggm.preparation.design import batch_title, design_of
from bernstein_ggm.preparation.expression import Expression
from bernstein_ggm.preparation.gaps import filled
from bernstein_ggm.preparation.layout import Layout
from bernstein_ggm.preparation.matching import find_genes
from bernstein_ggm.preparation.matrix import as_matrix, prepare_matrix
from bernstein_ggm.preparation.order import canonical_order
from bernstein_ggm.preparation.orientation import proven_orientation
from bernstein_ggm.preparation.record import Prepared, Record, Values
from bernstein_ggm.preparation.scale import to_log_scale
from bernstein_ggm.transforms.adjust import adjust, design_basis
from bernstein_ggm.transforms.chain import apply_chain
from bernstein_ggm.transforms.margins import normalise

# As a first transform, these ask for what a kind of values gets anyway.
_LOG_STEPS: dict[str, Values] = {"log_cpm": "counts", "log": "linear"}


def prepare(
    frame: Any,
    *,
    genes_in: GenesIn | None = None,
    samples: Any = None,
    batch: str | None = None,
    covariates: Sequence[str] = (),
    genes: Iterable[object] | None = None,
    top: int | None = None,
    label_by: str | None = None,
    ignore: Sequence[str] = (),
    values: Values | None = None,
    transform: Any = (),
    n: int | None = None,
    seed: int = 0,
) -> Prepared:
    """Clean a DataFrame as `bernstein-ggm infer` cleans a file; the options are the same.

    `samples` is the sample sheet as a DataFrame, and `genes` a list of names. Unless `genes_in` or
    the labels say otherwise, a DataFrame has samples in rows. The result keeps the order of the
    genes that remain, but not of the samples; its `record` lists what was dropped or changed.
    """
    _check(genes_in, values, top, n)
    layout = Layout(Table.of(frame))
    layout.ignore(_names(ignore))
    wanted = None if genes is None else _names(genes)
    steps = parse_steps(transform)
    square = as_matrix(layout)
    if square is not None:
        if n is None:
            raise AmbiguousInputError(
                "The table is a correlation or covariance matrix. Give the number of samples "
                "behind it with --n."
            )
        if samples is not None or batch or covariates or label_by or values or steps:
            raise InputError(
                "A correlation matrix has no samples or annotation, so it takes no --samples, "
                "--batch, --covariates, --label-by, --values or --transform."
            )
        return prepare_matrix(layout, square, n, wanted, top)
    if n is not None:
        raise InputError("--n is for a correlation matrix, but the table is not a symmetric one.")

    sheet, covariates = _sheet(samples), _names(covariates)
    genes_in = _orientation(layout, genes_in, sheet, wanted, ask=isinstance(frame, Table))
    own_design = [batch, *covariates] if sheet is None else []
    table = layout.expression(genes_in, list(filter(None, [label_by, *own_design])))
    if label_by is not None:
        filters.label_genes(table, label_by)
    in_table = find_genes(wanted, table.genes, table.ids) if wanted else {}
    filters.drop_uninformative(table)
    design = design_of(table, sheet, batch, covariates)
    values, steps = _without_double_log(values, steps)
    to_log_scale(table, values)
    filters.drop_unmeasured(table)
    if wanted is not None:
        filters.keep_listed(table, wanted, in_table)
    filters.drop_repeats(table)
    if top is not None:
        filters.keep_top(table, top)
    filters.require_size(len(table.genes))
    return _finished(table, design, steps, seed)


def _finished(table: Expression, design: Dataset, steps: list[Step], seed: int) -> Prepared:
    """Fill the gaps, transform and adjust."""
    record, basis = table.record, design_basis(design)
    complete = filled(table, basis)
    explained = np.ptp(complete, axis=0) == 0
    table.drop_genes(explained, "explained", "constant, apart from batches and covariates")
    before = replace(design, values=complete[:, ~explained], names=tuple(table.genes))
    if steps:
        after = apply_chain(before, steps, seed)
    else:
        after = _normalised(before, basis.shape[1], record)
    after = adjust(after)
    # RIC and StARS pair and draw samples by their place, so the file must not decide that.
    order = canonical_order(complete[:, ~explained])[0].tolist()
    samples = tuple(table.samples[i] for i in order)
    if basis.shape[1]:
        raw = np.where(np.isnan(table.values), np.nanmean(table.values, axis=0), table.values)
        record.unadjusted = Dataset(raw[order], samples=samples)
    record.batch_title = record.batch_title or batch_title(table.about_samples)
    if record.batch_title is not None:
        batches = design.batches or table.about_samples[record.batch_title]
        record.batches = [str(batches[i]) for i in order]
    record.ids = table.ids
    return Prepared(
        after.values[order],
        after.names,
        samples,
        lost_df=after.lost_df,
        correlation_kind=after.correlation_kind,
        record=record,
    )


def _normalised(data: Dataset, design_df: int, record: Record) -> Dataset:
    """`auto_normal`, which must leave enough samples for the adjustment that follows."""
    result, scored, set_aside = normalise(replace(data, lost_df=design_df))
    what = "Genes that are clearly not Gaussian, replaced by normal scores of their ranks"
    record.note("normal_scores", what, compress(data.names or (), scored))
    what = "Samples set aside as outliers: far from all others, across many genes"
    record.note("outlying", what, ((data.samples or ())[i] for i in set_aside))
    return replace(result, lost_df=len(set_aside))


def _orientation(
    layout: Layout,
    given: GenesIn | None,
    sheet: Columns | None,
    wanted: list[str] | None,
    ask: bool,
) -> GenesIn:
    found: tuple[GenesIn, str] | None
    if given is not None:
        found = given, "as given"
    elif layout.table.genes_in is not None:
        found = layout.table.genes_in, f"as in every {layout.table.format}"
    else:
        rows, columns = (list(map(str, axis.names)) for axis in (layout.rows, layout.columns))
        found = proven_orientation(rows, columns, layout.corner, sheet, wanted)
    if found is None and ask:
        named = (
            f"the rows ({listing(layout.rows.data_names[:2])}, ...)" if layout.named else "the rows"
        )
        raise AmbiguousInputError(
            f"The labels do not prove whether {named} or the columns "
            f"({listing(layout.columns.data_names[:2])}, ...) are the genes. Give --genes-in rows "
            "or --genes-in columns."
        )
    genes_in, reason = found or ("columns", "as usual in a DataFrame")
    layout.record.orientation = f"genes in {genes_in} ({reason})"
    return genes_in


def _without_double_log(
    values: Values | None, steps: list[Step]
) -> tuple[Values | None, list[Step]]:
    """A chain that takes logarithms itself must not get a table that was logged already."""
    if steps and steps[0][0] in _LOG_STEPS and not steps[0][1]:
        return values or _LOG_STEPS[steps[0][0]], steps[1:]
    if values is None and any(name in _LOG_STEPS for name, _ in steps):
        return "log", steps
    return values, steps


def _sheet(samples: Any) -> Columns | None:
    if samples is None or isinstance(samples, dict):
        return samples and {str(t): [str(c) for c in cells] for t, cells in samples.items()}
    if not hasattr(samples, "columns"):
        raise InputError(f"samples must be a DataFrame, not {type(samples).__name__}.")
    if samples.index.name is None and samples.index.dtype.kind in "iu":
        return text_columns(samples) | {"": [str(name) for name in samples.index]}
    return {"": [str(name) for name in samples.index]} | text_columns(samples)


def _names(given: Iterable[object]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(map(str, given)))


def _check(genes_in: object, values: object, top: object, n: object) -> None:
    for name, value, literal in (("genes_in", genes_in, GenesIn), ("values", values, Values)):
        if value is not None and value not in get_args(literal):
            raise InputError(unknown_choice(name, value, get_args(literal)))
    for name, value in (("top", top), ("n", n)):
        if value is not None and (not isinstance(value, int | Integral) or int(value) < 2):
            raise InputError(f"{name} must be a whole number from 2 up, not {value!r}.")
