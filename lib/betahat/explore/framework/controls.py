"""The controls that an explorer can declare. Each hands one argument to its drawing function."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import ipywidgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike, NDArray

from betahat.errors import BetahatError


class Control(ABC):
    """The description of a control. Every explorer on screen builds its own widget from it."""

    @abstractmethod
    def widget(self) -> Any:
        """A new widget, which keeps its state in `value`."""

    def argument(self, value: Any) -> Any:
        """What the drawing function gets when the widget holds `value`."""
        return value


def _labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": "336px", "max_width": "98%"},
    }


@dataclass(frozen=True)
class Slider(Control):
    """A number from `low` to `high`: an int when `step` is an int, else a float."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    start: float
    step: float

    def widget(self) -> Any:
        kind = ipywidgets.IntSlider if isinstance(self.step, int) else ipywidgets.FloatSlider
        decimals = len(np.format_float_positional(self.step).partition(".")[2])
        return kind(
            value=self.start,
            min=self.low,
            max=self.high,
            step=self.step,
            readout_format=f".{decimals}f",
            **_labelled(self.label),
        )


@dataclass(frozen=True)
class LogSlider(Control):
    """A positive number from `low` to `high`, in ten steps to each power of ten."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    start: float

    def widget(self) -> Any:
        low, high = np.log10([self.low, self.high])
        return ipywidgets.FloatLogSlider(
            value=self.start,
            min=low,
            max=high,
            step=0.1,
            **_labelled(self.label),
        )


@dataclass(frozen=True)
class Choice(Control):
    """One of several names, from a dropdown that starts at the first."""

    label: str
    options: Sequence[str]

    def widget(self) -> Any:
        return ipywidgets.Dropdown(options=self.options, **_labelled(self.label))


@dataclass(frozen=True)
class Checkbox(Control):
    """True or False."""

    label: str
    _: KW_ONLY
    start: bool = False

    def widget(self) -> Any:
        return ipywidgets.Checkbox(
            self.start, description=self.label, indent=False, layout={"width": "auto"}
        )


class SampleButton(ipywidgets.Button):  # type: ignore[misc]
    """A button whose value, a seed, goes up by one at each click."""

    value = traitlets.Int()


@dataclass(frozen=True)
class NewSample(Control):
    """A random generator that repeats the same draws until its button is pressed."""

    seed: int = 0

    def widget(self) -> Any:
        button = SampleButton(description="New sample", value=self.seed)
        button.on_click(lambda _: button.set_trait("value", button.value + 1))
        return button

    def argument(self, value: int) -> np.random.Generator:
        return np.random.default_rng(value)


class ResetButton(ipywidgets.Button):  # type: ignore[misc]
    """A button whose value is the draggable points, as a list of [x, y]."""

    value: Any = traitlets.List()

    def move(self, index: int, x: float, y: float) -> None:
        """Move one point, as a drag does."""
        points = list(self.value)
        points[index] = [float(x), float(y)]
        if not np.isfinite([x, y]).all():
            raise BetahatError(f"A point cannot move to ({x}, {y}). Give two finite numbers.")
        self.value = points


@dataclass(frozen=True)
class Draggable(Control):
    """Points that the reader drags about the first panel, as an array with rows x and y."""

    x: ArrayLike
    y: ArrayLike

    def widget(self) -> Any:
        start = np.column_stack([self.x, self.y]).astype(float)
        button = ResetButton(description="Reset", value=start.tolist())
        button.on_click(lambda _: button.set_trait("value", start.tolist()))
        return button

    def argument(self, value: list[list[float]]) -> NDArray[np.float64]:
        return np.array(value, dtype=float).T
