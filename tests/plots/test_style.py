from base64 import b64decode

import matplotlib
from IPython.core.formatters import DisplayFormatter

from betahat.plots.style import figure


def test_a_figure_shows_as_a_png_with_alt_text_and_leaves_matplotlib_as_it_was():
    before = matplotlib.rcParams.copy()
    fig = figure("A rising line.")
    fig.subplots().plot([0, 1])
    data, metadata = DisplayFormatter().format(fig)
    assert b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert metadata["image/png"]["alt"] == "A rising line."
    assert data["text/html"].startswith('<img alt="A rising line."')
    assert dict.__eq__(matplotlib.rcParams, before)
