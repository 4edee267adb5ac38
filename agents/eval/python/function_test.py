"""Runs the test in hidden_test.json, which takes from solution.py only the names that were asked for."""
import ast
import json
import os
import sys
import types

with open("hidden_test.json", encoding="utf-8") as file:
    task = json.load(file)
os.remove("hidden_test.json")
assert os.path.isfile("solution.py"), "there is no solution.py"

scope = {"__name__": "hidden_test"}
exec(task["given"], scope)
solution = sys.modules["solution"] = types.ModuleType("solution")
solution.__file__ = os.path.abspath("solution.py")
exec(task["given"], vars(solution))
for name in task["names"]:
    vars(solution).pop(name, None)

# The test must meet its imports as they were, whatever the solution does to them.
imported = ["builtins"]
for node in ast.walk(ast.parse(task["given"] + "\n" + task["test"])):
    if isinstance(node, ast.Import):
        imported += [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        imported.append(node.module)
originals = [(module, dict(vars(module))) for module in map(__import__, imported)]
with open("solution.py", "rb") as file:
    exec(compile(file.read(), solution.__file__, "exec"), vars(solution))
for module, members in originals:
    module.__dict__.update(members)
    sys.modules[module.__name__] = module

scope.update({name: getattr(solution, name) for name in task["names"]})
exec(compile(task["test"], "the hidden test", "exec"), scope)
