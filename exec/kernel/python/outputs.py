"""Makes frames and figures readable, and keeps each message small."""
import importlib.machinery
import sys

MAX_TEXT, MAX_IMAGE = 1 << 20, 6 << 20
SHOWN = "text/plain", "text/html", "image/png"


class AfterImport:
    """Sets a library up only once a cell imports it, since importing takes long."""

    def __init__(self, steps):
        self.steps = steps

    def find_spec(self, name, path=None, target=None):
        spec = name in self.steps and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_set_up(module):
            execute(module)
            self.steps[name](module)

        spec.loader.exec_module = execute_and_set_up
        return spec


def widen(pandas):
    pandas.set_option("display.width", 200, "display.max_columns", 40, "display.max_colwidth", 80)


def refuse_huge_figures(pixels):
    from IPython.core import pylabtools

    draw = pylabtools.print_figure

    def print_figure(figure, *args, **options):
        width, height = figure.bbox.size
        if width * height > pixels:
            raise ValueError(f"the figure is too large to show, at {width:.0f}x{height:.0f} pixels; lower its figsize or dpi")
        return draw(figure, *args, **options)

    pylabtools.print_figure = print_figure


def shorten(value):
    if isinstance(value, list):
        return [shorten(item) for item in value]
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"{value[:MAX_TEXT // 2]}\n{value[-MAX_TEXT // 2:]}"  # teamtui keeps less of either end
    return value


def bounded(content):
    content = {key: shorten(value) for key, value in content.items()}
    if isinstance(content.get("data"), dict):
        data = content["data"] = {kind: value for kind, value in content["data"].items() if kind in SHOWN}
        if len(data.get("image/png", "")) > MAX_IMAGE:
            content["data"] = {"text/plain": "[An image is too large to show; lower its size or dpi.]"}
        else:
            data.update({kind: shorten(value) for kind, value in data.items() if kind != "image/png"})
    return content


def prepare(session, fonts, pixels):
    def set_up_figures(_):
        exec(fonts, {})
        refuse_huge_figures(pixels)

    sys.meta_path.insert(0, AfterImport({"pandas": widen, "matplotlib.figure": set_up_figures}))
    serialize = session.serialize

    def serialize_bounded(message, *args, **options):
        if isinstance(message.get("content"), dict):
            message = {**message, "content": bounded(message["content"])}
        return serialize(message, *args, **options)

    session.serialize = serialize_bounded
