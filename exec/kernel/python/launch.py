"""Starts ipykernel on the two listening sockets that it inherits. Its settings come on stdin."""
import sys

# A workspace file named like a module that the kernel needs must not replace it.
sys.path[:] = [folder for folder in sys.path if folder]

import json
import os
import types
from typing import Any, Optional

SHELL_FD, IOPUB_FD = 3, 4
settings = json.load(sys.stdin)


def load(name: str) -> types.ModuleType:
    module = types.ModuleType(name)
    exec(compile(settings["sources"][name], name, "exec"), vars(module))
    return module


import zmq
from ipykernel import iostream, kernelapp
from IPython.core.interactiveshell import ExecutionResult
from traitlets.config import Config

look, losses, memory, outputs, variables = map(load, ["look", "losses", "memory", "outputs", "variables"])


class Publisher(iostream.IOPubThread):
    def __init__(self, socket: zmq.Socket, **options: Any) -> None:
        # The pipe for forked children is a TCP port. They write to the descriptors instead.
        super().__init__(socket, **{**options, "pipe": False})


class App(kernelapp.IPKernelApp):
    def _bind_socket(self, socket: zmq.Socket, port: int) -> int:
        if port in (SHELL_FD, IOPUB_FD):
            os.set_inheritable(port, False)
            socket.sndhwm = 0  # a full queue would drop the message that ends a cell
            socket.setsockopt(zmq.USE_FD, port)
            socket.bind(f"ipc://inherited-{port}")
        # The debugger dials the last address, and would retry for ever at the one above.
        socket.bind(f"inproc://channel-{id(socket)}")
        return port

    def init_heartbeat(self) -> None:
        pass  # teamtui sees the process end

    def init_connection_file(self) -> None:
        pass

    def write_connection_file(self, **_: Any) -> None:
        pass

    def log_connection_info(self) -> None:
        pass


def use_descriptors() -> None:
    sys.stdout, sys.stderr = (open(fd, "w", buffering=1, closefd=False) for fd in (1, 2))


def report(result: Optional[ExecutionResult]) -> None:
    guard.running.clear()
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    content = {"failed": not (result and result.success), "memory": guard.limit, "losses": counter.take()}
    content.update(watcher.survey(result.info.raw_cell if result else ""))
    app.session.send(app.iopub_socket, "cell_report", content, parent=app.shell.parent_header)


config = Config()
config.Session.key = settings["key"].encode()
config.HistoryManager.enabled = False
config.InteractiveShell.cache_size = 0  # Out would keep every shown frame alive
config.InteractiveShell.display_page = True
kernelapp.IOPubThread = Publisher
iostream.OutStream.flush_interval = 0.05
app = App.instance(config=config, transport="ipc", shell_port=SHELL_FD, iopub_port=IOPUB_FD)
app.initialize([])
os.register_at_fork(after_in_child=use_descriptors)
counter = losses.Counter()
outputs.prepare(app.session, settings["sources"]["fonts"], settings["pixels"], load("captions").describe, counter.watch)
guard = memory.Guard(settings["memory"], app.shell)
watcher = variables.Watcher(app.shell)
app.shell.ask_exit = sys.exit  # exit() fails its cell, and the variables stay
app.shell.look = lambda code: look.look(app, code)
app.shell.events.register("pre_run_cell", guard.watch)
app.shell.events.register("post_run_cell", report)
app.start()
