// Node loads this before a check's programs. In Node's own runner, Jest, Vitest and Mocha it gets a
// report of each test beside the user's own reporters, in Jest's format. A report that stays empty
// shows a run that was cut short.
"use strict";
const fs = require("fs");
const path = require("path");

// A test may replace the functions of `fs`.
const write = fs.writeFileSync;
const flags = process.argv.slice(2);
const hasFlag = (pattern) => flags.some((flag) => pattern.test(flag));

function beginReport(runner) {
  const report = path.join(__dirname, `${runner}-${Date.now()}-${process.pid}.json`);
  write(report, "");
  return report;
}

// The runner's workers, and the programs that its tests start, see the user's own options.
function leaveEnvironment() {
  const options = process.env.NODE_OPTIONS.replace(/ ?--require "[^"]*tenter-preload\.cjs"/, "");
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
}

function askJest() {
  leaveEnvironment();
  if (hasFlag(/^--(json|output-?file|watch(all)?$|list-?tests|show-?config|clear-?cache|init)/i)) return;
  process.argv.splice(2, 0, "--json", `--outputFile=${beginReport("jest")}`);
}

function askVitest() {
  leaveEnvironment();
  // A reporter on the command line would replace those of the settings.
  const settings = fs.readdirSync(".").filter((name) => /^vite(st)?\..*[jt]s$/.test(name));
  if (settings.some((name) => /reporters|outputFile|mergeConfig/.test(fs.readFileSync(name, "utf8")))) return;
  if (hasFlag(/^(--outputFile|--reporter[= ]json|json$|--config|-c$|--$|(list|bench|init|watch)$)/)) return;
  if (!hasFlag(/^--reporter/)) process.argv.push("--reporter=default");
  process.argv.push("--reporter=json", `--outputFile.json=${beginReport("vitest")}`);
}

function listenToMocha(folder) {
  const exported = require(path.join(folder, "lib", "runner.js"));
  const { prototype } = exported.Runner || exported;
  const run = prototype.run;
  prototype.run = function (...parameters) {
    prototype.run = run;
    leaveEnvironment();
    const report = beginReport("mocha");
    const testResults = [];
    const record = (test, status) => {
      const titles = test.titlePath ? test.titlePath() : [test.title];
      const result = { ancestorTitles: titles.slice(0, -1), title: test.title, status };
      testResults.push({ name: test.file || "", assertionResults: [result] });
    };
    // `.only` and `--grep` leave tests out without an event.
    const waiting = new Set();
    this.suite.eachTest((test) => waiting.add(test));
    const settle = (status) => (test) => {
      waiting.delete(test.retriedTest?.() || test);
      record(test, status);
    };
    this.on("pass", settle("passed")).on("fail", settle("failed")).on("pending", settle("skipped"));
    this.on("end", () => {
      if (!this.failures) waiting.forEach((test) => record(test, "filtered"));
      write(report, JSON.stringify({ testResults }));
    });
    return run.apply(this, parameters);
  };
}

// Runs in the process of one test file. Another reporter would replace Node's default one, so this
// watches the stream that feeds the reporters.
function listenToNode(file, source) {
  leaveEnvironment();
  const report = beginReport("node --test");
  const assertionResults = [];
  const titles = [];
  let hasEnded = false;
  const record = ({ type, data }) => {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:plan" && data.nesting === 0) hasEnded = true;
    if (type !== "test:pass" && type !== "test:fail") return;
    let status = type === "test:pass" ? "passed" : "failed";
    if (data.skip !== undefined || data.todo !== undefined) status = "skipped";
    if (/does not match pattern|'only' option/.test(data.skip)) status = "filtered";
    const onlyHoldsTests = status === "passed" || data.details.error?.failureType === "subtestsFailed";
    if (data.details.type === "suite" && onlyHoldsTests) return;
    assertionResults.push({ ancestorTitles: titles.slice(0, data.nesting), title: data.name, status });
  };
  const { prototype } = require("stream").Readable;
  const push = prototype.push;
  prototype.push = function (event, ...others) {
    if (event && this.constructor.name === "TestsStream") record(event);
    return push.call(this, event, ...others);
  };
  process.on("beforeExit", () => (hasEnded = true));
  process.on("exit", (code) => {
    if (!hasEnded && code === 0) return;
    // A plain script of assertions is one test. Any other file without tests is none.
    if (!assertionResults.length && !source.includes("node:test") && /\bassert[.(]/.test(source)) {
      assertionResults.push({ ancestorTitles: [], title: "", status: code ? "failed" : "passed" });
    }
    const hasCrashed = code !== 0 && !assertionResults.some(({ status }) => status === "failed");
    const results = { name: file, status: hasCrashed ? "failed" : "passed", assertionResults };
    write(report, JSON.stringify({ testResults: [results] }));
  });
}

try {
  const program = fs.realpathSync(process.argv[1]).replace(/\\/g, "/");
  const mocha = /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli)(\.js)?$/.exec(program);
  if (hasFlag(/^--(help|version)$/)) leaveEnvironment();
  else if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) askJest();
  else if (/\/vitest\/vitest\.mjs$/.test(program)) askVitest();
  else if (mocha) listenToMocha(mocha[1]);
  else if (process.env.NODE_TEST_CONTEXT || !/\/node_modules\//.test(program)) {
    const source = fs.readFileSync(program, "utf8");
    const runsItself = !process.execArgv.includes("--test") && /["']node:test["']/.test(source);
    if (process.env.NODE_TEST_CONTEXT || runsItself) listenToNode(program, source);
  }
} catch {
  // The runner's summary is read in place of its report.
}
