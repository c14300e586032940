// Compares the classic mutants and their verdicts with PIT's, and asks HotSpot where the two differ.
// Arguments: the folders of laid-out suites.

import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { WORK } from "./hotspot.ts";
import { describe, isDead, mutateOnJarlab, type ReportedMutant } from "./jarlab.ts";
import { judgeOnHotSpot } from "./peer.ts";
import { type PitMutant, pitMutants, sameScope } from "./pit-run.ts";

const REQUIRED_COUNTERPARTS = 0.95;
const REQUIRED_AGREEMENT = 0.98;
/** The command line interprets, and is too slow for Commons CSV's heaviest tests on every survivor. PIT runs them. */
const OPTIONS: Record<string, string[]> = { csv: ["--step-budget", "20000000"] };
const SIGNS: Record<string, string> = {
  addition: "+",
  subtraction: "-",
  multiplication: "*",
  division: "/",
  modulus: "%",
  "bitwise AND": "&",
  "bitwise OR": "|",
  XOR: "^",
  "Shift Left": "<<",
  "Shift Right": ">>",
  "Unsigned Shift Right": ">>>",
};

const fate = (verdict: string): string => (isDead(verdict) ? "killed" : verdict);
const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

/** The sign or the call, as our mutants name it. Other operators have only their order on the line. */
function originalOf({ operator, description }: PitMutant): string {
  if (operator === "math") return SIGNS[/^Replaced (?:integer |long |float |double )?(.*) with /.exec(description)?.[1] ?? ""] ?? "";
  return operator === "void_call" ? `${description.replace(/.*::/, "")}()` : "";
}

function ourPlace(mutant: ReportedMutant): string {
  const original = mutant.operator === "math" || mutant.operator === "void_call" ? mutant.original : "";
  return [mutant.class, mutant.lambda ?? mutant.method, mutant.line, mutant.operator, original].join(" ");
}

const theirPlace = (mutant: PitMutant): string => [mutant.class, mutant.method, mutant.line, mutant.operator, originalOf(mutant)].join(" ");

/** Those of one place pair up in the order of the code. Where their numbers differ, only if it cannot matter which is which. */
function counterparts(theirs: PitMutant[], ours: ReportedMutant[]): Map<PitMutant, ReportedMutant> {
  const byPlace = Map.groupBy(ours.toSorted((a, b) => a.offset - b.offset), ourPlace);
  const pairs = new Map<PitMutant, ReportedMutant>();
  for (const [place, group] of Map.groupBy(theirs.toSorted((a, b) => a.index - b.index), theirPlace)) {
    const own = byPlace.get(place) ?? [];
    if (own.length !== group.length && new Set(own.map((mutant) => fate(mutant.verdict))).size > 1) continue;
    group.forEach((mutant, nth) => {
      const other = own[nth];
      if (other !== undefined) pairs.set(mutant, other);
    });
  }
  return pairs;
}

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
  const differing = [...pairs].filter(([their, our]) => fate(their.verdict) !== fate(our.verdict));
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
