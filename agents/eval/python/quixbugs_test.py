"""Runs the test file of QuixBugs that hidden_test.txt names, on the program in this folder.

It stands in for the little of pytest that those files use, so that nothing need be installed.
"""
import os
import runpy
import sys
import types


class Skipped(Exception):
    """Upstream leaves this case out, as too slow."""


class Approx:
    def __init__(self, expected, abs):
        self.expected, self.tolerance = expected, abs

    def __eq__(self, actual):
        return abs(actual - self.expected) <= self.tolerance


def skip(reason):
    raise Skipped(reason)


def parametrize(names, cases):
    def mark(test):
        test.cases = cases
        return test

    return mark


def provide(name, **members):
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(members)


provide("pytest", use_correct=False, run_slow=False, approx=Approx, skip=skip, mark=types.SimpleNamespace(parametrize=parametrize))
provide("python_programs", __path__=[os.getcwd()])
with open("hidden_test.txt", encoding="utf-8") as file:
    path = os.path.abspath(file.read())
sys.path.insert(0, os.path.dirname(path))

ran = 0
for name, test in runpy.run_path(path).items():  # in the file's order, since some tests share their nodes
    if not name.startswith("test") or not callable(test):
        continue
    for case in getattr(test, "cases", [()]):
        try:
            test(*case)
            ran += 1
        except Skipped:
            pass
assert ran, "no test ran"
