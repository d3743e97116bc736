"""A correlation or covariance matrix in place of samples."""

from collections.abc import Collection

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.preparation import filters
from bernstein_ggm.preparation.expression import Expression, require_samples
from bernstein_ggm.preparation.layout import Layout
from bernstein_ggm.preparation.matching import find_genes, match_samples
from bernstein_ggm.preparation.record import Prepared


def as_matrix(layout: Layout) -> Floats | None:
    """The table's numbers, if they are a symmetric matrix or one triangle of it."""
    rows, columns = layout.rows.data, layout.columns.data
    if len(rows) != len(columns) or len(rows) < 2:
        return None
    names = ([str(name) for name in axis.data_names] for axis in (layout.columns, layout.rows))
    order = [place for place in match_samples(*names) if place is not None]
    same_names = layout.named and len(set(order)) == len(rows)
    square = layout.table.values[np.ix_(rows[order] if same_names else rows, columns)]
    square = np.where(np.isnan(square), square.T, square)
    known = np.isfinite(square)
    if 2 * known.sum() < known.size or np.ptp(square[known]) == 0:
        return None
    if not np.nan_to_num(square.diagonal()).any() and np.abs(square[known]).max() <= 1:
        np.fill_diagonal(square, 1)  # correlations are often saved without their diagonal
    with np.errstate(all="ignore"):
        spreads = np.sqrt(np.abs(square.diagonal()))
        symmetric = not (np.abs(square - square.T) > 1e-3 * np.outer(spreads, spreads)).any()
    symmetric = symmetric and bool(np.isfinite(spreads).any())
    return square if symmetric or (same_names and (square.diagonal() == 1).all()) else None


def prepare_matrix(
    layout: Layout, square: Floats, n: int, wanted: Collection[str] | None, top: int | None
) -> Prepared:
    require_samples(n, " by --n")
    layout.numbers("gene", "gene")
    record, genes = layout.record, layout.columns.data_names
    record.format, record.orientation = "correlation or covariance matrix", "genes by genes"
    record.samples_read, record.genes_read = n, len(genes)
    # The filters see one row: each gene's place in the matrix.
    places = np.arange(len(genes), dtype=np.float64)[None]
    table = Expression(places, places < 0, [], genes, genes, {}, {}, record)
    in_table = find_genes(wanted or (), genes)
    constant = ~(square.diagonal() > 0) | (np.isfinite(square).sum(axis=0) < 2)
    table.drop_genes(constant, "constant", "constant")
    repeats = filters.later_copies([str(gene) for gene in table.genes], table.values[0].tolist())
    table.drop_genes(repeats, "repeated", "repeats of a name, of which the first is kept")
    if wanted is not None:
        filters.keep_listed(table, wanted, in_table)
    if top is not None:
        variances = square.diagonal()[table.values[0].astype(int)]
        if np.ptp(variances) < 1e-6 * variances.max():
            raise InputError("--top needs variances, which a correlation matrix lacks.")
        filters.keep_top(table, top, variances)
    filters.require_size(len(table.genes))
    kept = table.values[0].astype(int)
    square = square[np.ix_(kept, kept)]
    if np.isnan(square).any():
        one, other = (str(table.genes[i]) for i in np.argwhere(np.isnan(square))[0])
        raise InputError(f"The matrix has no value for the genes {one!r} and {other!r}.")
    data = Dataset.from_correlation(square, n)
    record.ids = table.ids
    return Prepared(data.values, tuple(table.genes), summary=data.summary, record=record)
