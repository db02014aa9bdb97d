"""The widget that a declaration becomes: controls, a picture, and numbers beside it."""

import re
from collections.abc import Callable
from functools import wraps
from html import escape
from inspect import Signature
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

from betahat.errors import BetahatError
from betahat.explore.framework.controls import Control, ResetButton
from betahat.explore.framework.film import Film
from betahat.explore.framework.overlay import Overlay
from betahat.explore.framework.scene import Declaration, Numbers, Panel, Scene
from betahat.plots.style import SHOWN_DPI, figure

_CSS = Path(__file__).with_name("explorer.css").read_text(encoding="utf-8")
_VIEW = "application/vnd.jupyter.widget-view+json"


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """A live explorer.

    Attributes
    ----------
    controls : dict
        Its widgets by name. Set a `value`, `click` a button, or `move` a draggable point.
    picture : ipywidgets.Image
    numbers : dict
        The numbers beside the picture, as text.
    """

    # ipywidgets 7 shows widgets through this hook, which would leave the PNG out.
    _ipython_display_ = None

    def __init__(self, declaration: Declaration) -> None:
        self.controls = {name: control.widget() for name, control in declaration.controls.items()}
        self._figure = figure(declaration.alt, size=declaration.size)
        self.scene = Scene(declaration, self._figure)
        self.numbers = self.scene.show(self._values())
        self._film = Film(self.scene)

        self.picture = ipywidgets.Image(value=self._film.png(), format="png")
        self.readout = ipywidgets.HTML(_table(self.numbers), layout={"width": "240px"})
        self.overlay = Overlay(self.scene.pens[0].axes, declaration.alt)
        for control in self.controls.values():
            control.observe(self._update, "value")
            if isinstance(control, ResetButton):
                traitlets.link((control, "value"), (self.overlay, "points"))

        width = f"{declaration.size[0] * SHOWN_DPI:.0f}px"
        # On a laptop the picture gives up a quarter of its width to keep the numbers beside it.
        room = {"flex": f"1 1 calc(0.75 * {width})", "max_width": width}
        stack = ipywidgets.Box([self.picture, self.overlay], layout=room)
        results = [stack.add_class("betahat-picture"), self.readout.add_class("betahat-numbers")]
        style = ipywidgets.HTML(f"<style>{_CSS}</style>", layout={"display": "none"})
        super().__init__([style, _wrapping(*self.controls.values()), _wrapping(*results)])
        self.add_class("betahat-explorer")

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _update(self, _change: object) -> None:
        try:
            self.numbers = self.scene.show(self._values())
            self.picture.value = self._film.png()
            self.readout.value = _table(self.numbers)
        except Exception as error:
            # JupyterLab sends a callback's traceback to a log that few readers know of.
            cause = error if isinstance(error, BetahatError) else repr(error)
            self.numbers = {}
            self.readout.value = (
                f'<p role="alert">The picture could not be updated. {escape(str(cause))}</p>'
            )
            raise

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self._figure.bundle(bytes(self.picture.value))
        # On Colab, anywidget's metadata asks for the only widget manager that can load the overlay.
        overlay_data, colab_metadata = self.overlay._repr_mimebundle_() or ({}, {})
        view = overlay_data[_VIEW] | {"model_id": self.model_id}
        return data | {_VIEW: view}, metadata | colab_metadata


def _wrapping(*children: Any) -> Any:
    layout = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "2px 12px"}
    return ipywidgets.Box(children, layout=layout)


def _table(numbers: Numbers) -> str:
    rows = (
        f'<tr><th scope="row">{escape(name)}</th><td>{escape(_true_minus(text))}</td></tr>'
        for name, text in numbers.items()
    )
    return f"<table>{''.join(rows)}</table>"


def _true_minus(text: str) -> str:
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def explorer(
    *panels: Panel,
    alt: str,
    columns: int | None = None,
    size: tuple[float, float] = (6.4, 3.8),
    **controls: Control,
) -> Callable[[Callable[..., Numbers]], Callable[[], Explorer]]:
    """Turn a drawing function into a function that makes an explorer.

    The drawing function takes a `Pen` for each panel and a keyword for each control, and
    returns the numbers to show.

    Parameters
    ----------
    *panels
        The panels, row by row.
    alt
        What the picture shows, for a reader who cannot see it.
    columns
        Panels in a row; all of them by default.
    size
        Width and height of the picture in inches.
    **controls
        The controls, in the order shown, named as the drawing function names them.

    Examples
    --------
    >>> from betahat.explore.framework import Slider
    >>> @explorer(
    ...     Panel(("x", 0, 1), ("y", 0, 5)),
    ...     alt="A line through the origin.",
    ...     slope=Slider("Slope", 0, 5, start=1, step=1),
    ... )
    ... def ramp(pen, *, slope):
    ...     pen.straight(0, slope)
    ...     return {"Rise": f"{slope}"}
    >>> widget = ramp()
    >>> widget.controls["slope"].value = 3
    >>> widget.numbers
    {'Rise': '3'}
    """

    def declare(draw: Callable[..., Numbers]) -> Callable[[], Explorer]:
        @wraps(draw, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
        def make() -> Explorer:
            return Explorer(Declaration(draw, panels, controls, alt, columns or len(panels), size))

        make.__signature__ = Signature()  # type: ignore[attr-defined]  # help() shows no pens
        return make

    return declare
