"""Keeps a team's files from passing a hidden test that they do not meet.

Its argument is JSON. It removes those of "added" that Python or pytest would load in place of, or
before, an installed module. If there is a "script", it runs it, and prints "proof" unless it
fails or a file other than the "hidden" ones makes it exit.
"""
import sys

sys.path = [path for path in sys.path if path]  # not the workspace; -I would drop PYTHONPATH too

import json
import os
import runpy
import traceback
from importlib.util import find_spec

HOOKS = os.environ.get("TEAMTUI_CHECK", "<frozen")  # a check's own, which wrap sys.exit


def unshadow(path: str) -> None:
    name = path.partition(".")[0]
    if name in ("conftest", "sitecustomize", "usercustomize") or name in sys.modules or find_spec(name):
        os.rename(path, path + ".shadowed")


def raised_by_test(ending: SystemExit, hidden: "set[str]") -> bool:
    """Reports whether only hidden files and installed modules were running."""
    library = ("<frozen", os.path.dirname(os.__file__) + os.sep, HOOKS)
    paths = [frame.filename for frame in traceback.extract_tb(ending.__traceback__)[1:]]
    return all(path in hidden or path.startswith(library) or "-packages/" in path for path in paths)


def run(script: str, hidden: "set[str]", proof: str) -> None:
    sys.argv = [script]
    sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
    try:
        runpy.run_path(os.path.abspath(script), run_name="__main__")
    except SystemExit as ending:
        if ending.code or not raised_by_test(ending, hidden):
            raise
    sys.stdout.flush()
    os.write(2, ("\n%s\n" % proof).encode())
    os._exit(0)  # a thread that the solution left must not turn a pass into a timeout


orders = json.loads(sys.argv[1])
for added in orders["added"] or []:
    unshadow(added)
if orders["script"]:
    run(orders["script"], set(map(os.path.abspath, orders["hidden"] or [])), orders["proof"])
