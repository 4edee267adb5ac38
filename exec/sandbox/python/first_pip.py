#!/usr/bin/env python
"""Stands in for pip in an environment without it: installs the real one, then runs it."""
import configparser
import glob
import io
import os
import re
import sys
import sysconfig
import tempfile
import zipfile
from urllib.parse import urljoin
from urllib.request import urlopen


def index_url() -> str:
    settings = configparser.RawConfigParser()
    settings.read(map(os.path.expanduser, ["/etc/pip.conf", "~/.pip/pip.conf", "~/.config/pip/pip.conf"]))
    configured = settings.get("global", "index-url", fallback="https://pypi.org/simple")
    return os.environ.get("PIP_INDEX_URL", configured).rstrip("/")


def wheel() -> "str | io.BytesIO":
    for folder in sysconfig.get_path("stdlib") + "/ensurepip/_bundled", "/usr/share/python-wheels":
        for path in glob.glob(folder + "/pip-*.whl"):
            return path
    page = urlopen(index_url() + "/pip/", timeout=60)
    # The last release that supports Python 3.8.
    link = re.search(r'href="([^"#]*pip-25\.0\.1-py3-none-any\.whl)', page.read().decode())
    if not link:
        raise OSError("the package index does not list pip 25.0.1")
    return io.BytesIO(urlopen(urljoin(page.url, link.group(1)), timeout=60).read())


def install(packages: str) -> None:
    with tempfile.TemporaryDirectory(dir=packages) as draft:
        zipfile.ZipFile(wheel()).extractall(draft)
        for name in sorted(os.listdir(draft), reverse=True):  # the package itself goes last
            if not os.path.exists(os.path.join(packages, name)):
                os.rename(os.path.join(draft, name), os.path.join(packages, name))


if __name__ != "__main__":
    raise ImportError("pip is installed when it first runs")
site_packages = sysconfig.get_path("purelib")
if not os.path.isdir(site_packages + "/pip"):
    try:
        install(site_packages)
    except OSError as error:
        sys.exit("This Python has no pip, and fetching it failed (%s). Run the command with network." % error)
os.execv(sys.executable, [sys.executable, "-m", "pip"] + sys.argv[1:])
