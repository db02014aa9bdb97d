"""A student's Markdown, made safe for nbgrader's formgrader."""

import html


def inert_markdown(source: str) -> str:
    """The Markdown as plain text that can run and fetch nothing."""
    lines = html.escape(source).replace("\r", "").replace("\n", "&#10;")
    return f'<pre class="tex2jax_ignore">{lines}</pre>'
