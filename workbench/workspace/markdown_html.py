"""Renders a notebook's Markdown as HTML that needs no JavaScript, with MathML formulas and linkable headings."""

import re
from html import unescape
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


def prose_html(source: str, folder: Path, attachments: dict[str, Any] | None = None) -> Markup:
    renderer = _Renderer(escape=False, embed_images=True, path=str(folder), attachments=attachments)
    return Markup(MarkdownWithMath(renderer=renderer).render(source))


class _Renderer(IPythonRenderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        # The id is made as Jupyter makes it, so that a link works both in the notebook and on the page.
        anchor = unescape(re.sub(r"<[^>]*>", "", text)).replace(" ", "-")
        return str(Markup('<h{0} id="{1}">{2}</h{0}>\n').format(level, anchor, Markup(text)))

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(body if name.rstrip("*") == "equation" else rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    """Convert LaTeX to MathML. A formula that cannot be parsed is shown as it was typed."""
    try:
        # latex2mathml lacks the `aligned` environment, but has the equivalent `align*`.
        return convert(re.sub(r"(\\begin|\\end)\{aligned\}", r"\1{align*}", latex), display=display)
    except Exception:  # its errors share no base class
        return str(Markup("<code>{}</code>").format(latex))
