"""Sample sheets and gene lists."""

from collections import Counter
from pathlib import Path

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.labels import GENE_TITLE, NAME_TITLE, plain
from bernstein_ggm.io.numbers import looks_numeric
from bernstein_ggm.io.rows import read_rows, read_small_table
from bernstein_ggm.io.table import Columns


def read_sample_sheet(path: Path) -> Columns:
    """The columns by their titles."""
    rows = read_small_table(path)
    if len(rows) < 2 or len(rows[0]) < 2:
        raise InputError(f"The sample sheet {path} needs a header, names and one more column.")
    start = max(range(min(len(rows) - 1, 30)), key=lambda i: _likeness_to_header(rows[i]))
    repeated = [title for title, count in Counter(rows[start]).items() if title and count > 1]
    if repeated:
        raise InputError(f"The sample sheet {path} has two columns called {repeated[0]!r}.")
    return {title: cells for title, *cells in zip(*rows[start:], strict=True)}


def _likeness_to_header(row: list[str]) -> tuple[bool, bool]:
    known = any(NAME_TITLE.fullmatch(title) or title == "batch" for title in map(plain, row))
    return known and any(row[1:]), all(row[1:])


def read_gene_list(path: Path) -> list[str]:
    """The columns that are titled as genes; without such a title, every cell but scores."""
    rows = [[cell.strip() for cell in cells] for _, cells in read_rows(path)]
    rows = [row for row in rows if not row[0].startswith("#")]
    if len(rows) == 1 and len(rows[0]) == 1:
        rows = [rows[0][0].split()]
    for start, row in enumerate(rows[:10]):
        for pattern in (GENE_TITLE, NAME_TITLE):
            titled = [i for i, title in enumerate(row) if pattern.fullmatch(plain(title))]
            below = [other for other in rows[start + 1 :] if titled and len(other) == len(row)]
            if 2 * len(below) > len(rows) - start - 1:
                return _names([[other[i] for i in titled] for other in below], path)
    if len(rows) > 1:
        rows = [[row[0], *(cell for cell in row[1:] if not looks_numeric(cell))] for row in rows]
    return _names(rows, path)


def _names(rows: list[list[str]], path: Path) -> list[str]:
    names = [cell for row in rows for cell in row if cell]
    if not names:
        raise InputError(f"The gene list {path} is empty.")
    return names
