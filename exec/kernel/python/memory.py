"""Keeps the kernel, with the processes that it starts, within its share of memory."""
from __future__ import annotations

import contextlib
import mmap
import os
import pathlib
import resource
import signal
import threading
import time
from typing import Any, Callable, Iterator

import psutil
from IPython.core.interactiveshell import InteractiveShell

FLOOR = 1 << 30  # numpy and its BLAS reserve much that they never touch
RESERVE = 32 << 20


def container_limits() -> Iterator[int]:
    top = pathlib.Path("/sys/fs/cgroup")
    files = [top / "memory/memory.limit_in_bytes"]
    with contextlib.suppress(OSError):
        group = pathlib.Path(pathlib.Path("/proc/self/cgroup").read_text().rpartition(":/")[2].strip())
        files += [top / folder / "memory.max" for folder in (group, *group.parents)]
    for file in files:
        with contextlib.suppress(OSError, ValueError):
            yield int(file.read_text())


def share() -> int:
    machine = psutil.virtual_memory()
    half = min([machine.total, *container_limits()]) // 2
    return min(half, max(machine.available * 3 // 4, FLOOR))


def used(measure: Callable[[psutil.Process], int]) -> int:
    own, total = psutil.Process(), 0
    for process in own, *own.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += measure(process)
    return total


def unshared(process: psutil.Process) -> int:
    info = process.memory_full_info()
    return getattr(info, "pss", info.uss)


class Guard:
    """One process gets a MemoryError at the limit. Several are summed while a cell runs."""

    def __init__(self, limit: int, shell: InteractiveShell) -> None:
        self.limit, self.running = limit or share(), threading.Event()
        self.reserve: mmap.mmap | None = None
        self.show_traceback, shell.showtraceback = shell.showtraceback, self.make_room_and_show
        threading.Thread(target=self.patrol, daemon=True).start()
        # Unlike a limit on address space, this leaves out libraries and mapped files.
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (self.limit, self.limit))

    def watch(self, _: object) -> None:
        self.running.set()
        if self.reserve is None:
            # The spare mapping shows that the cell still has room, if only to delete something.
            with contextlib.suppress(OSError, MemoryError), mmap.mmap(-1, RESERVE, mmap.MAP_PRIVATE):
                self.reserve = mmap.mmap(-1, RESERVE, mmap.MAP_PRIVATE)

    def make_room_and_show(self, *args: Any, **options: Any) -> None:
        self.reserve = None  # reporting a MemoryError takes memory
        self.show_traceback(*args, **options)

    def patrol(self) -> None:
        while self.running.wait():
            time.sleep(0.25)
            with contextlib.suppress(MemoryError):
                # The quick measure counts twice what forked workers share.
                if used(lambda process: process.memory_info().rss) > self.limit and used(unshared) > self.limit * 1.1:
                    os.kill(os.getpid(), signal.SIGKILL)
