"""Reading an expression table: CSV, TSV, workbooks, GEO files, featureCounts output and h5ad."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.header import find_header
from bernstein_ggm.io.labels import NAME_TITLE, plain
from bernstein_ggm.io.numbers import NumberFormat, is_missing, looks_numeric
from bernstein_ggm.io.rows import Row, read_rows
from bernstein_ggm.io.table import Table

_HEAD_ROWS = 100
_BLOCK_CELLS = 200_000  # text takes many times the memory of numbers, so convert as it comes
_GEO = {"!series_matrix_table_": "GEO series matrix", "!dataset_table_": "GEO data set"}
_FEATURE_COUNTS = ["geneid", "chr", "start", "end", "strand", "length"]


def read_table(path: Path, sheet: str | None = None, *, progress: bool = False) -> Table:
    """The table in a file, for `prepare`."""
    if path.suffix.lower() == ".h5ad":
        from bernstein_ggm.io.h5ad import read_h5ad

        return read_h5ad(path)
    rows = read_rows(path, sheet, numeric=True)
    if progress:
        from tqdm import tqdm

        rows = iter(tqdm(rows, desc="Reading", unit=" rows", delay=2, leave=False))
    first = next(rows, None)
    if first is None:
        raise InputError(f"{path} is empty.")
    if first[1][0].lower().startswith(("!series_", "!sample_", "!dataset_", "^data")):
        return _read_geo(chain([first], rows), path)
    table = _read_cells(chain([first], rows), path)
    if [plain(title) for title in table.header[:6]] == _FEATURE_COUNTS:
        table.format, table.genes_in = "featureCounts table", "rows"
    return table


def _read_geo(rows: Iterator[Row], path: Path) -> Table:
    described: list[list[str]] = []
    for _, cells in rows:
        begin = cells[0].strip().lower()
        if begin.removesuffix("begin") in _GEO:
            break
        if begin.startswith("!sample_characteristics"):
            described.append(cells)
    else:
        raise InputError(f"{path} describes a GEO record but holds no table of values.")
    prefix = begin.removesuffix("begin")

    def until_end() -> Iterator[Row]:
        for count, row in enumerate(rows):
            if row[1][0].strip().lower() == f"{prefix}end":
                if count < 2:
                    raise InputError(
                        f"The table in {path} is empty. For sequencing studies, GEO keeps the "
                        "counts among the supplementary files."
                    )
                return
            yield row
        raise InputError(f"{path} stops before {prefix}end: the download is incomplete.")

    table = _read_cells(until_end(), path)
    table.format, table.genes_in = _GEO[prefix], "rows"
    others = [i for i, title in enumerate(table.header) if not plain(title).startswith("gsm")]
    if len(others) < len(table.header):
        table.annotation = others
    for cells in described:  # such as "batch: 2", for --batch and --covariates
        for column, cell in enumerate(cells[: len(table.header)]):
            title, colon, value = cell.partition(":")
            if colon:
                about = table.about_columns.setdefault(title.strip(), [""] * len(table.header))
                about[column] = value.strip()
    return table


def _read_cells(rows: Iterator[Row], path: Path) -> Table:
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(rows, _HEAD_ROWS)]
    header = find_header([cells for _, cells in head])
    if header is None or header.body == len(head):
        raise InputError(f"{path} holds no table of numbers.")
    titles, body = header.titles, head[header.body :]
    titles += [""] * (min(len(cells) for _, cells in body[-3:]) - len(titles))
    # Names such as 007 or 1.10 must stay as they are written.
    verbatim = {0} | {i for i, title in enumerate(titles) if NAME_TITLE.fullmatch(plain(title))}
    last_number = max(
        (i for i, cell in enumerate(body[0][1][: len(titles)]) if looks_numeric(cell)), default=0
    )
    whole = _whole_rows(chain(body, rows), len(titles), last_number, path)
    blocks = iter(lambda: list(islice(whole, max(50, _BLOCK_CELLS // len(titles)))), [])
    table = _convert(blocks, titles, verbatim)
    table.skipped = [" ".join(filter(None, cells)) for _, cells in head[: header.above]]
    return table


def _whole_rows(rows: Iterable[Row], width: int, needed: int, path: Path) -> Iterator[list[str]]:
    """Rows of the header's width. A row may lack annotation at its end, but no numbers."""
    for line, cells in rows:
        if len(cells) != width:
            cut_short = len(cells) <= needed and any(map(looks_numeric, cells[1:]))
            if cut_short or (any(map(str.strip, cells[width:])) and any(map(looks_numeric, cells))):
                raise InputError(
                    f"Line {line} of {path} ({cells[0][:40]!r}) has {len(cells)} cells, but the "
                    f"header has {width}."
                )
            cells = (cells + [""] * width)[:width]
        yield cells


def _convert(blocks: Iterator[list[list[str]]], titles: list[str], verbatim: set[int]) -> Table:
    first = next(blocks)
    spread = (row[1 :: 1 + len(row) // 100] for row in first[:: 1 + len(first) // 200])
    number = NumberFormat.of(chain.from_iterable(spread))
    parts, written = [], []
    start = 0
    for block in chain([first], blocks):
        values = np.empty((len(block), len(titles)))
        for column, cells in enumerate(zip(*block, strict=True)):
            values[:, column] = number.read_all(list(cells))
        kept = np.isnan(values)
        kept[:, list(verbatim)] = True
        for column in np.flatnonzero(kept.any(axis=0)).tolist():
            at = np.flatnonzero(kept[:, column])
            written.append((column, start + at, [block[i][column].strip() for i in at.tolist()]))
        parts.append(values)
        start += len(block)
    values = np.concatenate(parts)
    table = Table([*titles], values, {}, np.isnan(values), range(1, len(values) + 1))
    for column, at, strings in written:
        if column not in table.text:
            table.text[column] = np.full(len(values), None, dtype=object)
        table.text[column][at] = strings
        table.is_text[at, column] &= [not is_missing(cell) for cell in strings]
    return table
