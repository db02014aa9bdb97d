"""Filling a template from ``templates/``."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from betahat.grading.text import counted, points, printable

_TEMPLATES = Environment(
    loader=PackageLoader("betahat.grading.pages"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(points=points, counted=counted)


def filled(template: str, **values: object) -> str:
    """The page, as text that UTF-8 can always hold."""
    return printable(_TEMPLATES.get_template(template).render(values))
