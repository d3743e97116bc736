"""Sample sheets and gene lists."""

from collections import Counter
from pathlib import Path

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.labels import GENE_TITLE, NAME_TITLE, plain
from bernstein_ggm.io.rows import read_rows, read_small_table
from bernstein_ggm.io.table import Columns


def read_sample_sheet(path: Path) -> Columns:
    """The columns by their titles. The header is the first row that is about as full as any."""
    rows = read_small_table(path)
    filled = [len(set(row) - {""}) for row in rows[:20]]
    if len(rows) < 2 or max(filled) < 2:
        raise InputError(f"The sample sheet {path} needs a header, names and one more column.")
    titled = (i for i, row in enumerate(rows[:20]) if all(row[1:]) and filled[i] > 1)
    start = next(titled, filled.index(max(filled)))
    repeated = [title for title, count in Counter(rows[start]).items() if title and count > 1]
    if repeated:
        raise InputError(f"The sample sheet {path} has two columns called {repeated[0]!r}.")
    return {title: cells for title, *cells in zip(*rows[start:], strict=True)}


def read_gene_list(path: Path) -> list[str]:
    """The columns that are titled as genes; without such a title, every cell of the file."""
    rows = [[cell.strip() for cell in cells] for _, cells in read_rows(path)]
    rows = [row for row in rows if not row[0].startswith("#")]
    if len(rows) == 1 and len(rows[0]) == 1:
        rows = [rows[0][0].split()]
    for start, row in enumerate(rows[:10]):
        for pattern in (GENE_TITLE, NAME_TITLE):
            titled = [i for i, title in enumerate(row) if pattern.fullmatch(plain(title))]
            below = [other for other in rows[start + 1 :] if titled and len(other) == len(row)]
            if 2 * len(below) > len(rows) - start - 1:
                return [other[i] for other in below for i in titled if other[i]]
    if not rows:
        raise InputError(f"The gene list {path} is empty.")
    return [cell for row in rows for cell in row if cell]
