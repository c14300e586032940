// Compares Jarlab's verdicts with HotSpot's, mutant by mutant. Arguments: the folders of laid-out suites.

import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { WORK } from "./hotspot.ts";
import { mutateOnJarlab, type ReportedMutant } from "./jarlab.ts";
import { judgeOnHotSpot, type PeerSettings } from "./peer.ts";

const REQUIRED = 0.99;
const OPTIONS: Record<string, string[]> = {
  // A few of its tests take most of its time. This leaves them out on both sides.
  csv: ["--step-budget", "20000000"],
  joda: ["--sample", "500"],
};
/** Small enough to run whole for each mutant that is not covered, and to judge again without shortcuts. */
const SMALL = "cli";

const isDead = (verdict = ""): boolean => verdict === "killed" || verdict === "timeout";
const describe = (mutant: ReportedMutant): string => `${mutant.id} ${mutant.class}.${mutant.method}:${mutant.line} ${mutant.original} → ${mutant.replacement}`;

function settingsFor(name: string): PeerSettings {
  const route = (mutant: ReportedMutant, covering: string[], all: string[]): string[] => {
    // Only to save time: the order changes no verdict.
    const killing = all.filter((testClass) => mutant.killed_by.some((test) => test.startsWith(`${testClass}#`)));
    return [...new Set([...killing, ...covering, ...(name === SMALL && covering.length === 0 ? all : [])])];
  };
  return { coveringTestsOnly: false, timeoutFactor: 10, timeoutMilliseconds: 4000, processes: 2, javaOptions: ["-XX:TieredStopAtLevel=1"], verifiesAll: true, route };
}

async function compare(suite: string): Promise<boolean> {
  const name = basename(suite);
  const exported = join(WORK, `${name}-mutants`);
  rmSync(exported, { recursive: true, force: true });
  const report = mutateOnJarlab(suite, exported, OPTIONS[name]);
  writeFileSync(`${exported}.json`, JSON.stringify(report));
  const { verdicts, failingHere } = await judgeOnHotSpot(suite, report, exported, settingsFor(name));

  const { mutants } = report;
  const unloaded = mutants.filter((mutant) => verdicts.get(mutant.id)?.verdict === "not_loaded");
  const differing = mutants.filter((mutant) => isDead(mutant.verdict) !== isDead(verdicts.get(mutant.id)?.verdict));
  const share = 1 - differing.length / mutants.length;
  const overBudget = report.tests.filter((test) => test.outcome === "over_budget").length;
  console.log(
    `${name}: ${mutants.length} mutants, ${mutants.length - unloaded.length} load; ${mutants.filter((mutant) => isDead(mutant.verdict)).length} are killed here; ` +
      `${differing.length} verdicts differ (${(share * 100).toFixed(2)}% agree). ${overBudget} tests are over budget, and ${failingHere.length} fail only on HotSpot.`,
  );
  for (const mutant of new Set([...unloaded, ...differing])) {
    const theirs = verdicts.get(mutant.id);
    console.log(`  ${describe(mutant)}\n    here:  ${mutant.verdict} ${mutant.killed_by.join()} ${mutant.failure?.slice(0, 200) ?? ""}\n    there: ${theirs?.verdict} ${theirs?.cause?.slice(0, 300) ?? ""}`);
  }
  for (const test of failingHere) console.log(`  fails only on HotSpot: ${test}`);
  return (name !== SMALL || shortcutsChangeNothing(suite, mutants)) && unloaded.length === 0 && share >= REQUIRED;
}

function shortcutsChangeNothing(suite: string, mutants: ReportedMutant[]): boolean {
  const plain = new Map(mutateOnJarlab(suite, undefined, ["--no-shortcuts"]).mutants.map((mutant) => [mutant.id, mutant.verdict]));
  const changed = mutants.filter((mutant) => plain.get(mutant.id) !== mutant.verdict);
  console.log(`  Without shortcuts, ${changed.length} verdicts change.`);
  for (const mutant of changed) console.log(`    ${describe(mutant)}: ${mutant.verdict}, and without them ${plain.get(mutant.id)}`);
  return changed.length === 0;
}

for (const suite of process.argv.slice(2)) {
  if (!(await compare(suite))) process.exitCode = 1;
}
