// Compares the tests that Jarlab runs from a project's sources with those that its own build runs. Arguments: the projects' folders.

import { spawnSync } from "node:child_process";
import { globSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";

import { type OwnBuild, ownBuild, workFolder } from "./builds/own-build.ts";
import { ROOT } from "./hotspot.ts";
import type { Report, Test } from "./jarlab.ts";
import { byMethod, methodOf, type ReportedTest, showDifferences } from "./reports.ts";

const fromCaller = (path: string): string => resolve(process.env.CALLER ?? "", path);
const JARLAB = process.env.JARLAB ? fromCaller(process.env.JARLAB) : join(ROOT, "target/release/jarlab");
const BUDGET = process.env.STEP_BUDGET ? ["--step-budget", process.env.STEP_BUDGET] : [];
const JARLAB_SECONDS = 1800;
/** What the tools call a class that is skipped, or fails, as a whole. */
const WHOLE_CLASS = ["", "classMethod", "executionError", "initializationError"];

interface Result {
  line: string;
  isCounted: boolean;
  isExact: boolean;
  agreement?: Agreement;
}

/** In tests, with each row as one. */
interface Agreement {
  passThere: number;
  passHereToo: number;
  passOnlyHere: number;
}

const isWholeClass = (test: ReportedTest): boolean => WHOLE_CLASS.includes(test.name) || test.name === test.class;
const count = (outcomes: string[], wanted: string): number => outcomes.filter((it) => it === wanted).length;
const outermost = (name: string): string => name.replace(/\$.*/, "");

/** Where the build failed in some modules, only the others' tests can be compared. */
function comparable(tests: Test[], project: string, build: OwnBuild): Test[] {
  if (build.failures.length === 0) return tests;
  const sources = Object.keys(build.tests).flatMap((module) => globSync(join(project, module, "src/**/*.java")));
  // A suite may run test classes of a library.
  const reported = new Set(Object.values(build.tests).flatMap((module) => module.map((test) => test.class)));
  return tests.filter((test) => reported.has(test.class) || sources.some((file) => file.endsWith(`/${outermost(test.class).replaceAll(".", "/")}.java`)));
}

function differences(reported: ReportedTest[], tests: Test[]): { listing: number; outcomes: number; agreement: Agreement } {
  const wholes = reported.filter(isWholeClass);
  const theirs = byMethod(reported.filter((test) => !isWholeClass(test)).map((test) => [methodOf(test), test.outcome]));
  // A set-up that the budget ended is no test.
  const isEndedSetUp = (test: Test): boolean => BUDGET.length > 0 && test.outcome === "over_budget" && ["<clinit>", "initializationError"].includes(test.method);
  const ours = byMethod(tests.filter((test) => !isEndedSetUp(test)).map((test) => [`${test.class}#${test.method}`, test.outcome]));
  const isIn = (whole: ReportedTest, method: string): boolean => method.startsWith(`${whole.class}#`) || method.startsWith(`${whole.class}$`);
  for (const [method, rows] of ours) {
    const whole = wholes.find((it) => isIn(it, method));
    if (whole && !theirs.has(method)) theirs.set(method, Array<string>(rows.length).fill(whole.outcome));
  }
  for (const whole of wholes) if (![...ours.keys()].some((method) => isIn(whole, method))) theirs.set(methodOf(whole), [whole.outcome]);

  const [rowCounts, outcomes]: [string[], string[]] = [[], []];
  const agreement = { passThere: 0, passHereToo: 0, passOnlyHere: 0 };
  for (const [method, rows] of theirs) {
    const here = ours.get(method);
    const [passThere, passHere] = [count(rows, "passed"), count(here ?? [], "passed")];
    agreement.passThere += passThere;
    agreement.passHereToo += Math.min(passThere, passHere);
    agreement.passOnlyHere += Math.min(count(rows, "failed"), Math.max(passHere - passThere, 0));
    // A test that the budget ended says nothing, and neither do the rows that it never came to.
    if (!here || here.join() === rows.join() || (BUDGET.length > 0 && here.includes("over_budget"))) continue;
    const hasAllRows = [...here, ...rows].every((it) => it === "passed" || it === "skipped");
    if (here.length !== rows.length && hasAllRows) rowCounts.push(`${method}: ${rows.length} in the build, ${here.length} here`);
    else outcomes.push(`${method}: ${[...new Set(rows)].join()} in the build, ${[...new Set(here)].join()} here`);
  }
  const lacking = (these: Map<string, unknown>, those: Map<string, unknown>): string[] => [...these.keys()].filter((method) => !those.has(method));
  const listing = showDifferences("only in the build", lacking(theirs, ours)) + showDifferences("only here", lacking(ours, theirs)) + showDifferences("rows", rowCounts);
  return { listing, outcomes: showDifferences("outcome", outcomes), agreement };
}

function worded({ passThere, passHereToo, passOnlyHere }: Agreement): string {
  return `${passHereToo} of the ${passThere} that pass in the build pass here, and ${passOnlyHere} that fail there`;
}

function compare(project: string): Result {
  const work = workFolder(project);
  console.log(`${basename(project)}, with logs in ${work}`);
  const build = ownBuild(project, work);
  const reported = Object.values(build.tests).flat();
  showDifferences("its build", build.failures.map((it) => it.slice(0, 300)));
  if (reported.length === 0) return { line: `its own build ${build.failures.length > 0 ? "does not work here" : "runs no test"} (${build.title})`, isCounted: false, isExact: false };

  const ran = `${reported.length} tests in ${build.title}${build.failures.length > 0 ? ", which works in part" : ""}`;
  const run = spawnSync(JARLAB, ["test", project, "--json", ...BUDGET], { encoding: "utf8", maxBuffer: 1 << 30, timeout: JARLAB_SECONDS * 1000 });
  if (run.error && run.signal === null) throw run.error;
  writeFileSync(join(work, "jarlab.log"), run.stderr);
  writeFileSync(join(work, "jarlab.json"), run.stdout);
  const errors = showDifferences("error", run.stderr.split("\n").filter((it) => /\berror:/i.test(it)));
  if (run.status !== 0) return { line: `${ran}; Jarlab ${run.status === 2 ? "did not compile or run it" : "did not end well"}`, isCounted: true, isExact: false };

  const { tests } = JSON.parse(run.stdout) as Report;
  const { listing, outcomes, agreement } = differences(reported, comparable(tests, project, build));
  const ended = tests.filter((test) => test.outcome === "over_budget").length;
  const line = `${ran}; compiled${errors > 0 ? " in part" : ""}; ${listing} methods differ in the listing, and ${outcomes} in outcome; ${ended} tests over budget; ${worded(agreement)}`;
  return { line, agreement, isCounted: true, isExact: listing === 0 && (errors === 0 || build.failures.length > 0) };
}

const results = process.argv.slice(2).map(fromCaller).map((project) => ({ name: basename(project), ...compare(project) }));
console.log();
for (const { name, line, isCounted, isExact } of results) console.log(`${isExact ? "exact  " : isCounted ? "DIFFERS" : "unknown"} ${name}: ${line}`);
const counted = results.filter((it) => it.isCounted);
const exact = counted.filter((it) => it.isExact).length;
console.log(`${exact} of ${counted.length} projects compile and list exactly their build's tests. ${results.length - counted.length} more could not be compared.`);
const total = (part: keyof Agreement): number => counted.reduce((sum, it) => sum + (it.agreement?.[part] ?? 0), 0);
console.log(`In all, ${worded({ passThere: total("passThere"), passHereToo: total("passHereToo"), passOnlyHere: total("passOnlyHere") })}.`);
process.exitCode = exact < counted.length ? 1 : 0;
