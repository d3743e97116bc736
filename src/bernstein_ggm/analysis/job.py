"""What to do with one table: the options of `bernstein-ggm infer`, or an entry of `tables:`."""

import json
import shlex
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.steps import parse_steps

if TYPE_CHECKING:
    from bernstein_ggm.selection.fit import Fit

OUTPUTS = ("edges.csv", "network.graphml", "report.html")

# A transform's name, or a mapping of `name` and options.
Transform = str | dict[str, Any]


@dataclass(frozen=True)
class TableJob:
    """Each field is the option of that name; docs/your-data.md explains them."""

    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    table: Path
    genes_in: Literal["rows", "columns"] | None = None
    sheet: str | None = None
    label_by: str | None = None
    ignore: tuple[str, ...] = ()
    values: Literal["counts", "linear", "log"] | None = None
    n: int | None = None
    samples: Path | None = None
    batch: str | None = None
    covariates: tuple[str, ...] = ()
    genes: Path | None = None
    top: int | None = None
    transform: Transform | tuple[Transform, ...] = ()
    estimator: str | None = None
    select: str | None = None
    penalty: float | None = None
    options: dict[str, Any] = field(default_factory=dict)
    reference: Path | None = None
    seed: int = 0

    def input_files(self) -> list[Path]:
        files = (self.table, self.samples, self.genes, self.reference)
        return [file for file in files if file is not None]

    def check(self) -> None:
        """Refuse what cannot work, without reading any file."""
        from bernstein_ggm.core import registry

        for name, value, least in (("top", self.top, 2), ("n", self.n, 2), ("seed", self.seed, 0)):
            if value is not None and value < least:
                raise InputError(f"--{name} must be at least {least}, not {value}.")
        for name, options in parse_steps(self.transform):
            registry.checked_options("transform", name, options)
        self.fit()

    def fit(self) -> "Fit":
        from bernstein_ggm.selection.fit import Fit

        return Fit.of(self.estimator or "bayes", self.select, self.penalty, self.options)

    def command(self, out: Path) -> str:
        """The shell command that does this job."""
        words = ["bernstein-ggm", "infer", _word(self.table)]
        for option in fields(self)[1:]:
            value, flag = getattr(self, option.name), "--" + option.name.replace("_", "-")
            if option.name == "transform":
                steps = parse_steps(value)
                given = [word for name, options in steps for word in (name, *_settings(options))]
            elif option.name == "options":
                given = _settings(value)
            else:
                given = [_word(v) for v in (value if isinstance(value, tuple | list) else [value])]
            if value is None or not given:
                continue
            if any(word.startswith("-") for word in given):
                words += [f"{flag}={word}" for word in given]
            else:
                words += [flag, *given]
        return shlex.join([*words, "--out", _word(out)])


def _word(value: object) -> str:
    return f"./{value}" if isinstance(value, Path) and str(value)[0] == "-" else str(value)


def _settings(options: dict[str, Any]) -> list[str]:
    return [f"{key}={v if isinstance(v, str) else json.dumps(v)}" for key, v in options.items()]
