// Runs a laid-out suite through the command line.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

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

export function runOnJarlab(suite: string, options: string[] = []): Report {
  const command = ["test", suite, "--json", ...options];
  const output = execFileSync(join(ROOT, "target/release/jarlab"), command, { encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] });
  return JSON.parse(output) as Report;
}
