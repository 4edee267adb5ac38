"""A plugin that reports each of pytest's tests. PYTEST_DONT_REWRITE

sitecustomize gives it emit, describe, wanted, take_unloaded and Run.
"""
import os
import sys

settings = sys.modules["_pytest.config"]  # pytest itself is only half imported
SELECTORS = ("-k", "-m", "--deselect", "--lf", "--last-failed")  # with one of these, the command itself chooses


class Reporter:
    def __init__(self, config: "pytest.Config") -> None:
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.run: "Run | None" = None
        self.files: "dict[str, str]" = {}
        self.results: "dict[str, list[str]]" = {}

    def tell(self, event: str, node: str, *fields: str) -> None:
        file, separator, name = node.partition("::")
        if self.run:
            emit(event, self.run.id, self.files.get(node) or os.path.join(self.root, file), separator + name, *fields)

    @settings.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        if not Run.is_going:
            self.run = Run("pytest")

    def pytest_itemcollected(self, item: "pytest.Item") -> None:
        self.files[item.nodeid] = str(getattr(item, "path", None) or item.fspath)

    @settings.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: "pytest.Config", items: "list[pytest.Item]") -> None:
        if self.run:
            names, kept = wanted(), {item.nodeid for item in items}
            arguments = getattr(getattr(config, "invocation_params", None), "args", ())
            if not names and not any(str(argument).startswith(SELECTORS) for argument in arguments):
                for node in [node for node in self.files if node not in kept]:
                    self.tell("test", node, "skipped", "", "deselected by the project's settings")
            items[:] = [item for item in items if item.nodeid[item.nodeid.find("::"):] in names] or items

    def pytest_collectreport(self, report: "pytest.CollectReport") -> None:
        if report.failed:
            lines = str(report.longrepr).splitlines()
            errors = [line[1:].strip() for line in lines if line.startswith("E ")]
            self.tell("test", report.nodeid, "failed", "set-up", (errors or lines or [""])[-1])
        elif report.skipped:
            self.tell("test", report.nodeid, "skipped", "", reason(report))

    @settings.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: "pytest.CallInfo") -> "Generator[None, pluggy.Result, None]":
        report = (yield).get_result()
        unloaded = take_unloaded()
        if call.excinfo and report.failed:  # on the report, it travels from a worker of xdist
            report.teamtui_error = describe(call.excinfo.value, call.excinfo.tb)
            if unloaded:
                report.teamtui_error[0] = "set-up"

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.tell("start", nodeid)

    def pytest_runtest_logreport(self, report: "pytest.TestReport") -> None:
        known = self.results.get(report.nodeid, [""])[0]
        if known == "failed":
            return
        if report.failed:
            self.results[report.nodeid] = ["failed", *getattr(report, "teamtui_error", ["error", str(report.longrepr)])]
        elif hasattr(report, "context"):
            return  # a subtest counts only when it fails
        elif report.skipped or hasattr(report, "wasxfail"):
            self.results[report.nodeid] = ["skipped", "", reason(report)]
        elif report.passed and report.when == "call":
            self.results[report.nodeid] = ["passed"]

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.tell("test", nodeid, *self.results.pop(nodeid, ["skipped", "", "it was not run"]))

    @settings.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: "pytest.Session", exitstatus: int) -> None:
        if not self.run:
            return
        for node, result in self.results.items():  # those of a worker that died
            self.tell("test", node, *result)
        if exitstatus in (3, 4):
            emit("died", "set-up", "pytest could not run its tests")
        self.run.end(bool(exitstatus in (2, 3, 4) or session.shouldstop or session.shouldfail))

    def pytest_keyboard_interrupt(self, excinfo: "pytest.ExceptionInfo") -> None:
        if self.run and excinfo.typename == "Exit":
            emit("test", self.run.id, "", "pytest", "failed", "set-up", "pytest.exit ended the run")


def reason(report: "pytest.TestReport") -> str:
    if hasattr(report, "wasxfail"):
        return ("expected to fail: " + report.wasxfail).rstrip(": ")
    text = str(report.longrepr[-1] if isinstance(report.longrepr, (tuple, list)) else report.longrepr)
    return text.replace("Skipped: ", "", 1)


def pytest_configure(config: "pytest.Config") -> None:
    config.pluginmanager.register(Reporter(config))


# PYTEST_PLUGINS would reach a pytest that cannot import this.
settings.default_plugins += (__name__,)
