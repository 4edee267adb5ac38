"""Counts the rows and values that a cell's own pandas calls drop."""
from __future__ import annotations

import ast
import contextlib
import functools
import linecache
import os
import re
import sys
from types import FrameType, ModuleType
from typing import Any, Callable, NamedTuple

MAX_LOSSES, MAX_EXAMPLES = 20, 3
MAX_HELD = 4  # columns
PARSERS = "to_numeric", "to_datetime", "to_timedelta"


def is_users(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("__main__", "toolbox")


@functools.lru_cache(maxsize=1000)
def statement_at(file: str, line: int) -> ast.stmt:
    with contextlib.suppress(SyntaxError, IndexError):
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
        around = [node for node in nodes if isinstance(node, ast.stmt) and node.lineno <= line <= node.end_lineno]
        return ([node for node in around if not hasattr(node, "body")] or around[::-1])[0]
    return ast.Pass()


class Call(NamedTuple):
    name: str
    before: Any
    after: Any
    args: tuple[Any, ...]  # those after the data
    options: dict[str, Any]
    place: tuple[str, int]

    def argument(self, position: int, name: str) -> Any:
        return self.args[position] if position < len(self.args) else self.options.get(name)


class Method:
    """Gives pandas itself, and other libraries, the method as it was."""

    def __init__(self, plain: Any, counting: Any) -> None:
        self.plain, self.counting = plain, counting

    def __get__(self, data: object, owner: type | None = None) -> Any:
        caller = sys._getframe(1)
        counts = data is not None and is_users(caller)
        if counts and type(data).__name__ == "Series" and self.plain.__name__ in ("replace", "where", "mask"):
            # pandas warns that df["a"].replace(inplace=True) does nothing only if nobody else holds the column.
            counts = "inplace" not in ast.unparse(statement_at(caller.f_code.co_filename, caller.f_lineno))
        return (self.counting if counts else self.plain).__get__(data, owner)


def is_rebound(statement: ast.stmt) -> bool:
    """Reports whether it has the form of df = df[...]."""
    if not isinstance(statement, ast.Assign):
        return False
    source, target = ast.unparse(statement.value), ast.unparse(statement.targets[0])
    return source.startswith((target + "[", target + "."))


def assigned_part(data: Any, key: Any) -> Any:
    """Returns the one column that data.loc[key] names, if it does."""
    names_column = data.ndim == 2 and isinstance(key, tuple) and len(key) == 2 and isinstance(key[1], str)
    return data[key[1]] if names_column and key[1] in data.columns else data


def listed(keys: Any) -> list[Any]:
    return list(keys) if isinstance(keys, (list, tuple)) else [keys]


class Counter:
    def __init__(self) -> None:
        self.pandas: Any = None
        self.losses: dict[object, dict[str, Any]] = {}
        self.held: list[tuple[Call, Any, Any]] = []  # the latest columns and what they lost, which another try may yet read

    def watch(self, pandas: ModuleType) -> None:
        self.pandas = pandas
        frame, series, indexer = pandas.DataFrame, pandas.Series, type(pandas.Series([0]).loc)
        for owners, names, measure in [
            ([pandas], [*PARSERS, "cut"], self.count_values),
            ([frame, series], ["map", "apply", "replace", "where", "mask"], self.count_values),
            ([type(pandas.Series([""]).str)], ["extract"], self.count_values),
            ([indexer], ["__setitem__"], self.count_values),
            ([frame, series], ["dropna", "drop_duplicates", "drop"], self.count_rows),
            ([frame, series, indexer, type(pandas.Series([0]).iloc)], ["__getitem__", "query"], self.count_selection),
            ([pandas, frame], ["merge"], self.count_unmatched),
            ([frame], ["groupby"], self.count_ungrouped),
        ]:
            for owner in owners:
                for name in filter(functools.partial(hasattr, owner), names):
                    plain = getattr(owner, name)
                    counting = self.wrap(plain, name, measure)
                    setattr(owner, name, counting if owner is pandas else Method(plain, counting))

    def wrap(self, plain: Any, name: str, measure: Callable[[Call], None]) -> Any:
        tables = self.pandas.DataFrame, self.pandas.Series

        def data_of(first: Any) -> Any:
            data = first if isinstance(first, tables) else getattr(first, "obj", getattr(first, "_orig", None))  # of .loc and .str
            return data if isinstance(data, tables) else None

        @functools.wraps(plain)
        def counting(*args: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            caller, assigns = sys._getframe(1), name == "__setitem__"
            if name == "query":  # which finds @variable by counting frames
                options["level"] = options.get("level", 0) + 1
            if not args or not is_users(caller) or assigns and not self.blanks_rows(*args[1:]) or (data := data_of(args[0])) is None:
                return plain(*args, **options)
            in_place = assigns or options.get("inplace")
            part = functools.partial(assigned_part, data, args[1]) if assigns else lambda: data
            before = part().copy(deep=measure == self.count_values) if in_place else data
            result = plain(*args, **options)
            with contextlib.suppress(Exception):  # counting must never fail a cell
                measure(Call(name, before, part() if in_place else result, args[1:], options, (caller.f_code.co_filename, caller.f_lineno)))
            return result

        # pandas lays a warning at the first frame outside its folder, which must be the cell's.
        counting.__code__ = counting.__code__.replace(co_filename=os.path.join(self.pandas.__path__[0], "<teamtui>"))
        return counting

    def blanks_rows(self, key: Any, value: Any) -> bool:
        """Leaves out single rows, since a loop over them would copy the frame each time."""
        is_scalar = self.pandas.api.types.is_scalar
        return is_scalar(value) and self.pandas.isna(value) and not is_scalar(key[0] if isinstance(key, tuple) and key else key)

    def note(self, kind: str, call: Call, count: int, of: int, column: str = "", examples: Any = ()) -> None:
        """Adds up a statement that runs several times."""
        statement = statement_at(*call.place)
        if count > 0 and not isinstance(statement, ast.Assert):
            code = "" if isinstance(statement, ast.Pass) else ast.unparse(statement).partition("\n")[0]
            empty = {"kind": kind, "by": call.name, "column": column, "count": 0, "of": 0, "runs": 0, "examples": list(examples), "code": code}
            loss = self.losses.setdefault((call.place[1], call.place[0], call.name, column), empty)
            loss["count"] += int(count)
            loss["of"] += of
            loss["runs"] += 1

    def note_rows(self, call: Call, count: int, column: str = "") -> None:
        self.note("rows", call, count, len(call.before), column)

    def count_rows(self, call: Call) -> None:
        if len(call.after) == len(call.before):
            return
        statement = statement_at(*call.place)
        code = ast.unparse(statement)
        is_only_shown = isinstance(statement, ast.Expr) and not re.search(r"inplace|\.append\(", code)
        holds_nothing = call.options.get("how") == "all" and "subset" not in call.options
        lists_kinds = call.name == "drop_duplicates" and (call.before.ndim == 1 or "]].drop_duplicates()" in code)
        if not (is_only_shown or holds_nothing or lists_kinds):
            self.note_rows(call, len(call.before) - len(call.after))

    def count_selection(self, call: Call) -> None:
        """A filter that keeps a small part under another name is analysis, and no cleaning."""
        if type(call.after) is not type(call.before) or len(call.after) >= len(call.before):
            return
        statement, key = statement_at(*call.place), call.argument(0, "expr")
        key = key[0] if isinstance(key, tuple) else key
        is_filter = call.name == "query" or callable(key) or str(getattr(key, "dtype", "")).startswith("bool")
        cleans = 2 * len(call.after) >= len(call.before) or re.search(r"notna|notnull|~", ast.unparse(statement))
        if is_filter and cleans and isinstance(statement, (ast.Assign, ast.Return)) or is_rebound(statement):
            self.note_rows(call._replace(name="filter"), len(call.before) - len(call.after))

    def count_unmatched(self, call: Call) -> None:
        left, right, on = call.before, call.argument(0, "right"), call.argument(2, "on")
        if call.argument(1, "how") not in (None, "inner"):
            return
        shared = on or [name for name in left.columns if name in right.columns]

        def keys(side: str, frame: Any) -> Any:
            return frame.index if call.options.get(side + "_index") else frame.set_index(listed(call.options.get(side + "_on", shared))).index

        self.note_rows(call, (~keys("left", left).isin(keys("right", right))).sum())

    def count_ungrouped(self, call: Call) -> None:
        names = [key for key in listed(call.argument(0, "by")) if isinstance(key, str) and key in call.before.columns]
        if names and call.options.get("dropna", True):
            self.note_rows(call, call.before[names].isna().any(axis=1).sum(), ", ".join(names))

    def count_values(self, call: Call) -> None:
        before, after = call.before, call.after
        if not before.index.equals(after.index):
            return
        call = call._replace(name=call.name.replace("__setitem__", "loc"), before=None, after=None, args=(), options={})
        if before.ndim == 1:
            self.note_values(call, before, after.isna() if after.ndim == 1 else after.isna().all(axis=1))
        elif before.columns.equals(after.columns):
            for i in range(before.shape[1]):
                self.note_values(call, before.iloc[:, i], after.iloc[:, i].isna())

    def note_values(self, call: Call, column: Any, missing: Any) -> None:
        lost = missing.to_numpy() & column.notna().to_numpy()
        if lost.any():  # a blank was no value
            lost[lost] = (column[lost].astype(str).str.strip() != "").to_numpy()
        for earlier, source, lost_then in self.held:
            if source.name != column.name:
                continue
            # Dates in two forms are parsed twice, and only what neither try reads is lost.
            if earlier.name == call.name and call.name in PARSERS and source.index.is_unique and source.reindex(column.index).equals(column):
                lost_then[source.index.get_indexer(column.index[~lost])] = False
                return
            if source.equals(column) and (lost == lost_then).all():
                return
        if lost.any():
            self.held.append((call, column.copy(), lost))
            self.release(MAX_HELD)

    def release(self, keep: int) -> None:
        while len(self.held) > keep:
            call, column, lost = self.held.pop(0)
            examples = column[lost].astype(str).value_counts().index[:MAX_EXAMPLES]
            self.note("values", call, lost.sum(), len(column), "" if column.name is None else str(column.name), examples)

    def take(self) -> list[dict[str, Any]]:
        """Returns the largest losses since the last call, in the order of their lines."""
        self.release(0)
        losses, self.losses = self.losses, {}
        largest = sorted(losses, key=lambda key: -losses[key]["count"])[:MAX_LOSSES]
        return [losses[key] for key in sorted(largest, key=lambda key: key[0])]
