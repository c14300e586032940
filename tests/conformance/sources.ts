// Compares source releases, compiled by Jarlab, with their Maven builds. Arguments: built folders, each with its ZIP beside it.

import { existsSync, globSync } from "node:fs";
import { basename, join } from "node:path";

import { describe, mutateOnJarlab, type ReportedMutant, runOnJarlab, type Test } from "./jarlab.ts";
import { byMethod, methodOf, readReport, showDifferences } from "./reports.ts";

/** For the mutants on both sides. The command line interprets, and is too slow for the heaviest tests on every survivor. */
const BUDGET = ["--step-budget", "20000000"];

function compare(folder: string): number {
  const libraries = join(folder, "target/dependency");
  const options = existsSync(libraries) ? ["--lib", libraries] : [];

  const maven = globSync(join(folder, "target/surefire-reports/TEST-*.xml")).flatMap(readReport);
  const theirs = byMethod(maven.map((test) => [methodOf(test), test.outcome]));
  // Surefire reports a class that is disabled whole as one test, under the class's name.
  const nameOf = (test: Test): string => `${test.class}#${theirs.has(`${test.class}#${test.class}`) ? test.class : test.method}`;
  const ours = byMethod(runOnJarlab(`${folder}.zip`, options).tests.map((test) => [nameOf(test), test.outcome]));
  const outcomes = showDifferences("outcome", [...theirs].filter(([method, rows]) => ours.get(method)?.join() !== rows.join()).map(([method, rows]) => `${method}: ${rows.join()} in Maven, ${ours.get(method)?.join()} here`));
  const extra = showDifferences("only here", [...ours.keys()].filter((method) => !theirs.has(method)));

  const members = ["--operators", "members", ...BUDGET];
  const line = (mutant: ReportedMutant): string => `${describe(mutant)} ${mutant.verdict}`;
  const built = new Set(mutateOnJarlab(folder, undefined, members).mutants.map(line));
  const compiled = new Set(mutateOnJarlab(`${folder}.zip`, undefined, [...options, ...members]).mutants.map(line));
  const mutants = showDifferences("only built", [...built].filter((it) => !compiled.has(it))) + showDifferences("only compiled", [...compiled].filter((it) => !built.has(it)));

  console.log(`${basename(folder)}: Maven ran ${maven.length} tests, and ${outcomes} of their methods differ; ${extra} more run here. Of ${built.size} mutants and their verdicts, ${mutants} differ.`);
  return outcomes + extra + mutants + (maven.length === 0 || built.size === 0 ? 1 : 0);
}

for (const folder of process.argv.slice(2)) {
  if (compare(folder) > 0) process.exitCode = 1;
}
