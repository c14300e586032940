// Compares source releases, compiled by Jarlab, with their Maven builds. Arguments: built folders, each with its ZIP beside it.

import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { describe, mutateOnJarlab, type ReportedMutant, runOnJarlab, type Test } from "./jarlab.ts";

/** For the mutants on both sides. The command line interprets, and is too slow for the heaviest tests on every survivor. */
const BUDGET = ["--step-budget", "20000000"];
const EXAMPLES = 5;

/** For each test method, its rows' outcomes in alphabetical order. The tools name rows differently. */
function byMethod(tests: [method: string, outcome: string][]): Map<string, string> {
  return new Map([...Map.groupBy(tests, ([method]) => method)].map(([method, rows]) => [method, rows.map(([, outcome]) => outcome).sort().join()]));
}

function surefireOutcomes(folder: string): [string, string][] {
  const reports = globSync(join(folder, "target/surefire-reports/TEST-*.xml")).map((file) => readFileSync(file, "utf8"));
  const cases = reports.flatMap((xml) => xml.split("<testcase ").slice(1));
  return cases.map((text) => {
    const attribute = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(text)?.[1] ?? "";
    const outcome = text.includes("<skipped") ? "skipped" : /<(failure|error)[ >]/.test(text) ? "failed" : "passed";
    return [`${attribute("classname")}#${attribute("name").replace(/[[({].*/s, "")}`, outcome];
  });
}

function report(title: string, differences: string[]): number {
  for (const line of differences.slice(0, EXAMPLES)) console.log(`  ${title}: ${line}`);
  return differences.length;
}

function compare(folder: string): number {
  const libraries = join(folder, "target/dependency");
  const options = existsSync(libraries) ? ["--lib", libraries] : [];

  const maven = surefireOutcomes(folder);
  const theirs = byMethod(maven);
  // Surefire reports a class that is disabled whole as one test, under the class's name.
  const nameOf = (test: Test): string => `${test.class}#${theirs.has(`${test.class}#${test.class}`) ? test.class : test.method}`;
  const ours = byMethod(runOnJarlab(`${folder}.zip`, options).tests.map((test) => [nameOf(test), test.outcome]));
  const outcomes = report("outcome", [...theirs].filter(([method, rows]) => ours.get(method) !== rows).map(([method, rows]) => `${method}: ${rows} in Maven, ${ours.get(method)} here`));
  const extra = report("only here", [...ours.keys()].filter((method) => !theirs.has(method)));

  const members = ["--operators", "members", ...BUDGET];
  const line = (mutant: ReportedMutant): string => `${describe(mutant)} ${mutant.verdict}`;
  const built = new Set(mutateOnJarlab(folder, undefined, members).mutants.map(line));
  const compiled = new Set(mutateOnJarlab(`${folder}.zip`, undefined, [...options, ...members]).mutants.map(line));
  const mutants = report("only built", [...built].filter((it) => !compiled.has(it))) + report("only compiled", [...compiled].filter((it) => !built.has(it)));

  console.log(`${basename(folder)}: Maven ran ${maven.length} tests, and ${outcomes} of their methods differ; ${extra} more run here. Of ${built.size} mutants and their verdicts, ${mutants} differ.`);
  return outcomes + extra + mutants + (maven.length === 0 || built.size === 0 ? 1 : 0);
}

for (const folder of process.argv.slice(2)) {
  if (compare(folder) > 0) process.exitCode = 1;
}
