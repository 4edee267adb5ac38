"""Says in text what a figure's title, axes and legend say, for a terminal that draws it in blocks."""
from __future__ import annotations

from typing import TYPE_CHECKING, Iterable, Iterator

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.text import Text

MOST_AXES, MOST_NAMES = 6, 12


def words(texts: Iterable[Text | None]) -> list[str]:
    said = (" ".join(text.get_text().split()) for text in texts if text and text.get_visible())
    return [text for text in said if text]


def some(names: list[str]) -> list[str]:
    return names if len(names) <= MOST_NAMES else [*names[:3], "…", names[-1]]


def ticks(axis: Axis) -> str:
    from matplotlib import ticker

    low, high = sorted(axis.get_view_interval())
    shown = [(at, label) for at, label in zip(axis.get_majorticklocs(), axis.get_majorticklabels()) if low <= at <= high]
    # The labels of numbers leave out their common factor, or are written in TeX.
    if shown and isinstance(axis.get_major_formatter(), (ticker.ScalarFormatter, ticker.LogFormatter)):
        return f"{shown[0][0]:.10g} … {shown[-1][0]:.10g}"
    return ", ".join(some(words(label for _, label in shown)))


def lines(axes: Axes) -> Iterator[str]:
    yield from (" ".join(axes.get_title(side).split()) for side in ("left", "center", "right"))
    scales = []
    for name, axis in ("x", axes.xaxis), ("y", axes.yaxis):
        if axes.axison and axis.get_visible():
            label, scale = " ".join(words([axis.label])), ticks(axis)
            scales.append(scale)
            if label or scale:
                yield f"{name}: {label} ({scale})" if label and scale else f"{name}: {label or scale}"
    legend = axes.get_legend()
    names = legend.get_texts() if legend else [] if any(scales) else axes.texts  # such as those of a pie's slices
    yield "  ".join("▪ " + name for name in some(words(names)))


def describe(figure: Figure) -> str:
    try:
        said = words(figure.texts) + [line for axes in figure.axes[:MOST_AXES] if axes.get_visible() for line in lines(axes)]
        return "\n".join(dict.fromkeys(line for line in said if line))
    except Exception:  # an odd figure is still shown, and the cell goes on
        return ""
