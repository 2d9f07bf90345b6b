"""The weights of three base kernels as a triangle."""

import numpy as np

from kbook_labs import Array
from kbook_labs.drawing import Plot, hidden

WHOLE = np.eye(3)
_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])


def flat(weights: Array) -> Array:
    """Where weights lie in the picture."""
    return weights @ _CORNERS


def plot(title: str) -> Plot:
    return Plot(title, hidden(-0.08, 1.08), hidden(-0.12, 0.98), equal=True)


def name_corners(plot: Plot) -> None:
    plot.label(0, 0, "K₁", "kernel", dx=-4, dy=-13)
    plot.label(1, 0, "K₂", "kernel", dx=4, dy=-13)
    plot.label(0.5, np.sqrt(0.75), "K₃", "kernel", dy=11)
