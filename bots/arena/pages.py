"""Self-contained HTML pages, with their plots embedded."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.hashsalt": "gbdi",  # The same results give the same page.
    "text.parse_math": False,  # A player's name may hold dollar signs.
}


class Plot(NamedTuple):
    caption: str
    source: str


@contextmanager
def plot(plots: list[Plot], caption: str, height: float = 3.2) -> Iterator[Axes]:
    """Draw on the axes; the finished plot is added to `plots`."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(8.5, height), layout="constrained")
        axes = figure.subplots()
        yield axes
        if axes.get_legend_handles_labels()[0]:
            figure.legend(loc="outside upper center", ncols=4)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    encoded = base64.b64encode(image.getvalue()).decode()
    plots.append(Plot(caption, f"data:image/svg+xml;base64,{encoded}"))


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("bots.arena"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template(template).render(values)
