"""Runs code in a fork of the kernel, which has every variable and can change none."""
from __future__ import annotations

import contextlib
import io
import os
import pickle
import signal
import sys
import warnings
from typing import Any, BinaryIO, Callable, Iterator

import psutil
from ipykernel.kernelapp import IPKernelApp

OUTPUTS = "stream", "display_data", "execute_result", "error"
Send = Callable[[str, Any], None]


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, send: Send) -> None:
        self.name, self.send = name, send

    def write(self, text: str) -> int:
        self.send("stream", {"name": self.name, "text": text})
        return len(text)


def run_in_fork(app: IPKernelApp, code: str, pipe: BinaryIO) -> None:
    """The sockets belong to the kernel, so the fork's messages go through it."""

    def send(kind: str, content: Any) -> None:
        pipe.write(pickle.dumps((kind, content)))
        pipe.flush()

    def divert(_: object, message: Any, content: Any = None, *__: object, **___: object) -> None:
        kind, content = (message, content) if isinstance(message, str) else (message["msg_type"], message["content"])
        if kind in OUTPUTS:
            send(kind, content)

    app.session.send = divert
    sys.stdout, sys.stderr = Stream("stdout", send), Stream("stderr", send)
    if "threadpoolctl" in sys.modules:
        sys.modules["threadpoolctl"].threadpool_limits(1)  # OpenMP would wait for threads that a fork lacks
    app.shell.run_cell(code, store_history=True)
    send("end", None)


def relay(app: IPKernelApp, pipe: BinaryIO) -> None:
    kind = ""
    while kind not in ("end", "lost"):
        try:
            kind, content = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            kind, content = "lost", {"ename": "Exit", "evalue": "Python ended before the code did. The kernel's variables are as they were."}
        if kind == "stream":
            getattr(sys, content["name"]).write(content["text"])
        elif content:
            sys.stdout.flush()
            sys.stderr.flush()
            app.session.send(app.iopub_socket, kind if kind in OUTPUTS else "error", content, parent=app.shell.parent_header)


@contextlib.contextmanager
def places_kept() -> Iterator[None]:
    """A fork shares the place that the kernel has in each open file, such as a workbook."""
    places = {}
    with contextlib.suppress(OSError, psutil.Error):
        places = {file.fd: os.lseek(file.fd, 0, os.SEEK_CUR) for file in psutil.Process().open_files()}
    try:
        yield
    finally:
        for descriptor, place in places.items():
            with contextlib.suppress(OSError):
                os.lseek(descriptor, place, os.SEEK_SET)


def look(app: IPKernelApp, code: str) -> None:
    reading, writing = os.pipe()
    with places_kept(), open(reading, "rb") as pipe:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
            fork = os.fork()
        if not fork:
            try:
                run_in_fork(app, code, open(writing, "wb"))
            finally:
                os._exit(0)
        os.close(writing)
        try:
            with contextlib.suppress(KeyboardInterrupt):  # teamtui sent it, and says why
                relay(app, pipe)
        finally:
            os.kill(fork, signal.SIGKILL)
            os.waitpid(fork, 0)
