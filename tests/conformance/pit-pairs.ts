// Pairs PIT's mutants with ours.

import { isDead, type ReportedMutant } from "./jarlab.ts";
import type { PitMutant } from "./pit-run.ts";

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

/** A mutant that is proved equivalent is alive, whether or not a test reaches it. */
export const differs = ([their, our]: [PitMutant, ReportedMutant]): boolean =>
  our.verdict === "equivalent" ? isDead(their.verdict) : fate(their.verdict) !== fate(our.verdict);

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
export function counterparts(theirs: PitMutant[], ours: ReportedMutant[]): Map<PitMutant, ReportedMutant> {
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
