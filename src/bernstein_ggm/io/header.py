"""Finding a table's header among its first rows."""

from statistics import median
from typing import NamedTuple

from bernstein_ggm.io.labels import COUNTER_TITLE, NAME_TITLE, plain
from bernstein_ggm.io.numbers import is_missing, looks_numeric

# Only so many cells of a row are looked at.
_WIDEST = 300


class Header(NamedTuple):
    titles: list[str]
    above: int  # how many rows stand above the header
    body: int  # the first row below it


def find_header(rows: list[list[str]]) -> Header | None:
    """The row with the most distinct titles above the numbers; None if there are no numbers."""
    counts = [sum(map(looks_numeric, row[:_WIDEST] + row[_WIDEST:][-_WIDEST:])) for row in rows]
    if not any(counts):
        return None
    usual = median(count for count in [*counts[len(counts) // 2 :], max(counts)] if count)
    first = next(i for i, count in enumerate(counts) if 2 * count > usual)
    width = int(median(_used_width(row) for row in rows[first:]))
    wide = [i for i in range(first) if 2 * sum(map(bool, rows[i])) > min(width, usual + 1)]
    wide = [i for i in wide if not rows[i][0].startswith("#") or i == first - 1]
    best = max(wide, key=lambda i: _fitness(rows[i], width), default=None)
    repeats = best is None or 2 * len(set(rows[best])) <= width
    if repeats and _names_columns(rows[first], rows[first + 1 :], best is None):
        best = first
    if best is None:
        return Header([""] * max(map(len, rows)), first, first)
    return Header(_with_corner(rows[best], rows[max(first, best + 1) :]), best, best + 1)


def _used_width(row: list[str]) -> int:
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def _fitness(row: list[str], width: int) -> tuple[bool, int]:
    """A title that is cut into words can be wide, but seldom as wide as the table."""
    return _used_width(row) - width >= -1 and not row[0].startswith("# "), len(set(row[1:]) - {""})


def _names_columns(row: list[str], below: list[list[str]], only_candidate: bool) -> bool:
    """Whether a row of numbers is a header of numeric ids, or the first row of data."""
    corner = plain(row[0])
    if not below or _used_width(row) + 1 == min(map(_used_width, below)):
        return True
    if only_candidate and (NAME_TITLE.fullmatch(corner) or COUNTER_TITLE.fullmatch(corner)):
        return True
    numbers = [cell for cell in row if looks_numeric(cell)]
    if not all(cell.isdigit() for cell in numbers):
        return False
    if any(looks_numeric(c) and not c.isdigit() for other in below for c in other[1:_WIDEST]):
        return True
    is_word = not any(map(str.isdigit, corner)) and len(set(numbers)) == len(numbers)
    return only_candidate and (is_word or sorted(set(numbers), key=int) == numbers)


def _with_corner(header: list[str], body: list[list[str]]) -> list[str]:
    """R writes no title above the row names, which leaves the header one cell short."""
    used = _used_width(header)
    widest = max(map(_used_width, body), default=0)
    if widest == used + 1 and header[0]:
        lacks_cell = all(len(row) > len(header) for row in body if _used_width(row) > 1)
        filled = 2 * sum(_used_width(row) == widest for row in body) > len(body)
        over_names = not any(looks_numeric(row[0]) or is_missing(row[0]) for row in body[:3])
        if filled and (lacks_cell or over_names) and not NAME_TITLE.fullmatch(plain(header[0])):
            return ["", *header[:used]]
    return header
