"""Samples by genes, while they are being cleaned."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import compress

from bernstein_ggm.core.arrays import Floats, Mask
from bernstein_ggm.core.dataset import MIN_SAMPLES_BY_DEFAULT
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.table import Columns
from bernstein_ggm.preparation.record import Record

MAX_GENES = 25_000


@dataclass
class Expression:
    values: Floats  # samples in rows; NaN where missing
    undetected: Mask  # zeros, and other values at a detection floor
    samples: list[Hashable]
    genes: list[Hashable]
    ids: list[Hashable]  # the genes' names in the table, whatever they are labelled by
    about_samples: Columns
    about_genes: Columns
    record: Record

    def drop_genes(self, dropped: Mask, kind: str, why: str, advice: str = "") -> None:
        if not dropped.any():
            return
        self.record.note(kind, f"Genes dropped: {why}", compress(self.genes, dropped))
        kept = ~dropped
        self.values, self.undetected = self.values[:, kept], self.undetected[:, kept]
        self.genes, self.ids = list(compress(self.genes, kept)), list(compress(self.ids, kept))
        self.about_genes = _kept(self.about_genes, kept)
        require_genes(len(self.genes), f" after dropping {dropped.sum():,} ({why}){advice}")

    def drop_samples(self, dropped: Mask, kind: str, why: str) -> None:
        if not dropped.any():
            return
        self.record.note(kind, f"Samples dropped: {why}", compress(self.samples, dropped))
        kept = ~dropped
        self.values, self.undetected = self.values[kept], self.undetected[kept]
        self.samples = list(compress(self.samples, kept))
        self.about_samples = _kept(self.about_samples, kept)
        require_samples(len(self.samples), f" after dropping {dropped.sum():,} ({why})")


def require_genes(count: int, when: str) -> None:
    if count < 2:
        raise InputError(f"A network needs at least 2 usable genes, but there are {count}{when}.")


def require_samples(count: int, when: str) -> None:
    if count < MIN_SAMPLES_BY_DEFAULT:
        raise InputError(
            f"A network needs at least {MIN_SAMPLES_BY_DEFAULT} samples, "
            f"but there are {count}{when}."
        )


def _kept(columns: Columns, kept: Mask) -> Columns:
    return {title: list(compress(cells, kept)) for title, cells in columns.items()}
