"""Describes the user's variables, and finds those that a cell changed."""
from __future__ import annotations

import datetime
import itertools
import numbers
import pathlib
import re
import sys
import types
import zlib
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

MAX_VARIABLES, MAX_COLUMNS, MAX_ITEMS = 100, 40, 1000
ALWAYS_READ = 100_000  # values; a larger frame is read again only when a cell names it
MAX_READ = 1 << 26  # values; a larger array is sampled
LANES = 1021
SCALARS = numbers.Number, type(None), datetime.date, datetime.time, datetime.timedelta, pathlib.PurePath, range


def is_a(value: object, library: str, *kinds: str) -> bool:
    module = sys.modules.get(library)
    return isinstance(value, tuple(getattr(module, kind) for kind in kinds if hasattr(module, kind)))


def is_tabular(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame", "Series", "Index") or is_a(value, "numpy", "ndarray")


def describe(value: Any) -> str:
    if is_a(value, "pandas", "DataFrame"):
        columns = [f"{name} {kind}" for name, kind in itertools.islice(value.dtypes.items(), MAX_COLUMNS)]
        if value.shape[1] > MAX_COLUMNS:
            columns.append(f"and {value.shape[1] - MAX_COLUMNS} more")
        return f"{value.shape[0]} rows × {value.shape[1]} columns: {', '.join(columns)}"
    if isinstance(value, (str, bytes)):
        return repr(value[:4000])  # teamtui masks it before it cuts it shorter
    if isinstance(value, SCALARS) or is_a(value, "numpy", "generic"):
        return str(value)
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        return f"length {len(value)}"
    if hasattr(type(value), "shape") and not isinstance(value, type):
        return f"shape {tuple(value.shape)} {getattr(value, 'dtype', '')}".strip()
    return ""


def checksum(array: Any) -> object:
    """Sums in lanes, which is as fast as memory and still notices a reordering."""
    numpy = sys.modules["numpy"]
    if not isinstance(array, numpy.ndarray):
        parts = [getattr(array, name) for name in ("_ndarray", "_data", "_mask") if hasattr(array, name)]
        return [checksum(part) for part in parts] or id(getattr(array, "_pa_array", array))  # Arrow never changes in place
    array = numpy.asarray(array)
    flat = array.flat[:: array.size // ALWAYS_READ] if array.size > MAX_READ else array.ravel("K")
    raw = numpy.frombuffer(flat.tobytes(), "u1") if flat.dtype.hasobject else flat.view("u1")
    whole = len(raw) - len(raw) % (8 * LANES)
    return zlib.crc32(raw[whole:], zlib.crc32(raw[:whole].view("u8").reshape(-1, LANES).sum(axis=0)))


def contents(value: Any) -> object:
    """Returns something small that differs once the value has changed in place."""
    if is_a(value, "pandas", "DataFrame", "Series"):
        return [checksum(block.values) for block in value._mgr.blocks], [id(axis) for axis in value.axes]
    if is_a(value, "numpy", "ndarray"):
        return checksum(value)
    if not isinstance(value, (list, set, dict)):
        value = getattr(value, "__dict__", ())  # fitting a model sets attributes
    items = value.values() if isinstance(value, dict) else value
    return hash(tuple(map(id, itertools.islice(items, MAX_ITEMS))))


def is_imported(value: object) -> bool:
    if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
        return value.__module__ != "__main__"
    return isinstance(value, types.ModuleType)


class Watcher:
    """Keeps no reference to a value, so that del frees it."""

    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell
        self.marks: dict[str, tuple[str, object, object]] = {}

    def mark(self, name: str, value: Any, named: bool) -> tuple[str, object, object]:
        try:
            detail, before = describe(value)[:4000], self.marks.get(name)
            if isinstance(value, SCALARS):
                return detail, type(value).__name__, None
            if before and before[:2] == (detail, id(value)) and not named and is_tabular(value) and value.size > ALWAYS_READ:
                return before
            return detail, id(value), contents(value)
        except Exception:  # any object may raise anything when it is looked at
            return "", id(value), None

    def survey(self, code: str) -> dict[str, list[dict[str, str]]]:
        named, hidden = set(re.findall(r"\w+", code)), self.shell.user_ns_hidden
        marks, listed, changed = {}, [], []
        for name, value in list(self.shell.user_ns.items()):
            if str(name).startswith("_") or name in hidden and hidden[name] is value or is_imported(value):
                continue
            marks[name] = self.mark(name, value, name in named)
            listed.append({"name": str(name), "type": type(value).__name__, "detail": marks[name][0]})
            if marks[name] != self.marks.get(name):
                changed.append(listed[-1])
        self.marks = marks
        return {"variables": listed[-MAX_VARIABLES:], "changed": changed[-MAX_VARIABLES:]}
