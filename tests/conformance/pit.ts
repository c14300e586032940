// Compares the classic mutants and their verdicts with PIT's, and asks HotSpot where the two differ.
// Arguments: the folders of laid-out suites.

import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { WORK } from "./hotspot.ts";
import { describe, isDead, mutateOnJarlab } from "./jarlab.ts";
import { judgeOnHotSpot } from "./peer.ts";
import { counterparts, differs } from "./pit-pairs.ts";
import { pitMutants, sameScope } from "./pit-run.ts";

const REQUIRED_COUNTERPARTS = 0.95;
const REQUIRED_AGREEMENT = 0.98;
/** Commons CSV's heaviest tests would take most of the time, on every survivor. PIT runs them. */
const OPTIONS: Record<string, string[]> = { csv: ["--step-budget", "20000000"] };

const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

interface Counts {
  theirs: number;
  paired: number;
  differing: number;
  /** Differences in which HotSpot does not give our verdict. */
  ourFaults: number;
}

async function compare(suite: string): Promise<Counts> {
  const name = basename(suite);
  const exported = join(WORK, `${name}-classic`);
  rmSync(exported, { recursive: true, force: true });
  const theirs = pitMutants(suite);
  const report = mutateOnJarlab(suite, exported, ["--operators", "classic", ...(OPTIONS[name] ?? []), ...sameScope(suite)]);
  writeFileSync(`${exported}.json`, JSON.stringify(report));

  const pairs = counterparts(theirs, report.mutants);
  const differing = [...pairs].filter(differs);
  const [matched, agreement] = [pairs.size / theirs.length, 1 - differing.length / pairs.size];
  const leftOut = report.tests.filter((test) => test.outcome === "over_budget" || test.outcome === "unsupported");
  console.log(
    `${name}: PIT has ${theirs.length} mutants, and Jarlab ${report.mutants.length}. ${pairs.size} of PIT's have a counterpart (${percent(matched)}). ` +
      `${differing.length} verdicts differ (${percent(agreement)} agree). ${leftOut.length} tests cannot run here.`,
  );
  for (const mutant of theirs.filter((it) => !pairs.has(it))) console.log(`  only PIT's: ${mutant.class}.${mutant.method}:${mutant.line} ${mutant.description}`);
  let ourFaults = 0;
  if (differing.length > 0) {
    const { verdicts } = await judgeOnHotSpot(suite, { ...report, mutants: differing.map(([, our]) => our) }, exported, () => true);
    for (const [their, our] of differing) {
      const real = verdicts.get(our.id);
      if (isDead(real?.verdict) !== isDead(our.verdict)) ourFaults++;
      console.log(`  ${describe(our)}\n    here:    ${our.verdict} ${our.killed_by.join()}\n    PIT:     ${their.status} ${their.killer}\n    HotSpot: ${real?.verdict} ${real?.cause?.slice(0, 200) ?? ""}`);
    }
  }
  return { theirs: theirs.length, paired: pairs.size, differing: differing.length, ourFaults };
}

const all: Counts[] = [];
for (const suite of process.argv.slice(2)) all.push(await compare(suite));
const total = (part: keyof Counts): number => all.reduce((sum, counts) => sum + counts[part], 0);
const [matched, agreement] = [total("paired") / total("theirs"), 1 - total("differing") / total("paired")];
console.log(`In all, ${percent(matched)} have a counterpart and ${percent(agreement)} agree. HotSpot gives our verdict in ${total("differing") - total("ourFaults")} of ${total("differing")} differences.`);
if (matched < REQUIRED_COUNTERPARTS || agreement < REQUIRED_AGREEMENT || total("ourFaults") > 0) process.exitCode = 1;
