// Node loads this before a check's programs. In Jest, Vitest and Mocha it asks for a report of each
// test beside the user's own reporters. A report that stays empty shows a run that was cut short.
"use strict";
const fs = require("fs");
const path = require("path");

const flags = process.argv.slice(2);
const hasFlag = (pattern) => flags.some((flag) => pattern.test(flag));

function beginReport(runner) {
  const report = path.join(__dirname, `${runner}-${Date.now()}-${process.pid}.json`);
  fs.writeFileSync(report, "");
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
  const { prototype } = require(path.join(folder, "lib", "runner.js"));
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
      fs.writeFileSync(report, JSON.stringify({ testResults }));
    });
    return run.apply(this, parameters);
  };
}

try {
  const program = fs.realpathSync(process.argv[1]).replace(/\\/g, "/");
  const mocha = /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli)(\.js)?$/.exec(program);
  if (hasFlag(/^--(help|version)$/)) leaveEnvironment();
  else if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) askJest();
  else if (/\/vitest\/vitest\.mjs$/.test(program)) askVitest();
  else if (mocha) listenToMocha(mocha[1]);
} catch {
  // The runner's summary is read in place of its report.
}
