"""Lists of edges: two columns of names, DREAM gold standards, SIF and adjacency matrices."""

import re
from pathlib import Path

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.labels import plain
from bernstein_ggm.io.rows import read_rows, read_small_table

_NODE = "(gene|node|protein|vertex|interactor|name|id|symbol|var|v|x|officialsymbolinteractor)"
_SOURCE = re.compile(f"(source|from|regulator|tf|parent|bait){_NODE}?|{_NODE}[1a]")
_TARGET = re.compile(f"(target|to|child|prey){_NODE}?|{_NODE}[2b]")
_ABSENT, _PRESENT = re.compile(r"0([.,]0*)?|false|no"), re.compile(r"[-+]?1([.,]0*)?|true|yes")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)


def read_edge_list(path: Path) -> list[tuple[str, str]]:
    """The pairs of names, in the file's order. Pairs marked 0 in a 0/1 column are left out."""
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
    if len(body) == len(header) > 3 and all(_NUMBER.fullmatch(c) for row in body for c in row):
        return _from_matrix(header, body)
    source, target, has_header = _ends(header, body)
    rows = body if has_header else rows
    for row in rows:
        if not (row[source] and row[target]):
            raise InputError(f"The edge {' '.join(row).strip()!r} in {path} lacks a gene's name.")
    mark = max(source, target) + 1
    marks = {row[mark].lower() for row in rows} if mark < len(header) else {""}
    if all(_ABSENT.fullmatch(m) or _PRESENT.fullmatch(m) for m in marks):
        rows = [row for row in rows if _PRESENT.fullmatch(row[mark].lower())]
    return [(row[source], row[target]) for row in rows]


def _from_matrix(names: list[str], cells: list[list[str]]) -> list[tuple[str, str]]:
    return [
        (source, target)
        for source, row in zip(names, cells, strict=True)
        for target, cell in zip(names, row, strict=True)
        if cell and source != target and not _ABSENT.fullmatch(cell.lower())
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
        title and not _NUMBER.fullmatch(title) and all(_NUMBER.fullmatch(row[i]) for row in body)
        for i, title in enumerate(first)
    )
    return 0, 1, (bool(body) and over_numbers) or first[0].startswith("#")
