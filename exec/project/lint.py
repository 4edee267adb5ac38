# Prints syntax errors, undefined names and broken imports. It imports none of the project.
from __future__ import annotations

import ast, builtins, functools, glob, json, os, re, shutil, site, subprocess, sys
from collections.abc import Collection, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

cached = functools.lru_cache(None)
DYNAMIC = r"import \*|\b(globals|locals|vars|exec|setattr)\(|sys\.modules|(?m:^def __getattr__)|__path__|global_enum|builtins"
sites = [str(p) for p in Path(sys.executable).parent.parent.glob("lib*/python*/site-packages")] + site.getsitepackages()
hooks = [p for s in sites for pattern in ("*.pth", "__editable__*.py") for p in Path(s).glob(pattern)]
sys.path += sites
files = [Path(f) for f in sys.argv[1:] if os.path.isfile(f)]


@cached
def text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if os.path.isfile(path) and os.access(path, os.R_OK) else ""


@cached
def repository() -> list[Path]:
    paths = []
    for top, folders, names in os.walk("."):
        folders[:] = [d for d in folders if d[0] != "." and d not in ("node_modules", "venv", "site-packages")]
        paths += [Path(top, name) for name in folders + names]
    return paths


@cached
def installed(name: str) -> bool:
    linked = [line for hook in hooks for line in text(hook).splitlines() if os.path.isdir(line) and not (line + "/").startswith(os.getcwd() + "/")]
    return name in sys.stdlib_module_names or name == "__main__" or PathFinder.find_spec(name, sys.path + linked) is not None


@cached
def expected(name: str) -> bool:
    """Whether a build makes the module, or the project declares it or imports it elsewhere."""
    settings = [p for p in repository() if re.search(r"requirements|pyproject|setup\.|Pipfile|environment\.y|\.lock$", str(p))]
    others = set(p for p in repository() if p.suffix == ".py") - set(files)
    return (re.search(r"^_|_pb2|version|local", name) is not None
            or any(name.lower() in text(p).lower().replace("-", "_") for p in settings + hooks)
            or any(re.search(rf"(?m)^\s*(import|from) {name}\b", text(p)) for p in others))


def holds(folder: Path, name: str) -> bool:
    return (folder / name).exists() or any(folder.glob(glob.escape(name) + ".*"))


@cached
def bound(module: Path) -> set[str] | None:
    """The names that a module may define, or None if only running it would tell."""
    try:
        nodes = list(ast.walk(ast.parse(module.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return None
    if re.search(DYNAMIC, text(module)):
        return None
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {str(getattr(n, "asname", None) or getattr(n, "name", "")).split(".")[0] for n in nodes}


def import_faults(file: Path, level: int, module: str, names: list[str]) -> Iterator[str]:
    parts = module.split(".") if module else []
    if level:
        roots: Collection[Path] = list(file.parents)[level - 1:level]
    elif installed(parts[0]):
        return
    else:
        roots = {d for d in [*file.parents, Path("src")] if holds(d, parts[0]) and not (d / "__init__.py").exists()}
        if not roots and not any(p.name.split(".")[0] == parts[0] for p in repository()) and not expected(parts[0]):
            yield f"no module named '{parts[0]}'"
    if len(roots) != 1:
        return
    (at,) = roots
    for part in parts:
        if not holds(at, part):
            if (at / "__init__.py").exists() and bound(at / "__init__.py") is not None and not expected(part):
                yield f"no module named '{'.' * level}{module}'"
            return
        at /= part
    defined = bound(at / "__init__.py" if at.is_dir() else at.with_suffix(".py"))
    if defined is None:
        return
    for name in names:
        if name not in defined and name != "*" and name[:2] != "__" and not (at.is_dir() and (holds(at, name) or expected(name))):
            yield f"cannot import name '{name}' from '{'.' * level}{module}'"


def undefined_names(trees: dict[Path, ast.Module]) -> Iterator[tuple[Path, int, str]]:
    if trees and shutil.which("ruff"):
        ruff = ["ruff", "check", "--isolated", "--no-cache", "--select=F821", "--output-format=json", "--"]
        for m in json.loads(subprocess.run([*ruff, *trees], stdout=subprocess.PIPE).stdout or "[]"):
            if m["code"] == "F821":
                yield Path(os.path.relpath(m["filename"])), m["location"]["row"], m["message"].split("`")[1]
    elif PathFinder.find_spec("pyflakes"):
        from pyflakes import checker, messages
        for file, tree in trees.items():
            found = checker.Checker(tree, str(file)).messages
            yield from ((file, m.lineno, m.message_args[0]) for m in found if isinstance(m, messages.UndefinedName))


trees = {}
for file in filter(text, files):
    try:
        compile(file.read_bytes(), str(file), "exec", dont_inherit=True)
        trees[file] = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        print(f"{file}:{getattr(error, 'lineno', None) or 1}: {getattr(error, 'msg', error)}")
for file, line, name in undefined_names(trees):
    excused = re.search("noqa|type: ignore", text(file).split("\n")[line - 1]) or re.search(DYNAMIC, text(file))
    submodule = file.name == "__init__.py" and holds(file.parent, name)
    if not excused and not submodule and name not in ("_", "unicode", "basestring", "long", "xrange", *dir(builtins)):
        print(f"{file}:{line}: undefined name '{name}'")
for file, tree in trees.items() if sys.version_info >= (3, 10) else []:
    # An import inside try, if or a function is not among these statements.
    for node in [] if re.search(r"sys\.(path|modules|meta_path)|addsitedir|importorskip", text(file)) else tree.body:
        imports: list[tuple[int, str, list[str]]] = [(0, a.name, []) for a in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            imports = [(node.level, node.module or "", [a.name for a in node.names])]
        for fault in (fault for parts in imports for fault in import_faults(file, *parts)):
            print(f"{file}:{node.lineno}: {fault}")
