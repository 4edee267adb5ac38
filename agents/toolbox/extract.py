"""Makes a module of the last cell's functions and classes, and what they need from the cells before it."""
import ast
import builtins
import json
import symtable
import sys

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_literal(node: ast.stmt) -> bool:
    try:
        ast.literal_eval(node.value)  # type: ignore[attr-defined]
    except (AttributeError, TypeError, ValueError):
        return False
    return isinstance(node, (ast.Assign, ast.AnnAssign))


def names(table: symtable.SymbolTable, bound: bool) -> set[str]:
    """Returns the global names that some code binds, or else those that it reads."""
    if bound:
        return {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    read = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return read.union(*(names(child, False) for child in table.get_children()))


def needs_of(name: str, texts: list[str], binders: dict) -> set[int]:
    """Returns the statements that a name rests on. Raises NameError if one of them has to run on the data."""
    kept: set[int] = set()
    due = [name]
    while due:
        name = due.pop()
        index = binders.get(name)
        if index is None and (name in binders or not hasattr(builtins, name)):
            raise NameError(name)
        if index is not None and index not in kept:
            kept.add(index)
            due += names(symtable.symtable(texts[index], "cell", "exec"), False)
    return kept


def extract(cells: list[str]) -> dict[str, object]:
    texts: list[str] = []
    binders: dict[str, int | None] = {}  # None: the value comes from running something
    wanted: list[str] = []
    for cell in cells:
        wanted = []
        for node in ast.parse(cell).body:
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
            is_definition = isinstance(node, DEFINITIONS)
            texts.append("\n".join(cell.split("\n")[first - 1 : node.end_lineno]) if is_definition else ast.unparse(node))
            stands_alone = is_definition or isinstance(node, (ast.Import, ast.ImportFrom)) or is_literal(node)
            for name in names(symtable.symtable(texts[-1], "cell", "exec"), True):
                binders[name] = len(texts) - 1 if stands_alone else None
            if isinstance(node, DEFINITIONS):
                wanted.append(node.name)
    if not wanted:
        return {"fault": "it defines no function or class"}
    kept: set[int] = set()
    taken, faults = [], []
    for name in dict.fromkeys(wanted):
        try:
            kept |= needs_of(name, texts, binders)
            taken.append(name)
        except NameError as variable:
            faults.append(f"it uses the kernel's variable {variable}; make that an argument")
    if not taken:
        return {"fault": faults[0]}
    return {"names": taken, "source": "\n\n\n".join(texts[i] for i in sorted(kept)) + "\n"}


try:
    json.dump(extract(json.load(sys.stdin)), sys.stdout)
except SyntaxError as error:
    json.dump({"fault": f"it is not plain Python: {error.msg}"}, sys.stdout)
