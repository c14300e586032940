// Runs a laid-out suite through the command line.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";

import { ROOT } from "./hotspot.ts";

export interface Test {
  id: string;
  class: string;
  method: string;
  outcome: string;
  message?: string;
}

export interface CoveredClass {
  name: string;
  source_file: string;
  covered_lines: number[];
  missed_lines: number[];
  branches: { line: number; taken: number }[];
}

export interface Report {
  tests: Test[];
  classes: CoveredClass[];
}

export interface ReportedMutant {
  id: string;
  operator: string;
  class: string;
  method: string;
  lambda?: string;
  line: number | null;
  offset: number;
  original: string;
  replacement: string;
  verdict: string;
  killed_by: string[];
  covered_by?: string[];
  failure?: string;
  proved_equivalent?: boolean;
  suggested_test?: string;
}

export interface MutationReport {
  mutants: ReportedMutant[];
  tests: { id: string; outcome: string }[];
}

export const isDead = (verdict = ""): boolean => verdict === "killed" || verdict === "timeout";
export const describe = (mutant: ReportedMutant): string => `${mutant.id} ${mutant.class}.${mutant.method}:${mutant.line} ${mutant.original} → ${mutant.replacement}`;

/** The top-level classes that hold these tests. */
export function testClassesOf(tests: { id: string }[]): string[] {
  return [...new Set(tests.map((test) => test.id.replace(/[$#].*/s, "")))];
}

export function jarlab(command: string[]): unknown {
  return JSON.parse(execFileSync(process.env.JARLAB ?? join(ROOT, "target/release/jarlab"), [...command, "--no-repository"], { encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] }));
}

/** Prints the first few. */
export function countDifferences(name: string, expected: Report, found: Report): number {
  const others = new Map(found.tests.map((test) => [test.id, test]));
  const differing = expected.tests.filter((test) => !isDeepStrictEqual(test, others.get(test.id)));
  for (const test of differing.slice(0, 5)) console.log(`  ${name} differs at ${test.id}: ${test.outcome}, and ${others.get(test.id)?.outcome}`);
  return differing.length + Math.abs(expected.tests.length - found.tests.length);
}

export function runOnJarlab(suite: string, options: string[] = []): Report {
  return jarlab(["test", suite, "--json", ...options]) as Report;
}

/** Noise counts, since its verdicts are compared too. With a folder, it exports the mutants' classes there and lists their covering tests, as `judgeOnHotSpot` needs. */
export function mutateOnJarlab(suite: string, exported: string | undefined, options: string[] = []): MutationReport {
  const exporting = exported === undefined ? [] : ["--covering-tests", "--export-classes", exported];
  return jarlab(["mutate", suite, "--json", "--count-noise", ...exporting, ...options]) as MutationReport;
}
