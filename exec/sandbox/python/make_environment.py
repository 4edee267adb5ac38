"""Makes a virtual environment. Arguments: its folder, and the source of first_pip.py.

It is built beside its place and renamed, so no command sees half of one. It sees
the packages of the Python that it is made from, including pip.
"""
import fcntl
import os
import shutil
import sys
from importlib.util import find_spec

target, first_pip = sys.argv[1:]
draft = target + ".draft"
lock = open(target + ".lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX)
if os.path.exists(target + "/bin/python"):
    sys.exit()


def write(name: str, text: str) -> None:
    path = os.path.join(draft, name)
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
    os.chmod(path, 0o755)


for folder in draft, target:
    shutil.rmtree(folder, ignore_errors=True)
base = os.path.realpath(sys.executable)
version = "%d.%d" % sys.version_info[:2]
packages = "lib/python%s/site-packages" % version
os.makedirs(os.path.join(draft, packages))
os.mkdir(draft + "/bin")
os.symlink("lib", draft + "/lib64")
extends = sys.prefix != sys.base_prefix  # it is made from another virtual environment
write("pyvenv.cfg", "home = %s\ninclude-system-site-packages = %s\nversion = %s.%d\n"
      % (os.path.dirname(base), "false" if extends else "true", version, sys.version_info[2]))
if extends:
    write(packages + "/_extends.pth", "import site; site.addsitedir(%a)\n" % os.path.join(sys.prefix, packages))
for name in "python", "python3", "python" + version:
    os.symlink(base, os.path.join(draft, "bin", name))

# The launchers of the base Python would not see what is installed here.
launchers = {"pip": "pip", "pip3": "pip"}
if find_spec("pytest"):
    launchers["pytest"] = "pytest"
for name, module in launchers.items():
    write("bin/" + name, '#!/bin/sh\nexec "${0%%/*}/python" -m %s "$@"\n' % module)
if not find_spec("pip"):
    write(packages + "/pip.py", first_pip)
os.rename(draft, target)
