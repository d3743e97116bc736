"""Block files: one record per replicate, streamed so that memory does not grow with the block."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bernstein_ggm.io.atomic import atomic


def write_block(destination: Path, records: Iterable[Any]) -> None:
    with atomic(destination) as temporary, temporary.open("wb") as file:
        for record in records:
            pickle.dump(record, file, protocol=5)


def read_block(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def first_record(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)
