// Compares Jarlab's verdicts with HotSpot's, mutant by mutant. Arguments: a family of operators, and the folders of laid-out suites.

import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { WORK } from "./hotspot.ts";
import { describe, isDead, mutateOnJarlab, type ReportedMutant } from "./jarlab.ts";
import { judgeOnHotSpot } from "./peer.ts";
import { sameScope } from "./pit-run.ts";

const REQUIRED = 0.99;
const [family = "", ...suites] = process.argv.slice(2);
/** Small enough to run whole for each mutant that is not covered, and to judge again without shortcuts. */
const SMALL = "cli";

function optionsFor(suite: string): string[] {
  const own: Record<string, () => string[]> = {
    // A few of its tests take most of its time. This leaves them out on both sides.
    csv: () => ["--step-budget", "20000000"],
    joda: () => (family === "members" ? ["--sample", "500"] : sameScope(suite)),
  };
  const sample = process.env.SAMPLE ? ["--sample", process.env.SAMPLE] : [];
  return ["--operators", family, ...(own[basename(suite)]?.() ?? sample)];
}

async function compare(suite: string): Promise<boolean> {
  const name = basename(suite);
  const exported = join(WORK, `${name}-${family}`);
  rmSync(exported, { recursive: true, force: true });
  const report = mutateOnJarlab(suite, exported, optionsFor(suite));
  writeFileSync(`${exported}.json`, JSON.stringify(report));
  const { verdicts, failingHere } = await judgeOnHotSpot(suite, report, exported, (mutant) => name === SMALL && mutant.covered_by?.length === 0);

  const { mutants } = report;
  const unloaded = mutants.filter((mutant) => verdicts.get(mutant.id)?.verdict === "not_loaded");
  const differing = mutants.filter((mutant) => isDead(mutant.verdict) !== isDead(verdicts.get(mutant.id)?.verdict));
  const share = 1 - differing.length / mutants.length;
  const overBudget = report.tests.filter((test) => test.outcome === "over_budget").length;
  console.log(
    `${name}, ${family}: ${mutants.length} mutants, ${mutants.length - unloaded.length} load; ${mutants.filter((mutant) => isDead(mutant.verdict)).length} are killed here; ` +
      `${differing.length} verdicts differ (${(share * 100).toFixed(2)}% agree). ${overBudget} tests are over budget, and ${failingHere.length} fail only on HotSpot.`,
  );
  for (const mutant of new Set([...unloaded, ...differing])) {
    const theirs = verdicts.get(mutant.id);
    console.log(`  ${describe(mutant)}\n    here:  ${mutant.verdict} ${mutant.killed_by.join()} ${mutant.failure?.slice(0, 200) ?? ""}\n    there: ${theirs?.verdict} ${theirs?.cause?.slice(0, 300) ?? ""}`);
  }
  const proved = mutants.filter((mutant) => mutant.proved_equivalent);
  const refuted = proved.filter((mutant) => isDead(mutant.verdict) || isDead(verdicts.get(mutant.id)?.verdict));
  console.log(`  ${proved.length} are proved equivalent, and a test kills ${refuted.length} of those. ${refuted.map(describe).join(", ")}`);
  for (const test of failingHere) console.log(`  fails only on HotSpot: ${test}`);
  return (name !== SMALL || shortcutsChangeNothing(suite, mutants)) && unloaded.length + refuted.length === 0 && share >= REQUIRED;
}

function shortcutsChangeNothing(suite: string, mutants: ReportedMutant[]): boolean {
  // Each survivor runs the whole suite, and the family `object` has many.
  const sample = family === "members" ? [] : ["--sample", "100"];
  const plain = new Map(mutateOnJarlab(suite, undefined, [...optionsFor(suite), ...sample, "--no-shortcuts"]).mutants.map((mutant) => [mutant.id, mutant.verdict]));
  const changed = mutants.filter((mutant) => plain.has(mutant.id) && plain.get(mutant.id) !== mutant.verdict);
  console.log(`  Without shortcuts, ${changed.length} of ${plain.size} verdicts change.`);
  for (const mutant of changed) console.log(`    ${describe(mutant)}: ${mutant.verdict}, and without them ${plain.get(mutant.id)}`);
  return changed.length === 0;
}

for (const suite of suites) {
  if (!(await compare(suite))) process.exitCode = 1;
}
