"""Makes frames and figures readable, and keeps each message small."""
from __future__ import annotations

import importlib.machinery
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any, Callable, Sequence

if TYPE_CHECKING:
    from jupyter_client.session import Session
    from matplotlib.figure import Figure

MAX_TEXT, MAX_IMAGE = 1 << 20, 6 << 20
CAPTION = "text/x-caption"
SHOWN = "text/plain", "text/html", "image/png", CAPTION


class AfterImport:
    """Sets a library up only once a cell imports it, since importing takes long."""

    def __init__(self, steps: dict[str, Callable[[ModuleType], None]]) -> None:
        self.steps = steps

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> importlib.machinery.ModuleSpec | None:
        spec = name in self.steps and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_set_up(module: ModuleType) -> None:
            execute(module)
            self.steps[name](module)

        spec.loader.exec_module = execute_and_set_up  # type: ignore[method-assign]
        return spec


def widen(pandas: ModuleType) -> None:
    pandas.set_option("display.width", 200, "display.max_columns", 40, "display.max_colwidth", 80)


def refuse_huge_figures(pixels: int) -> None:
    from IPython.core import pylabtools

    draw = pylabtools.print_figure

    def print_figure(figure: Figure, *args: Any, **options: Any) -> bytes | str | None:
        width, height = figure.bbox.size
        if width * height > pixels:
            raise ValueError(f"the figure is too large to show, at {width:.0f}x{height:.0f} pixels; lower its figsize or dpi")
        return draw(figure, *args, **options)

    pylabtools.print_figure = print_figure


def shorten(value: object) -> object:
    if isinstance(value, list):
        return [shorten(item) for item in value]
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"{value[:MAX_TEXT // 2]}\n{value[-MAX_TEXT // 2:]}"  # teamtui keeps less of either end
    return value


def bounded(content: dict[str, Any]) -> dict[str, Any]:
    content = {key: shorten(value) for key, value in content.items()}
    if isinstance(content.get("data"), dict):
        data = content["data"] = {kind: value for kind, value in content["data"].items() if kind in SHOWN}
        if len(data.get("image/png", "")) > MAX_IMAGE:
            content["data"] = {"text/plain": "[An image is too large to show; lower its size or dpi.]"}
        else:
            data.update({kind: shorten(value) for kind, value in data.items() if kind != "image/png"})
    return content


def prepare(session: Session, fonts: str, pixels: int, describe: Callable[[Figure], str], watch: Callable[[ModuleType], None]) -> None:
    def set_up_frames(pandas: ModuleType) -> None:
        widen(pandas)
        watch(pandas)

    def set_up_figures(module: ModuleType) -> None:
        module.Figure._repr_mimebundle_ = lambda figure, **_: {CAPTION: describe(figure)}
        exec(fonts, {})
        refuse_huge_figures(pixels)

    sys.meta_path.insert(0, AfterImport({"pandas": set_up_frames, "matplotlib.figure": set_up_figures}))
    serialize = session.serialize

    def serialize_bounded(message: dict[str, Any], *args: Any, **options: Any) -> list[bytes]:
        if isinstance(message.get("content"), dict):
            message = {**message, "content": bounded(message["content"])}
        return serialize(message, *args, **options)

    session.serialize = serialize_bounded
