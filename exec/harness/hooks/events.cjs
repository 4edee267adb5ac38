// Writes a check's events for the other hooks.
"use strict";
const { appendFileSync, readFileSync } = require("fs");

const INSIDE = "TEAMTUI_INSIDE";
const isNested = INSIDE in process.env;
let runs = 0;

/** @param {...string} fields */
function emit(...fields) {
  const line = fields.map(field => String(field).slice(0, 2000).replace(/[\t\n]/g, " ")).join("\t");
  try {
    appendFileSync(`${__dirname}/events`, `${line}\n`);
  } catch {
    // The check is over.
  }
}

/** One call of a runner. Any that it starts in turn belongs to a test, and reports nothing. */
class Run {
  /** @param {string} runner */
  constructor(runner) {
    this.id = `${process.pid}.${++runs}`;
    process.env[INSIDE] = "1";
    emit("begin", this.id, runner);
  }

  /** @returns {boolean} */
  static isGoing() {
    return isNested || INSIDE in process.env;
  }

  /**
   * @param {"start" | "test" | "script"} event
   * @param {string | undefined} file
   * @param {string[]} titles of the test's suites, and its own
   * @param {...string} result
   */
  tell(event, file, titles, ...result) {
    emit(event, this.id, pathOf(file ?? ""), titles.map(title => ` > ${title}`).join(""), ...result);
  }

  /** @param {boolean} [stopped] */
  end(stopped) {
    delete process.env[INSIDE];
    emit("end", this.id, stopped ? "stopped" : "");
  }
}

/** @type {(place: string) => string} */
const pathOf = place => (place.startsWith("file:") ? require("url").fileURLToPath(place) : place);

/**
 * @param {string} stack
 * @returns {string[]} the files of its frames, the innermost last
 */
function filesOf(stack) {
  const frames = stack.matchAll(/^\s+at (?:.*? \(|async )?(.+?):\d+:\d+\)?$/gm);
  const files = Array.from(frames, ([, place]) => place).filter(place => !place.startsWith("node:") && !place.endsWith("-wrapper"));
  return files.map(place => (/\[(eval\d*|stdin)\]$/.test(place) ? "-" : require("path").resolve(pathOf(place)))).reverse();
}

/**
 * @param {any} error
 * @returns {string[]} its kind, its message and the files of its frames
 */
function describe(error) {
  const plain = (/** @type {unknown} */ text) => String(text ?? "").replace(/\x1b\[[\d;]*m/g, "");
  const name = plain(error?.name), code = plain(error?.code), stack = plain(error?.stack);
  const message = plain(error?.message ?? error).trim().replace(/\s+/g, " ");
  let kind = "error";
  if (/Assert/.test(name) || error?.matcherResult) {
    kind = "assertion";
  } else if (/MODULE_NOT_FOUND|^ERR_(REQUIRE|UNKNOWN_FILE|PACKAGE|UNSUPPORTED_DIR)/.test(code) || /^Cannot find (module|package)/.test(message)) {
    kind = "set-up";
  } else if (name === "SyntaxError" && !/JSON/.test(message)) {
    kind = "set-up";
  } else if (/Exceeded timeout of|^(Test timed out|Timeout of \d+ms)|^Command failed/.test(message)) {
    kind = "crash";
  } else if (name === "Error" && !code) {
    kind = "assertion"; // if the test threw it, or had a library throw it
  }
  return [kind, name && name !== "Error" ? `${name}: ${message}` : message, ...filesOf(stack)];
}

/** @returns {string[]} the names of the tests to run, or none for all */
function wanted() {
  return readFileSync(`${__dirname}/only`, "utf8").split("\n").filter(name => name.includes(" > "));
}

/**
 * @param {string[]} files
 * @returns {string[]} those that hold a wanted test, or else all
 */
function wantedFiles(files) {
  const ends = wanted().map(name => `/${name.split(" > ")[0]}`);
  const kept = files.filter(file => ends.some(end => file.endsWith(end)));
  return kept.length > 0 ? kept : files;
}

/** @returns {string | undefined} a pattern for the full titles of the wanted tests */
function wantedPattern() {
  const titles = wanted().map(name => name.split(" > ").pop().replace(/ #\d+$/, ""));
  const escaped = titles.map(title => title.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ /g, "\\s+"));
  return escaped.join("|") || undefined;
}

module.exports = { Run, describe, emit, filesOf, isNested, wanted, wantedFiles, wantedPattern };
