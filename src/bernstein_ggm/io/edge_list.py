"""Lists of edges: two columns of names, DREAM gold standards, SIF and adjacency matrices."""

import re
from math import isnan
from pathlib import Path

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.labels import plain
from bernstein_ggm.io.numbers import NumberFormat, looks_numeric
from bernstein_ggm.io.rows import read_rows, read_small_table

_NODE = "(gene|node|protein|vertex|interactor|name|id|symbol|var|v|x|officialsymbolinteractor)"
_SOURCE = re.compile(f"(source|from|regulator|tf|parent|bait){_NODE}?|{_NODE}[1a]")
_TARGET = re.compile(f"(target|to|child|prey){_NODE}?|{_NODE}[2b]")
_WORDS = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}


def read_edge_list(path: Path) -> list[tuple[str, str]]:
    """The pairs of names, in the file's order. Pairs followed by a 0 are left out."""
    edges = _from_sif(path) if ".sif" in path.suffixes else _from_table(path)
    if not edges:
        raise InputError(f"{path} holds no edges. Each line needs the names of two genes.")
    return edges


def _from_sif(path: Path) -> list[tuple[str, str]]:
    lines = (cells if len(cells) > 1 else cells[0].split() for _, cells in read_rows(path))
    rows = ([cell.strip() for cell in cells] for cells in lines)
    return [(row[0], target) for row in rows for target in row[2:] if target]


def _from_table(path: Path) -> list[tuple[str, str]]:
    rows = [row for row in read_small_table(path) if any(row[1:])]
    if not rows:
        return []
    header, body = rows[0], rows[1:]
    if len(body) > 2 and header[1:] == [row[0] for row in body]:
        return _from_matrix(header[1:], [row[1:] for row in body])
    if len(body) == len(header) > 3 and all(looks_numeric(c) for row in body for c in row):
        return _from_matrix(header, body)
    source, target, has_header = _ends(header, body)
    rows = body if has_header else rows
    for row in rows:
        if not (row[source] and row[target]):
            raise InputError(f"The edge {' '.join(row).strip()!r} in {path} lacks a gene's name.")
    after = max(source, target) + 1
    marks = _marks([row[after] if after < len(row) else "" for row in rows])
    if 0 in marks and 2 * sum(mark in (0, 1) for mark in marks) > len(marks):
        unclear = [row for row, mark in zip(rows, marks, strict=True) if isnan(mark)]
        if unclear:
            raise InputError(f"The pair {' '.join(unclear[0])!r} in {path} is not marked 0 or 1.")
    return [(row[source], row[target]) for row, mark in zip(rows, marks, strict=True) if mark != 0]


def _marks(cells: list[str]) -> list[float]:
    number = NumberFormat.of(cells)
    return [_WORDS[c.lower()] if c.lower() in _WORDS else number.read(c) for c in cells]


def _from_matrix(names: list[str], cells: list[list[str]]) -> list[tuple[str, str]]:
    return [
        (source, target)
        for source, row in zip(names, cells, strict=True)
        for target, mark in zip(names, _marks(row), strict=True)
        if source != target and abs(mark) > 0
    ]


def _ends(first: list[str], body: list[list[str]]) -> tuple[int, int, bool]:
    """The columns of the two names, and whether the first row is a header."""
    elsewhere = {cell for row in body for cell in row}
    titles = [plain(cell) if cell not in elsewhere else "" for cell in first]
    sources = [i for i, title in enumerate(titles) if _SOURCE.fullmatch(title)]
    targets = [i for i, title in enumerate(titles) if _TARGET.fullmatch(title)]
    # gene1 and gene2 are nodes, not titles, where the other rows hold gene3 and gene4.
    stems = {re.sub(r"\d+$", "#", cell) for cell in elsewhere}
    if sources and targets and re.sub(r"\d+$", "#", first[sources[0]]) not in stems:
        return sources[0], targets[0], True
    if not first[0] and len(first) > 2:  # row numbers from R or pandas
        return 1, 2, True
    over_numbers = any(
        title and not looks_numeric(title) and all(looks_numeric(row[i]) for row in body)
        for i, title in enumerate(first)
    )
    names_recur = first[0] in elsewhere or first[1] in elsewhere
    return 0, 1, first[0].startswith("#") or (bool(body) and over_numbers and not names_recur)
