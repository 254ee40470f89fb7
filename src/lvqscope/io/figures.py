"""One look for every plot, in the report and in the papers' experiments."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
GREY = "#8a949e"

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # a class may be called $1
}


@contextmanager
def figure(width: float, height: float) -> Iterator["Figure"]:
    """A figure of this size in inches. Draw it and call `png` inside the block."""
    import matplotlib as mpl  # slow to load, and the report on a new sample has no plot
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    with mpl.rc_context(_STYLE | {"axes.prop_cycle": cycler(color=COLOURS)}):
        yield Figure(figsize=(width, height), layout="constrained")


def png(drawing: "Figure") -> bytes:
    buffer = io.BytesIO()
    drawing.savefig(buffer, format="png", dpi=120, metadata={"Software": None})
    return buffer.getvalue()
