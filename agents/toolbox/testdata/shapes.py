import functools
from dataclasses import dataclass

raise SystemExit("this file is read, never run")


@functools.cache
async def fetch(
    url: str,  # a comment (with brackets):
    /,
    *,
    tries: int = 3,
    **options,
) -> bytes:
    """
    Download a page,
    trying again.

    def not_a_function(): pass
    """

    def nested():
        """Left out."""


def _private():
    pass


def 面积(半径=1):
    """计算圆的面积。"""


class Ledger:
    def __init__(self, currency="€"):
        """Keeps accounts."""

    def add(self, amount):
        pass

    @property
    def total(self):
        pass


class Audited(Ledger):
    """A ledger with a trail."""


@dataclass(frozen=True)
class Point:
    """A place."""

    x: float
    y: float = 0
