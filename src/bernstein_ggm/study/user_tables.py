"""An entry of the config's `tables`: the options of `bernstein-ggm infer`, and a name."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_origin, get_type_hints

from pydantic import BeforeValidator, TypeAdapter, model_validator
from pydantic.dataclasses import dataclass

from bernstein_ggm.analysis.job import TableJob
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.methods import Kind
from bernstein_ggm.core.steps import parse_steps
from bernstein_ggm.study.fields import Name, as_list, known_keys, not_boolean


@dataclass(frozen=True, kw_only=True, config={"coerce_numbers_to_str": True})
class _NamedJob(TableJob):
    name: Name

    @model_validator(mode="after")
    def _works(self) -> "_NamedJob":
        self.check()
        for file in self.input_files():
            if not file.is_file():
                raise InputError(f"There is no file at {file}.")
        return self

    def methods(self) -> list[tuple[Kind, str]]:
        fit = self.fit()
        transforms = ["auto_normal", *(name for name, _ in parse_steps(self.transform))]
        used: list[tuple[Kind, str]] = [("transform", name) for name in transforms]
        used.append(("estimator", fit.estimator))
        return [*used, ("selector", fit.selector)] if fit.selector else used


def _completed(written: Any) -> Any:
    """A bare path is an entry too. The name defaults to the file's, without its endings."""
    entry = dict(written) if isinstance(written, Mapping) else {"table": written}
    hints = get_type_hints(_NamedJob)
    types = {field.name: hints[field.name] for field in fields(_NamedJob)}
    entry = known_keys(entry, types)
    for key, value in entry.items():
        entry[key] = as_list(value) if get_origin(types[key]) is tuple else not_boolean(value)
    return {"name": Path(str(entry.get("table"))).name.partition(".")[0], **entry}


UserTable = Annotated[_NamedJob, BeforeValidator(_completed)]


def as_json(table: TableJob) -> dict[str, Any]:
    return TypeAdapter(TableJob).dump_python(table, mode="json")
