"""Rendering a template to one HTML page. Everything put into a page is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bernstein_ggm import __version__


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(version=__version__, **context)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("bernstein_ggm.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
