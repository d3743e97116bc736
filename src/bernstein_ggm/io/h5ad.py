"""AnnData files, which hold samples in rows."""

import warnings
from pathlib import Path

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.table import Table, text_columns

# The values are made dense, at 8 bytes each.
MOST_CELLS = 100_000_000


def read_h5ad(path: Path) -> Table:
    """`X`, with `obs` and `var` as annotation."""
    try:
        import anndata
    except ImportError:
        raise InputError("Reading h5ad needs anndata: pip install 'bernstein-ggm[h5ad]'.") from None
    with warnings.catch_warnings(action="ignore"):
        try:
            stored = anndata.read_h5ad(path, backed="r")
            frame = (
                stored.to_memory().to_df() if stored.n_obs * stored.n_vars <= MOST_CELLS else None
            )
            stored.file.close()
        except (OSError, KeyError, TypeError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"{path} cannot be read as an h5ad file ({reason}).") from None
    if frame is None:
        raise InputError(
            f"{path} holds {stored.n_obs:,} × {stored.n_vars:,} values, and the limit is "
            f"{MOST_CELLS:,}. Sum the cells per sample, or save a subset."
        )
    table = Table.of(frame)
    table.format, table.genes_in = "h5ad file", "columns"
    table.about_rows, table.about_columns = text_columns(stored.obs), text_columns(stored.var)
    return table
