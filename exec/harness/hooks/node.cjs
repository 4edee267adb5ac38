// Reports how a Node program ends, and hooks the test runner that it turns out to be. Every Node of a check reads this.
"use strict";
const Module = require("module");
const { Run, describe, emit, filesOf, isNested, wanted } = require("./events.cjs");

const main = process.argv[1] ?? "";
const isTestFile = "NODE_TEST_CONTEXT" in process.env;
const isSupervisor = !isTestFile && process.execArgv.includes("--test") && !/isolation[= ]none/.test(process.execArgv.join(" "));
/** @type {Run | undefined} */
let run;
/** @type {string[] | undefined} */
let death;
let reported = 0, failed = 0, running = 0;

/** @param {import("events").EventEmitter} stream node:test's own, which feeds the project's reporters too */
function listen(stream) {
  const current = (run ??= new Run("node --test"));
  /** @type {string[]} */
  const started = [], titles = [];
  /** @type {string[]} */
  let lastFailure = ["error", ""];
  /** @type {(data: any) => string} */
  const fileOf = data => (isTestFile ? main : data.file ?? main);
  stream.on("test:dequeue", data => {
    started.splice(data.nesting, Infinity, data.name);
    running++;
    current.tell("start", fileOf(data), started);
  });
  stream.on("test:start", data => titles.splice(data.nesting, Infinity, data.name));
  /** @param {any} data */
  const finish = data => {
    const error = data.details?.error, why = error?.failureType, excuse = data.skip ?? data.todo;
    running--;
    let result = ["passed"];
    if (excuse !== undefined && excuse !== false) {
      result = ["skipped", "", typeof excuse === "string" ? excuse : data.todo ? "still to do" : ""];
    } else if (error) {
      if (why !== "subtestsFailed") {
        lastFailure = /Timeout|cancelled/.test(why) ? [why === "cancelledByParent" ? "error" : "crash", error.message] : describe(error.cause ?? error);
      }
      result = ["failed", ...lastFailure];
      failed++;
    }
    const isGroup = data.details?.type === "suite" && (result[0] === "passed" || why === "subtestsFailed");
    reported++;
    current.tell("test", fileOf(data), [...titles.slice(0, data.nesting), data.name], ...(isGroup ? ["group"] : result));
  };
  stream.on("test:pass", finish).on("test:fail", finish);
}

// An added --test-reporter would clash with the project's, so the stream is caught at its first event.
function awaitNodeTest() {
  const streams = require("stream").Readable.prototype;
  streams.emit = function (/** @type {string} */ type, /** @type {unknown[]} */ ...data) {
    if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
      delete streams.emit;
      if (run || !Run.isGoing()) listen(this);
    }
    return Object.getPrototypeOf(streams).emit.call(this, type, ...data);
  };
}

function awaitOtherRunners() {
  const load = Module._load;
  Module._load = function (/** @type {string} */ request, /** @type {unknown[]} */ ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (request === "jest-config") return require("./jest.cjs").hook(loaded);
    return loaded;
  };
  if (/\/_?mocha(\.c?js)?$|\/mocha\/lib\//.test(main)) require("./mocha.cjs").hook(main);
  if (/\/vitest(\.mjs)?$/.test(main)) require("./vitest.cjs").hook();
}

/** @param {number} status */
function atExit(status) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 60;
  const callers = filesOf(String(new Error().stack)).filter(file => file !== __filename);
  Error.stackTraceLimit = limit;
  if (callers.length > 0 && !death) emit("exit", status ? "1" : "0", main || "-", ...callers);
  if (!run) return;
  if (death && reported === 0) {
    const isLoading = death.length > 2 && death[death.length - 1] !== main && death[0] !== "assertion";
    run.tell(running > 0 || death[0] === "set-up" ? "test" : "script", main, [], "failed", isLoading && running > 0 ? "set-up" : death[0], ...death.slice(1));
  } else if (reported === 0 && running === 0 || status !== 0 && failed === 0) {
    run.tell("script", main, [], ...(status ? ["failed", ...(death ?? ["assertion", `exit status ${status}`])] : ["passed"]));
  }
  if (callers.length === 0 || running <= 0) run.end();
}

// The shim has left PATH, and npm's scripts may set NODE_OPTIONS anew.
const shim = `${__dirname}/shims/node`;
if (process.env.PATH && !process.env.PATH.includes(shim)) process.env.PATH = `${shim}:${process.env.PATH}`;

if (require("worker_threads").isMainThread && !isSupervisor) {
  process.on("uncaughtExceptionMonitor", error => {
    if (error?.code === "EPIPE") return;
    death = describe(error);
    if (!run) emit("died", ...death);
  });
  if (!isNested) {
    const names = isTestFile ? wanted() : [];
    if (names.length > 0 && !names.some(name => main.endsWith(`/${name.split(" > ")[0]}`))) process.exit(0);
    if (isTestFile) run = new Run("node --test");
    // After node:test's own listener, which reports the tests that are left.
    const usualEmit = process.emit;
    process.emit = function (/** @type {string} */ type, /** @type {any[]} */ ...data) {
      const heard = usualEmit.call(this, type, ...data);
      if (type === "exit") atExit(Number(process.exitCode ?? data[0] ?? 0));
      return heard;
    };
    awaitNodeTest();
    awaitOtherRunners();
  }
}
