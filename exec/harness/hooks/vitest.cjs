// A reporter for vitest, beside the project's own.
"use strict";
const { Run, describe, wantedPattern } = require("./events.cjs");

let replacesOwn = false;

/** @type {(task: any) => string[]} */
const titlesOf = task => (task.filepath ? [] : [...(task.suite ? titlesOf(task.suite) : []), task.name]);

exports.Reporter = class {
  told = new Set();

  /** @param {any} vitest */
  async onInit(vitest) {
    this.run = new Run("vitest");
    this.bails = Boolean(vitest.config.bail);
    if (replacesOwn) await restore(vitest);
  }

  /** @param {any} test */
  onTestCaseReady({ task }) {
    this.run.tell("start", task.file.filepath, titlesOf(task));
  }

  /** @param {any} test */
  onTestCaseResult({ task }) {
    this.tell(task);
  }

  /** @param {any} task a file, a suite or a test */
  tell(task) {
    if (this.told.has(task.id)) return;
    this.told.add(task.id);
    const error = task.result?.errors?.[0], state = task.result?.state;
    let result;
    if (state === "fail" && error && !/^No test (suite )?found/.test(error.message)) {
      const [kind, ...rest] = describe(error);
      result = ["failed", task.filepath ? "set-up" : kind, ...rest];
    } else if (!task.tasks) {
      const why = task.fails ? "expected to fail" : task.mode === "todo" ? "still to do" : task.result?.note ?? "";
      result = state === "pass" && !task.fails ? ["passed"] : ["skipped", "", why];
    }
    if (result) this.run.tell("test", task.filepath ?? task.file.filepath, titlesOf(task), ...result);
    for (const inner of task.tasks ?? []) this.tell(inner);
  }

  /** @type {(modules: any[], errors: unknown[]) => void} */
  onTestRunEnd(modules, errors) {
    this.finish(modules.map(module => module.task), errors);
  }

  // Before version 3, this is the only call.
  /** @type {(files: any[], errors: unknown[]) => void} */
  onFinished(files, errors) {
    this.finish(files, errors);
  }

  /** @type {(files?: any[], errors?: unknown[]) => void} */
  finish(files = [], errors = []) {
    if (this.isOver) return;
    this.isOver = true;
    for (const file of files) this.tell(file);
    for (const error of errors.slice(0, 1)) this.run.tell("test", "", ["unhandled error"], "failed", ...describe(error));
    this.run.end(this.bails);
  }
};

/**
 * Starts the reporters of the project's settings, which --reporter has replaced.
 * @param {any} vitest
 */
async function restore(vitest) {
  const resolve = require("module").createRequire(require("fs").realpathSync(process.argv[1])).resolve;
  const { ReportersMap } = await import(resolve("vitest/node")).then(node => (node.ReportersMap ? node : import(resolve("vitest/reporters"))));
  const own = [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat();
  for (const entry of own.length > 0 ? own : ["default"]) {
    const [name, options = {}] = [entry].flat();
    let reporter = name;
    if (typeof name === "string") {
      const file = name === "html" ? "@vitest/ui/reporter" : name;
      const Kind = ReportersMap[name] ?? (await (vitest.import?.(file) ?? vitest.runner.executeId(file))).default;
      reporter = new Kind(options);
    }
    vitest.reporters.unshift(reporter);
    await reporter.onInit?.(vitest);
  }
}

exports.hook = () => {
  const words = process.argv.slice(2), pattern = wantedPattern();
  if (words.some(word => /^(-v|--version|-h|--help|init|bench)$/.test(word))) return;
  new Run("vitest").end();
  if (words[0] === "list") return;
  replacesOwn = !words.some(word => word.startsWith("--reporter"));
  const added = [`--reporter=${__dirname}/vitest.mjs`];
  if (pattern && !words.some(word => /^(-t|--testNamePattern)/.test(word))) added.push(`--testNamePattern=${pattern}`);
  process.argv.splice(words.includes("--") ? process.argv.indexOf("--") : Infinity, 0, ...added);
};
