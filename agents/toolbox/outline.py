"""Turns {file: source} on standard input into {file: outline}. The sources are parsed, never run."""
import ast
import copy
import json
import sys
from ast import unparse
from typing import Any, Optional, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
Definition = Union[Function, ast.ClassDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def decorators(node: Definition) -> set[str]:
    return {unparse(getattr(d, "func", d)).split(".")[-1] for d in node.decorator_list}


def parameters(function: Function, bound: bool) -> str:
    args = copy.deepcopy(function.args)
    if bound and "staticmethod" not in decorators(function):
        del (args.posonlyargs or args.args)[:1]
    return unparse(args)


def signature(function: Function, bound: bool = False) -> str:
    prefix = "async " if isinstance(function, ast.AsyncFunctionDef) else ""
    result = " -> " + unparse(function.returns) if function.returns else ""
    return f"{prefix}{function.name}({parameters(function, bound)}){result}"


def members(node: Union[ast.Module, ast.ClassDef], kinds: tuple[type[Definition], ...]) -> dict[str, Any]:
    """Of several definitions of a name, such as overloads, the last counts."""
    return {child.name: child for child in node.body if isinstance(child, kinds)}


def constructor(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> str:
    init = members(node, FUNCTIONS).get("__init__")
    if init:
        return parameters(init, True)
    bases = [unparse(base).split(".")[-1] for base in node.bases]
    others = {name: other for name, other in classes.items() if other is not node}
    parts = [constructor(others[base], others) if base in others else "..."
             for base in bases if base not in ("object", "ABC", "NamedTuple", "BaseModel")][:1]
    if "dataclass" in decorators(node) or {"NamedTuple", "BaseModel"} & set(bases):
        parts += [unparse(field) for field in node.body
                  if isinstance(field, ast.AnnAssign) and "ClassVar" not in unparse(field.annotation)]
    return ", ".join(filter(None, parts))


def describe(node: Definition, classes: dict[str, ast.ClassDef]) -> tuple[str, Optional[str]]:
    doc = ast.get_docstring(node)
    if isinstance(node, FUNCTIONS):
        return signature(node), doc
    methods = members(node, FUNCTIONS)
    if not doc and "__init__" in methods:
        doc = ast.get_docstring(methods["__init__"])
    offered = ["." + name if decorators(method) & {"property", "cached_property", "setter", "deleter"} else signature(method, True)
               for name, method in methods.items() if not name.startswith("_")]
    return f"class {node.name}({constructor(node, classes)})" + (" with " + ", ".join(offered) if offered else ""), doc


def exported(tree: ast.Module) -> Optional[list[object]]:
    for node in tree.body:
        if isinstance(node, ast.Assign) and unparse(node.targets[0]) == "__all__" and isinstance(node.value, (ast.List, ast.Tuple)):
            return [getattr(item, "value", None) for item in node.value.elts]
    return None


def outline(file: str, source: str) -> dict[str, object]:
    tree = ast.parse(source.encode(), file)
    compile(tree, file, "exec")  # finds what the grammar lets through, such as a return outside a function
    program = any(isinstance(node, ast.If) and "'__main__'" in unparse(node.test) for node in tree.body)
    listed, classes, definitions = exported(tree), members(tree, (ast.ClassDef,)), []
    for name, node in members(tree, (*FUNCTIONS, ast.ClassDef)).items():
        text, doc = describe(node, classes)
        public = name in listed if listed is not None else not (name.startswith("_") or program and name == "main")
        definitions.append({"Name": name, "Signature": text, "Doc": doc, "Public": public})
    whole = {"Name": file, "Signature": "python3 -m toolbox." + file.removesuffix(".py"), "Doc": ast.get_docstring(tree)}
    return {"Whole": whole, "Definitions": definitions, "Program": program}


def attempt(file: str, source: str) -> dict[str, object]:
    try:
        return outline(file, source)
    except SyntaxError as error:
        version = "%d.%d" % sys.version_info[:2]
        return {"Fault": f"{file}:{error.lineno or 1}: {error.msg}; correct the line so that Python {version} reads it"}
    except (RecursionError, MemoryError):
        return {"Fault": f"{file} is nested too deeply for Python to read; simplify it"}


json.dump({file: attempt(file, source) for file, source in json.load(sys.stdin.buffer).items()}, sys.stdout)
