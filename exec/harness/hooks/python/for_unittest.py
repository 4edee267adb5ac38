"""Reports each test of unittest, and of the runners that build on it, such as Django's.

sitecustomize gives it emit, describe, wanted and Run.
"""
import os
import sys
import unittest

Error = "tuple[type, BaseException, types.TracebackType]"


def file_of(module: str) -> str:
    file = getattr(sys.modules.get(module), "__file__", None)
    return os.path.abspath(file) if file and not file.startswith("<") else ""


def place(test: unittest.TestCase) -> "list[str]":
    """Returns a test's file, and the rest of its name as pytest would give it."""
    kind = type(test)
    if kind.__module__ == "unittest.loader":  # it stands for a module that did not load
        paths = [os.path.join(folder, test._testMethodName.replace(".", "/") + ".py") for folder in sys.path]
        found = [os.path.abspath(path) for path in paths if os.path.isfile(path)]
        return [found[0], ""] if found else ["", test._testMethodName]
    if kind.__module__.startswith(("unittest.", "doctest")):
        return ["", test.id()]
    return [file_of(kind.__module__), "::%s::%s" % (kind.__qualname__.replace(".", "::"), test._testMethodName)]


class Listener:
    """Has the methods of a TestResult, and hears each call before the result does."""

    def __init__(self, result: unittest.TestResult) -> None:
        self.result, self.run = result, Run("unittest")
        self.test: "unittest.TestCase | None" = None
        self.outcome: "list[str]" = []
        for name in vars(Listener):
            if name.startswith(("add", "start", "stop")):
                setattr(result, name, chained(getattr(self, name), getattr(result, name)))

    def note(self, test: unittest.TestCase, *outcome: str) -> None:
        if type(test).__name__ == "_SubTest":
            self.outcome = self.outcome or list(outcome)
        elif test is not self.test:  # a class or module that failed to set up, or is skipped
            emit("test", self.run.id, *place(test), *outcome)
        elif self.outcome[:1] != ["failed"]:
            self.outcome = list(outcome)

    def startTest(self, test: unittest.TestCase) -> None:
        self.test, self.outcome = test, []
        emit("start", self.run.id, *place(test))

    def stopTest(self, test: unittest.TestCase) -> None:
        if test is self.test:
            emit("test", self.run.id, *place(test), *(self.outcome or ["failed", "crash", "it was cut short"]))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, "passed")

    def addError(self, test: unittest.TestCase, error: Error) -> None:
        kind, message, *files = describe(error[1], error[2])
        if type(test).__module__ == "unittest.loader":
            kind, message = "set-up", str(error[1]).strip().split("\n")[-1]
        self.note(test, "failed", kind, message, *files)

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, error: "Error | None") -> None:
        if error:
            self.addError(test, error)
        else:
            self.note(test, "passed")

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.note(test, "skipped", "", str(reason))

    def addExpectedFailure(self, test: unittest.TestCase, error: Error) -> None:
        self.note(test, "skipped", "", "expected to fail")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, "failed", "set-up", "it was expected to fail")

    def stopTestRun(self) -> None:
        self.run.end(self.result.shouldStop)


def chained(first: "Callable[..., None]", then: "Callable[..., None]") -> "Callable[..., None]":
    def both(*arguments: object, **named: object) -> None:
        first(*arguments, *named.values())
        then(*arguments, **named)

    return both


def start_run(self: unittest.TestResult) -> None:
    if not Run.is_going:
        Listener(self)


def leaves(suite: unittest.TestSuite) -> "Iterator[unittest.TestCase]":
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from leaves(test)
        else:
            yield test


def run_wanted(self: unittest.TextTestRunner, suite: unittest.TestSuite) -> unittest.TestResult:
    names = not Run.is_going and type(suite) is unittest.TestSuite and wanted()
    kept = names and [test for test in leaves(suite) if isinstance(test, unittest.TestCase) and place(test)[1] in names | {""}]
    return usual_run(self, unittest.TestSuite(kept) if kept else suite)


def load(self: unittest.TestLoader, name: str, module: "types.ModuleType | None" = None) -> unittest.TestSuite:
    try:
        return usual_load(self, name, module)
    except BaseException as error:  # it ends the program, with status 0 if the module exits so
        if not Run.is_going:
            run = Run("unittest")
            file = os.path.abspath(name.replace(".", "/") + ".py")
            emit("test", run.id, *([file, ""] if os.path.isfile(file) else ["", name]), "failed", "set-up", describe(error, None)[1])
            run.end(True)
        raise


usual_run, usual_load = unittest.TextTestRunner.run, unittest.TestLoader.loadTestsFromName
unittest.TestResult.startTestRun = chained(start_run, unittest.TestResult.startTestRun)
unittest.TextTestRunner.run, unittest.TestLoader.loadTestsFromName = run_wanted, load
