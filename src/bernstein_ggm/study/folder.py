"""The folder that a run works in."""

from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.sources import PACKAGE, digest
from bernstein_ggm.io.atomic import PARTIAL_SUFFIX
from bernstein_ggm.study.finals import ORDERS


@cache  # keeps the lock for the life of the process
def claim_folder(root: Path) -> FileLock:
    """Shut other runs out, and clear away what killed ones left. The lock dies with its process."""
    results = root / "results"
    results.mkdir(parents=True, exist_ok=True)
    lock = FileLock(results / ".lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is at work in {results.resolve()}. Wait for it, or use --directory."
        ) from None
    for leftover in results.rglob(f".*{PARTIAL_SUFFIX}"):
        if leftover.is_file():
            leftover.unlink(missing_ok=True)
    return lock


@cache
def import_path() -> str:
    """A folder that holds this package and no other, for jobs that run in a conda environment."""
    if PACKAGE.parent.name == "src":
        return str(PACKAGE.parent)
    folder = Path(ORDERS, f"import-{digest(PACKAGE)}").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / PACKAGE.name).exists():
        (folder / PACKAGE.name).symlink_to(PACKAGE)
    return str(folder)
