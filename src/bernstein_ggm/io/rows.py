"""The rows of a text file or a workbook, as cells of text. Every reader starts here."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from statistics import median

from charset_normalizer import from_bytes

from bernstein_ggm.core.errors import InputError

# The number of a line in its file, and its cells.
Row = tuple[int, list[str]]

SEPARATORS = "\t;,|"
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WHOLE_CELL = re.compile(r"[^\t;,|]*|[-+−\d.,eE ]+")


def read_rows(path: Path, sheet: str | None = None, *, numeric: bool = False) -> Iterator[Row]:
    """The rows that hold anything. Spaces around a cell are left for the caller to strip.

    Of a workbook, this reads `sheet`; else the sheet of numbers if `numeric`; else the first.
    """
    content = _read_bytes(path)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        from bernstein_ggm.io.workbook import sheet_rows

        rows = sheet_rows(content, path, sheet, numeric)
    elif sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    else:
        rows = _split(_decode(content, path), path)
    return (row for row in rows if any(map(str.strip, row[1])))


def read_small_table(path: Path) -> list[list[str]]:
    """Stripped cells, without empty columns or a title, padded to one width.

    A header that lacks its corner cell, as R writes it, gets an empty one.
    """
    rows = [[cell.strip() for cell in cells] for _, cells in read_rows(path)]
    if not rows:
        raise InputError(f"{path} is empty.")
    if any(any(row[1:]) for row in rows):
        rows = list(dropwhile(lambda row: not any(row[1:]), rows))
    rows = [r for i, r in enumerate(rows) if not _is_comment(r, rows[i + 1 : i + 2])]
    below = [row for row in rows[1:] if any(row[1:])]
    if below and {len(row) for row in below} == {len(rows[0]) + 1} and below[0][-1]:
        rows[0].insert(0, "")
    width = max(map(len, rows), default=0)
    columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    return [list(row) for row in zip(*filter(any, columns), strict=True)]


def _is_comment(row: list[str], following: list[list[str]]) -> bool:
    """A line that starts with # is a header only if it is as wide as the data right below it."""
    if not row[0].startswith("#"):
        return False
    return not following or following[0][0].startswith("#") or len(following[0]) != len(row)


def _read_bytes(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if content.startswith(_GZIP) else content
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _decode(content: bytes, path: Path) -> str:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{path} is not a text file or a workbook.")
    return text


def _split(text: str, path: Path) -> Iterator[Row]:
    separator = _separator(text)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    start = 1
    try:
        for cells in reader:
            # A cell may hold a line break, but one that holds whole rows began with a stray quote.
            if reader.line_num > start and any(
                "\n" in cell and cell.count(separator) > 6 for cell in cells
            ):
                raise csv.Error
            if start > 1 or not re.fullmatch("sep=.?", separator.join(cells)):  # Excel's hint
                yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Line {start} of {path} opens a quote that it does not close.") from None


def _separator(text: str) -> str:
    """The separator that cuts the last lines into the most whole cells, or else a space."""
    tail = re.split(r"[\r\n]+", text[-2_000_000:].rstrip(SEPARATORS + " \r\n"))[-30:]
    lines = [line[:2000] for line in tail if line.strip(SEPARATORS + " ")] or [""]

    def whole_cells(separator: str) -> float:
        unquoted = (re.sub(r'"[^"]*"', "x", line).split(separator) for line in lines)
        return median(
            1 + sum(bool(_WHOLE_CELL.fullmatch(cell)) for cell in cells) if len(cells) > 1 else 0
            for cells in unquoted
        )

    best = max(SEPARATORS, key=whole_cells)
    if whole_cells(best):
        return best
    return " " if 2 * sum(" " in line.strip() for line in lines) > len(lines) else "\t"
