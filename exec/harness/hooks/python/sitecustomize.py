"""Reports how a Python program ends, and hooks a test runner once it is imported.

Every Python of a check reads this, so it imports only what is built in or loaded already.
"""
import atexit
import builtins
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HERE)
INSIDE = "TEAMTUI_INSIDE"
PID = os.getpid()
IS_NESTED = INSIDE in os.environ
RUNNERS = {"_pytest.config": "for_pytest", "unittest": "for_unittest"}

# Tests may replace these, or os.environ, with mocks.
os_open, os_write, os_close, getpid, real_exit, real_os_exit = os.open, os.write, os.close, os.getpid, sys.exit, os._exit
Frame = type(sys._getframe())
Module = type(sys)


def emit(*fields: str) -> None:
    if getpid() != PID:
        return
    line = "\t".join(field[:2000].replace("\t", " ").replace("\n", " ") for field in fields) + "\n"
    try:
        events = os_open(FOLDER + "/events", os.O_WRONLY | os.O_APPEND)
        os_write(events, line.encode("utf-8", "replace"))
        os_close(events)
    except OSError:
        pass  # the check is over


def tell_death(kind: str, *fields: str) -> None:
    """Under xdist the order of events does not say whose program died, so the worker is told."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if not worker:
        emit("died", kind, *fields)
    elif kind == "set-up":
        try:
            os_close(os_open(FOLDER + "/unloaded-" + worker, os.O_WRONLY | os.O_CREAT, 0o600))
        except OSError:
            pass  # the check is over


def take_unloaded() -> bool:
    """Reports whether a program of this worker's has failed to load since the last call."""
    try:
        os.remove(FOLDER + "/unloaded-" + os.environ["PYTEST_XDIST_WORKER"])
    except (KeyError, OSError):
        return False
    return True


class Run:
    """One call of a runner. Any that it starts in turn belongs to a test, and reports nothing."""

    count = 0
    is_going = IS_NESTED

    def __init__(self, runner: str) -> None:
        Run.count, Run.is_going = Run.count + 1, True
        self.id = "%d.%d" % (PID, Run.count)
        os.environ[INSIDE] = "1"
        emit("begin", self.id, runner)

    def end(self, stopped: bool) -> None:
        Run.is_going = False
        os.environ.pop(INSIDE, None)
        emit("end", self.id, "stopped" if stopped else "")


def wanted() -> "set[str]":
    """Returns the tests to run, each by what follows its file in its name, or none for all."""
    with open(FOLDER + "/only", encoding="utf-8") as names:
        return {name[name.find("::"):] for name in names.read().splitlines()}


def files_of(frames: "list[Frame]") -> "list[str]":
    files = []
    for frame in frames:
        name = frame.f_code.co_filename
        if not name.startswith("<"):
            files.append(os.path.abspath(name))
        elif frame.f_globals.get("__name__") == "__main__" and frame.f_globals.get("__file__", name) == name:
            files.append("-")
    return files[:20] + files[20:][-40:]


def instruction(frame: Frame, at: int) -> str:
    import opcode

    return opcode.opname[frame.f_code.co_code[at]]


def describe(error: BaseException, trace: "types.TracebackType | None") -> "list[str]":
    """Returns an error's kind, its message and the files of its frames, the innermost last."""
    frames, at = [], 0
    while trace:
        frames.append(trace.tb_frame)
        at, trace = trace.tb_lasti, trace.tb_next
    name, files = type(error).__name__, files_of(frames)
    try:
        message = name + ": " + str(error).strip().split("\n")[0]
    except Exception:
        message = name
    if isinstance(error, (ImportError, SyntaxError)):
        kind = "set-up"
    elif isinstance(error, AssertionError) or name in ("Failed", "DocTestFailure", "MultipleDoctestFailures"):
        kind = "assertion"
    elif any(f.f_code.co_name == "<module>" and f.f_globals.get("__name__") != "__main__" for f in frames):
        kind = "set-up"
    elif name in ("CalledProcessError", "TimeoutExpired"):
        kind = "crash"
    elif frames and at >= 0 and instruction(frames[-1], at) == "RAISE_VARARGS":
        kind = "raised"
    else:
        kind = "error"
    return [kind, message.rstrip(": ")] + files


class Ending:
    """Tells an uncaught exception, and who made the program exit, which Python shows to no hook."""

    def __init__(self) -> None:
        self.main: "Frame | None" = None
        self.exit: "list[str]" = []
        self.exit_at = -1  # where the main program stood at that call
        self.died = False
        self.usual_hook = sys.excepthook

    def watch(self) -> None:
        if sys.getprofile():
            return
        atexit.register(self.at_end)
        if getattr(sys, "argv", [""])[:1] != ["-m"]:
            sys.setprofile(self.find_main)
            return
        import runpy

        # The module's package is imported first, which a profile function would slow.
        def locate(*arguments: object, usual: "Callable[..., object]" = runpy._get_module_details) -> object:
            found = usual(*arguments)
            if self.main is None:
                sys.setprofile(self.find_main)
            return found

        runpy._get_module_details = locate

    def find_main(self, frame: Frame, event: str, argument: object) -> None:
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__":
            self.main = frame
            sys.setprofile(None)

    def on_exception(self, kind: type, error: BaseException, trace: "types.TracebackType | None") -> None:
        self.died = True
        if not isinstance(error, (BrokenPipeError, KeyboardInterrupt)):
            tell_death(*describe(error, trace))
        self.usual_hook(kind, error, trace)

    def note(self, status: object) -> None:
        frames, frame = [], sys._getframe(2)
        while frame:
            frames.insert(0, frame)
            frame = frame.f_back
        self.exit = ["1" if status else "0"] + files_of(frames)
        self.exit_at = self.main.f_lasti if self.main else -1

    def on_exit(self, status: object = None) -> None:
        self.note(status)
        real_exit(status)

    def on_os_exit(self, status: int) -> None:
        self.note(status)
        if not IS_NESTED:
            emit("exit", *self.exit)
        real_os_exit(status)

    def at_end(self) -> None:
        if self.died:
            return
        if self.main is None:
            tell_death("set-up", "Python did not find its program")
            return
        last = instruction(self.main, self.main.f_lasti)
        if IS_NESTED or last.startswith("RETURN"):
            return
        # The latest call may have been caught, and a raise statement leaves no trace but the exception's name.
        may_be_own = last != "IMPORT_NAME" and names_exit(self.main.f_code)
        if self.exit and (self.exit_at == self.main.f_lasti or not may_be_own):
            emit("exit", *self.exit)
        elif not may_be_own:
            emit("exit", "0", *files_of([self.main]), "?")


def names_exit(code: "types.CodeType") -> bool:
    inner = [constant for constant in code.co_consts if isinstance(constant, type(code))]
    return "SystemExit" in code.co_names or any(map(names_exit, inner))


class RunnerFinder:
    """Runs a runner's hook right after the runner's own module."""

    def find_spec(self, name: str, path: "list[str] | None" = None, target: object = None) -> "ModuleSpec | None":
        if name not in RUNNERS:
            return None
        spec = find(name, path)
        if spec is None or not hasattr(spec.loader, "path"):
            return None
        load = spec.loader.exec_module

        def load_and_hook(module: Module) -> None:
            load(module)
            hook = sys.modules["_teamtui_" + RUNNERS[name]] = Module("_teamtui_" + RUNNERS[name])
            hook.__dict__.update(emit=emit, describe=describe, wanted=wanted, take_unloaded=take_unloaded, Run=Run)
            with open(os.path.join(HERE, RUNNERS[name] + ".py"), "rb") as source:
                try:
                    exec(compile(source.read(), source.name, "exec"), hook.__dict__)
                except (ImportError, AttributeError):
                    pass  # a module of the project's has the runner's name

        spec.loader.exec_module = load_and_hook
        return spec


def find(name: str, path: "list[str] | None") -> "ModuleSpec | None":
    return sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, path)


def install() -> None:
    sys.path[:] = [path for path in sys.path if path != HERE]
    if "PYTEST_ADDOPTS" in os.environ:
        os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace("'--junitxml=%s/pytest.xml'" % FOLDER, "")
    sys.meta_path.insert(0, RunnerFinder())
    ending = Ending()
    sys.excepthook, sys.exit, os._exit = ending.on_exception, ending.on_exit, ending.on_os_exit
    builtins.exit = builtins.quit = ending.on_exit
    hidden = find("sitecustomize", sys.path)
    try:
        if hidden:
            sys.modules["_teamtui"] = sys.modules["sitecustomize"]
            module = sys.modules["sitecustomize"] = sys.modules["_frozen_importlib"].module_from_spec(hidden)
            hidden.loader.exec_module(module)
    finally:
        ending.watch()


install()
