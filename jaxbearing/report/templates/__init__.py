"""The HTML templates. Whatever they insert is escaped."""

from typing import Any

import jinja2

from jaxbearing.report.text import printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("jaxbearing.report"),
    autoescape=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    """Fill in one of the templates in this folder."""
    return _TEMPLATES.get_template(template).render(values)
