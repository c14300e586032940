// Compares Jarlab's outcomes with HotSpot's, test by test. Arguments: the folders of laid-out suites.

import { writeFileSync } from "node:fs";
import { basename } from "node:path";

import { runOnHotSpot } from "./hotspot.ts";
import { runOnJarlab, type Test } from "./jarlab.ts";

/** Of the tests that pass on HotSpot and stay within the budget, the share that has to pass here. */
const REQUIRED: Record<string, number> = { cli: 1, mocks: 1, csv: 0.99, codec: 0.99, joda: 0.99, lang: 0.97 };
/** Lang's tests over every locale would take far too long with the default budget. */
const OPTIONS: Record<string, string[]> = { lang: ["--step-budget", "1000000000"] };
const MOST_OVER_BUDGET = 0.02;
const EXAMPLES = 3;

function printGroups(title: string, differences: [cause: string, id: string][]): void {
  const groups = Map.groupBy(differences, ([cause]) => cause.split("\n")[0]?.slice(0, 170));
  if (groups.size > 0) console.log(`  ${title}:`);
  for (const [cause, members] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    console.log(`    ${members.length} × ${cause}`);
    for (const [, id] of members.slice(0, EXAMPLES)) console.log(`        ${id}`);
  }
}

async function compare(suite: string): Promise<boolean> {
  const started = performance.now();
  const report = runOnJarlab(suite, OPTIONS[basename(suite)]);
  const seconds = (performance.now() - started) / 1000;
  writeFileSync(`${suite}.jarlab.json`, JSON.stringify(report));
  const ours = new Map(report.tests.map((test) => [test.id, test]));
  const usesNetwork = (test: Test): boolean => test.outcome === "unsupported" && /needs .*(the network|socket)/.test(test.message ?? "");
  const leftOut = report.tests.filter(usesNetwork).map((test) => `${test.class}#${test.method}`);
  const theirs = [...(await runOnHotSpot(suite, [...new Set(leftOut)]))];

  const passing = theirs.filter(([, verdict]) => verdict.outcome === "passed").map(([id]) => id);
  const having = (outcome: string): number => passing.filter((id) => ours.get(id)?.outcome === outcome).length;
  const [passed, overBudget] = [having("passed"), having("over_budget")];
  const share = passed / (passing.length - overBudget);
  const holds = share >= (REQUIRED[basename(suite)] ?? 1) && overBudget <= MOST_OVER_BUDGET * passing.length;
  console.log(
    `${basename(suite)}: ${theirs.length} tests on HotSpot, ${passing.length} pass there; of those ${passed} pass here (${(share * 100).toFixed(2)}%), ` +
      `and ${overBudget} are over budget. ${seconds.toFixed(1)} s. ${holds ? "As required." : "NOT as required."}`,
  );
  const describe = (id: string): string => `${ours.get(id)?.outcome ?? "not run"}: ${ours.get(id)?.message ?? ""}`;
  printGroups("Pass there and not here", passing.filter((id) => ours.get(id)?.outcome !== "passed").map((id) => [describe(id), id]));
  const onlyHere = theirs.filter(([id, verdict]) => verdict.outcome !== "passed" && ours.get(id)?.outcome === "passed");
  printGroups("Pass here and not there", onlyHere.map(([id, verdict]) => [`${verdict.outcome}: ${verdict.message}`, id]));
  return holds;
}

for (const suite of process.argv.slice(2)) {
  if (!(await compare(suite))) process.exitCode = 1;
}
