"""An order of samples and genes that does not depend on the file's order, names or units."""

import numpy as np

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.correlation import ranks


def canonical_order(values: Floats) -> tuple[Indices, Indices]:
    """The samples and the genes, sorted by hashes of the ranks within each gene."""
    places = (2 * ranks(np.nan_to_num(values, nan=-np.inf))).astype(np.uint64)
    mixed = _scrambled(places)
    sample_keys = _scrambled(mixed.sum(axis=1))
    gene_keys = _scrambled((mixed * sample_keys[:, None]).sum(axis=0))
    return np.argsort(sample_keys + (mixed * gene_keys).sum(axis=1)), np.argsort(gene_keys)


def _scrambled(numbers: Indices) -> Indices:
    for _ in range(2):
        numbers = numbers * np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(29)
    return numbers
