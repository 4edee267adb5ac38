// A reporter for jest, beside the project's own.
"use strict";
const { Run, describe, wantedPattern } = require("./events.cjs");

class Reporter {
  onRunStart() {
    this.run = new Run("jest");
  }

  /** @type {(suite: {path: string}, test: any) => void} */
  onTestCaseStart(suite, test) {
    this.run.tell("start", suite.path, [...test.ancestorTitles, test.title]);
  }

  /** @type {(suite: {path: string}, test: any) => void} */
  onTestCaseResult(suite, test) {
    this.run.tell("test", suite.path, [...test.ancestorTitles, test.title], "group");
  }

  /** @type {(suite: {path: string}, result: any) => void} */
  onTestResult(suite, result) {
    if (result.testExecError && !/must contain at least one test/.test(result.testExecError.message)) {
      this.run.tell("test", suite.path, [], "failed", "set-up", describe(result.testExecError)[1]);
    }
    for (const test of result.testResults) {
      this.run.tell("test", suite.path, [...test.ancestorTitles, test.title], ...resultOf(test));
    }
  }

  /** @type {(contexts: unknown, all: any) => void} */
  onRunComplete(contexts, all) {
    this.run.end(all.testResults.length < all.numTotalTestSuites);
  }
}

/** @type {(test: any) => string[]} */
function resultOf(test) {
  if (test.status === "passed") return test.failing ? ["skipped", "", "expected to fail"] : ["passed"];
  if (test.status !== "failed") return ["skipped", "", test.status === "todo" ? "still to do" : ""];
  // An error from a worker has lost its class, which its text still tells.
  const stack = String(test.failureMessages[0]).replace(/\x1b\[[\d;]*m/g, ""), details = test.failureDetails?.[0];
  const [, name = "Error", message] = /^(?:(\w*Error)(?: \[\w+\])?: )?([^]*?)(?:\n\s+at |$)/.exec(stack);
  const isAssertion = details?.matcherResult || details?.code === "ERR_ASSERTION";
  return ["failed", ...describe({ name, message, stack, matcherResult: isAssertion, code: details?.code })];
}

/**
 * Adds the reporter to the settings once jest has read them, since --reporters would replace the project's.
 * @param {any} library jest-config
 * @returns {any}
 */
Reporter.hook = library => {
  /** @type {(settings: any) => any} */
  const add = settings => {
    if (Run.isGoing()) return settings;
    new Run("jest").end(); // with no test file, it calls no reporter
    const { reporters, testNamePattern } = settings.globalConfig;
    const added = { reporters: [...(reporters ?? [["default", {}]]), [__filename, {}]], testNamePattern: testNamePattern || wantedPattern() };
    return { ...settings, globalConfig: Object.freeze({ ...settings.globalConfig, ...added }) };
  };
  /** @type {(...options: unknown[]) => Promise<any>} */
  const readConfigs = async (...options) => add(await library.readConfigs(...options));
  return Object.create(library, { readConfigs: { value: readConfigs, enumerable: true } });
};

module.exports = Reporter;
