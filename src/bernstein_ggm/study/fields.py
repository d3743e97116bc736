"""The kinds of value that a config holds, each with its check."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from bernstein_ggm.core import registry
from bernstein_ggm.core.errors import InputError, unknown_choice
from bernstein_ggm.core.methods import Kind
from bernstein_ggm.core.steps import Step, canonical, parse_step, parse_steps

# The keys are words, because Snakemake's --config takes no key of one letter.
_SYMBOLS = {"n": "samples", "p": "genes"}


class Section(BaseModel):
    """A mapping that refuses unknown keys and choices by naming the nearest valid one."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return known_keys(given, {name: f.annotation for name, f in cls.model_fields.items()})


def known_keys(given: Mapping[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
    """The mapping with its keys and choices in their canonical spelling."""
    require_distinct("key", map(canonical, given))
    known = {canonical(key): value for key, value in given.items()}
    for key, value in known.items():
        if key not in types:
            if _SYMBOLS.get(key) in types:
                raise InputError(f"Unknown key {key!r}. Did you mean {_SYMBOLS[key]!r}?")
            raise InputError(unknown_choice("key", key, types))
        if choices := _choices(types[key]):
            known[key] = canonical(value)
            if known[key] not in choices and value is not None:
                raise InputError(unknown_choice(key, value, choices))
    return known


def _choices(annotation: Any) -> tuple[Any, ...]:
    """Those of `Literal[...]` and of `Literal[...] | None`."""
    if NoneType in get_args(annotation):
        annotation = get_args(annotation)[0]
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def label(name: str, options: Mapping[str, Any]) -> str:
    """How a method with its options is written in tables: "log(offset=1.0)"."""
    written = ", ".join(f"{key}={value}" for key, value in sorted(options.items()))
    return f"{name}({written})" if options else name


def require_distinct(what: str, names: Iterable[Any]) -> None:
    """Letter case does not tell names apart, since some file systems ignore it."""
    seen = set()
    for name in names:
        if str(name).casefold() in seen:
            raise InputError(f"The {what} {name!r} is given twice.")
        seen.add(str(name).casefold())


def as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def not_boolean(given: Any) -> Any:
    if isinstance(given, bool):
        raise InputError(f"Found {given}, where no yes or no is expected.")
    return given


def _distinct_numbers(numbers: list[int]) -> list[int]:
    require_distinct("value", numbers)
    return numbers


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][^/\\{}<>]{0,59}", name) or not name.isprintable():
        raise InputError(
            f"The name {name!r} must start with a letter or digit, have at most 60 characters, "
            "and hold none of / \\ { } < >."
        )
    return name


def _checked_step(kind: Kind, written: Any) -> Step:
    name, options = parse_step(written)
    return name, registry.checked_options(kind, name, options)


def _checked_steps(kind: Kind, written: Any) -> list[Step]:
    return [(n, registry.checked_options(kind, n, o)) for n, o in parse_steps(written)]


def _labelled(written: Any) -> Any:
    """A list of transforms, each named after its steps, or a mapping that names them."""
    if isinstance(written, Mapping) and "name" not in written:
        return written
    labels = ["+".join(name for name, _ in parse_steps(steps)) for steps in as_list(written)]
    if len(set(labels)) < len(labels):
        raise InputError(
            f"{max(labels, key=labels.count)!r} is listed twice. To compare its options, name "
            "each variant: {low: {name: bernstein, degree: 5}, high: bernstein}."
        )
    return dict(zip(labels, as_list(written), strict=True))


WrittenStep = str | dict[str, Any]
WrittenSteps = WrittenStep | list[WrittenStep]

Whole = Annotated[int, BeforeValidator(not_boolean)]
Number = Annotated[float, BeforeValidator(not_boolean)]
Word = Annotated[str, AfterValidator(canonical)]
Name = Annotated[str, AfterValidator(_checked_name)]
SampleCount = Annotated[Whole, Field(ge=3, le=10_000)]
GeneCount = Annotated[Whole, Field(ge=2, le=10_000)]
TableNumber = Annotated[Whole, Field(ge=1, le=4)]
SampleCounts = Annotated[
    list[SampleCount],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=SampleCount | list[SampleCount]),
    AfterValidator(_distinct_numbers),
]
GeneCounts = Annotated[
    list[GeneCount],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=GeneCount | list[GeneCount]),
    AfterValidator(_distinct_numbers),
]
Graph = Annotated[
    Step, BeforeValidator(partial(_checked_step, "graph"), json_schema_input_type=WrittenStep)
]
Defects = Annotated[
    list[Step],
    BeforeValidator(partial(_checked_steps, "defect"), json_schema_input_type=WrittenSteps),
]
Chain = Annotated[
    list[Step], Field(min_length=1), BeforeValidator(partial(_checked_steps, "transform"))
]
Transforms = Annotated[
    dict[Name, Chain],
    BeforeValidator(
        _labelled, json_schema_input_type=list[WrittenSteps] | dict[str, WrittenSteps] | str
    ),
]
