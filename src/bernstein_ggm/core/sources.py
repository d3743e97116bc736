"""Digests of source code, so that nothing made by other code is ever reused."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
NUMERICAL_LIBRARIES = ("numpy", "scipy", "numba")  # their versions can change a result too

# A new row in the table of methods changes no existing result.
_NAMES_ONLY = {PACKAGE / "__init__.py", PACKAGE / "core" / "methods.py"}


def digest(*parts: Any) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:12]


@cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def source_digest(module: str) -> str:
    """A digest of a module and of all that it imports, directly or not, from its own project."""
    if module.startswith(f"{PACKAGE.name}."):
        root, start = PACKAGE.parent, _module_file(PACKAGE.parent, module)
    else:
        spec = find_spec(module)
        start = Path(spec.origin) if spec and spec.origin and spec.has_location else None
        depth = module.count(".") + (start is not None and start.name == "__init__.py")
        root = start.parents[depth] if start else Path.cwd()
    found: set[Path] = set()
    waiting = [start] if start else []
    while waiting:
        file = waiting.pop()
        if file not in found and file not in _NAMES_ONLY:
            found.add(file)
            waiting.extend(_imported_files(root, file))
    return digest(sorted(file_digest(file) for file in found))


def _module_file(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((f for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()), None)


@cache
def _imported_files(root: Path, file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    package = file.relative_to(root).parts[:-1]
    modules = set(_imported_modules(ast.parse(file.read_bytes()), package))
    if root.name.endswith("-packages"):  # the neighbours of an installed package are not its own
        modules = {module for module in modules if module.split(".")[:1] == list(package[:1])}
    return [found for module in modules if (found := _module_file(root, module))]


def _imported_modules(tree: ast.AST, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else ()
            base = [*parents, node.module] if node.module else [*parents]
            yield from (".".join([*base, alias.name]) for alias in node.names)
            if base:
                yield ".".join(base)
