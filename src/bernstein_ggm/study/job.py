"""Running one workflow job: its order comes as JSON, and a failure is one readable message."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bernstein_ggm.core.errors import InputError, MethodError
from bernstein_ggm.io.atomic import write_text
from bernstein_ggm.io.blocks import read_block, write_block


@dataclass(frozen=True)
class Replicate:
    seed: int
    scenario: str
    p: int
    index: int

    def seed_for(self, stage: str) -> int:
        """Blocks, cores, order and the other scenarios play no part in it."""
        key = json.dumps([self.seed, self.scenario, self.p, self.index, stage])
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) >> 1


def run_stage(stage: Callable[..., Any]) -> None:
    """Call the stage for each replicate of a block. Arguments: ORDER OUTPUT [INPUT ...]."""
    order = json.loads(sys.argv[1])
    output, *inputs = map(Path, sys.argv[2:])

    def records() -> Iterator[Any]:
        for index, *given in zip(range(*order["block"]), *map(read_block, inputs), strict=True):
            with _reporting(f"{order['cell']}, replicate {index}: "):
                replicate = Replicate(order["seed"], order["scenario"], order["p"], index)
                record = stage(replicate, *given, **order["settings"])
            yield record

    with _reporting():
        write_block(output, records())


def run_final(task: Callable[..., None]) -> None:
    """Build files of fixed names, then stamp them with the order's digest. Argument: ORDER_FILE.

    The stamp is absent while they are written, so a kill cannot leave a mixture that looks whole.
    """
    from filelock import FileLock

    order = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    stamp = Path(order["stamp"])
    # The lock holds off a job that outlived its killed run.
    with _reporting(), FileLock(stamp.with_name(".lock")):
        stamp.unlink(missing_ok=True)
        task(**order["settings"])
        write_text(stamp, order["digest"])


@contextmanager
def _reporting(where: str = "") -> Iterator[None]:
    try:
        yield
    except (InputError, MethodError, OSError) as error:
        sys.exit(f"{where}{error}")
