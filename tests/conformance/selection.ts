// The share of the suite's killed mutants that each method's selection still kills.
// Arguments: the folder of the profiles and kill matrices, and the suites' names.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./hotspot.ts";

interface Worth {
  tests: { of: number };
  mutants: { kept: number; of: number };
}

const [folder = "", ...suites] = process.argv.slice(2);
const BUDGETS = ["10%", "20%", "30%"];
const METHODS = ["profile", "three-features", "greedy", "random"];
const SEEDS = 20;
/** The default has to keep this percentage at the last budget, and stay within so many points of `greedy` at each. */
const [LEAST_KEPT, MOST_BEHIND] = [90, 1];

function select<Report>(suite: string, options: string[]): Report {
  const command = ["select", join(folder, `${suite}.csv`), "--json", ...options];
  return JSON.parse(execFileSync(join(ROOT, "target/release/jarlab"), [...command, "--no-repository"], { encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" })) as Report;
}

/** A selection that is made without the matrix, and scored here, has to get the score that the command gives. */
function checkScoring(suite: string, matrix: string): void {
  const selected = new Set(select<{ selected: string[] }>(suite, ["--budget", "10%"]).selected);
  const { tests, worth } = select<{ tests: string[]; worth: Worth }>(suite, ["--budget", "10%", "--kills", matrix]);
  const { mutants } = JSON.parse(readFileSync(matrix, "utf8")) as { mutants: { killed_by: string[] }[] };
  const known = new Set(tests);
  const surely = mutants.filter(({ killed_by }) => killed_by.some((test) => selected.has(test))).length;
  // One that dies in a set-up has a killer that is no test.
  const perhaps = mutants.filter(({ killed_by }) => killed_by.some((test) => selected.has(test) || !known.has(test))).length;
  if (worth.mutants.kept < surely || worth.mutants.kept > perhaps) throw new Error(`${suite}: ${worth.mutants.kept} kills are not from ${surely} to ${perhaps}`);
}

const scores = new Map<string, number>();
for (const suite of suites) {
  const matrix = join(folder, `${suite}.json`);
  checkScoring(suite, matrix);
  const { comparison } = select<{ comparison: { method: string; budget: string; worth: Worth }[] }>(suite, ["--kills", matrix, "--compare", BUDGETS.join(), "--seeds", String(SEEDS)]);
  for (const { method, budget, worth } of comparison) scores.set(`${suite} ${method} ${budget}`, (100 * worth.mutants.kept) / worth.mutants.of);
  console.log(`${suite}: ${comparison[0]?.worth.tests.of} tests, ${comparison[0]?.worth.mutants.of} killed mutants`);
}

const mean = (names: string[], method: string, budget: string) => names.reduce((sum, suite) => sum + (scores.get(`${suite} ${method} ${budget}`) ?? NaN), 0) / names.length;
console.log(`\n| Suite | Budget | ${METHODS.join(" | ")} |`);
for (const names of [...suites.map((suite) => [suite]), ...(suites.length > 1 ? [suites] : [])]) {
  for (const budget of BUDGETS) console.log(`| ${names.length > 1 ? "mean" : names[0]} | ${budget} | ${METHODS.map((method) => mean(names, method, budget).toFixed(1)).join(" | ")} |`);
}
const isGood = mean(suites, "profile", "30%") >= LEAST_KEPT && BUDGETS.every((budget) => mean(suites, "profile", budget) >= mean(suites, "greedy", budget) - MOST_BEHIND);
console.log(`\nThe default ${isGood ? "meets" : "misses"} its targets.`);
process.exitCode = isGood ? 0 : 1;
