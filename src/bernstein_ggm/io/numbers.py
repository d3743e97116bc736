"""Cells of text as numbers, with decimal commas and grouped thousands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import nan

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "#n/a", "#nv", "<na>", "-", ".", "?"]
)

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+−]?\d+)?")
_DIGITS = r"[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+"
_GROUPED = {mark: re.compile(_DIGITS.format(re.escape(mark))) for mark in ".,"}
_GROUPED_BY_ANY = re.compile(_DIGITS.format(r"[.,'’\s]"))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


@dataclass(frozen=True)
class NumberFormat:
    """How one table writes its numbers."""

    decimal: str = "."

    @classmethod
    def of(cls, cells: Iterable[str]) -> "NumberFormat":
        """The decimal mark that most cells prove; 1,234 alone proves nothing."""
        numbers = [cell.strip() for cell in islice(filter(looks_numeric, cells), 5000)]
        proofs, unsure = {".": 0, ",": 0}, {".": 0, ",": 0}
        whole = 0
        for number in numbers:
            mark = "," if number.rfind(",") > number.rfind(".") else "."
            if mark not in number:
                whole += number != "0" and len(number) <= 3
            elif not _GROUPED[mark].fullmatch(number):
                proofs[mark] += 1
            else:
                unsure[mark] += 1
        if any(proofs.values()):
            return cls(max(proofs, key=proofs.__getitem__))
        # Three digits after every mark: thousands if whole numbers stand beside them, since
        # decimals that lose their trailing zeros would come in other lengths too.
        mark = max(unsure, key=unsure.__getitem__)
        groups = unsure[mark] and 10 * whole > len(numbers) and (mark == "," or unsure[mark] > 30)
        return cls({".": ",", ",": "."}[mark] if groups else mark)

    def read(self, cell: str) -> float:
        """The number, or NaN if the cell holds anything else."""
        if self.decimal == "." and "_" not in cell:
            try:
                return float(cell)
            except ValueError:
                pass
        whole, mark, fraction = cell.strip().replace("−", "-").partition(self.decimal)
        if _GROUPED_BY_ANY.fullmatch(whole):
            whole = re.sub(r"[.,'’\s]", "", whole)
        if "." in whole or "_" in cell:
            return nan
        try:
            return float(f"{whole}.{fraction}" if mark else whole)
        except ValueError:
            return nan

    def read_all(self, cells: list[str]) -> list[float]:
        """`read` for many cells; quick where all are plain numbers."""
        joined = "\0".join(cells)
        if "_" not in joined and (self.decimal == "." or "." not in joined):
            quick = cells if self.decimal == "." else joined.replace(",", ".").split("\0")
            try:
                return list(map(float, quick))
            except ValueError:
                pass
        return list(map(self.read, cells))
