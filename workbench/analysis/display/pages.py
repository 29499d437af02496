"""Renders HTML from templates. Everything is escaped unless a template says otherwise."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


@cache
def _environment(package: str) -> Environment:
    loader = PackageLoader(package)
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)


def render(template: str, package: str = "workbench.analysis.display", /, **values: Any) -> Markup:
    return Markup(_environment(package).get_template(template).render(values))


def page(title: str, body: Markup, compact: bool = False) -> str:
    """Wrap a body in a whole page that needs no network and prints well."""
    return str(render("page.html", title=title, body=body, compact=compact))
