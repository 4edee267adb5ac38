// Listens to mocha's runner, beside the project's reporter.
"use strict";
const { Run, describe, wantedFiles } = require("./events.cjs");

/** @param {any} runner */
function listen(runner) {
  const run = new Run("mocha");
  let stopped = false;
  /** @type {(event: "start" | "test", test: any, ...result: string[]) => void} */
  const tell = (event, test, ...result) => run.tell(event, test.file ?? test.parent?.file, test.titlePath(), ...result);
  runner.on("test", (/** @type {any} */ test) => tell("start", test));
  runner.on("pass", (/** @type {any} */ test) => tell("test", test, "passed"));
  runner.on("pending", (/** @type {any} */ test) => tell("test", test, "skipped"));
  runner.on("fail", (/** @type {any} */ test, /** @type {unknown} */ error) => {
    stopped ||= test.type === "hook" || runner.suite.bail();
    tell("test", test, "failed", ...describe(error));
  });
  runner.once("end", () => run.end(stopped));
}

/** @param {string} program mocha's own */
exports.hook = program => {
  let Mocha;
  try {
    Mocha = require("module").createRequire(require("fs").realpathSync(program))("mocha");
  } catch {
    return; // a program of the project's has that name
  }
  Mocha = Mocha.default ?? Mocha;
  const { ui, loadFilesAsync } = Mocha.prototype, { run } = Mocha.Runner.prototype;
  Mocha.prototype.ui = function (/** @type {unknown[]} */ ...options) {
    if (!Run.isGoing()) new Run("mocha").end(); // with no test file, it makes no runner
    return ui.apply(this, options);
  };
  Mocha.prototype.loadFilesAsync = async function (/** @type {unknown[]} */ ...options) {
    if (Run.isGoing()) return loadFilesAsync.apply(this, options);
    let file = "";
    this.suite.on("pre-require", (/** @type {unknown} */ _, /** @type {string} */ name) => (file = name));
    this.files = wantedFiles(this.files);
    try {
      return await loadFilesAsync.apply(this, options);
    } catch (error) {
      const loading = new Run("mocha");
      loading.tell("test", file, [], "failed", "set-up", describe(error)[1]);
      loading.end(true);
      throw error;
    }
  };
  Mocha.Runner.prototype.run = function (/** @type {unknown[]} */ ...options) {
    if (!Run.isGoing()) listen(this);
    return run.apply(this, options);
  };
};
