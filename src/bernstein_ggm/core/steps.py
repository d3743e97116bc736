"""A method's name with its options, as written in a config or a call."""

from collections.abc import Mapping
from typing import Any

from bernstein_ggm.core.errors import InputError

Step = tuple[str, dict[str, Any]]


def canonical(word: Any) -> Any:
    """Reads "Scale-Free" as "scale_free". A user's "module:function" is left as it is."""
    if not isinstance(word, str) or ":" in word:
        return word
    return word.strip().lower().replace("-", "_")


def parse_step(written: Any) -> Step:
    """Read "log" or {"name": "log", "offset": 1}."""
    if isinstance(written, str):
        return canonical(written), {}
    if isinstance(written, Mapping) and isinstance(written.get("name"), str):
        options = {key: value for key, value in written.items() if key != "name"}
        return canonical(written["name"]), options
    raise InputError(f"Expected a method's name, or `name` with options; found {written!r}.")


def parse_steps(written: Any) -> list[Step]:
    """Read one step or a list of steps."""
    return [parse_step(s) for s in (written if isinstance(written, list | tuple) else [written])]
