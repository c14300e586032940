// Reads the JUnit XML reports that Maven, Gradle and the JUnit console write.

import { readFileSync } from "node:fs";

const ENTITIES: Record<string, string | undefined> = { amp: "&", apos: "'", gt: ">", lt: "<", quot: '"' };

export interface ReportedTest {
  class: string;
  /** With its parameters and its row, in the tool's own spelling. */
  name: string;
  outcome: "passed" | "failed" | "skipped";
}

export function readReport(file: string): ReportedTest[] {
  // What a test printed may look like a report.
  const xml = readFileSync(file, "utf8").replace(/<!\[CDATA\[.*?\]\]>/gs, "");
  return xml.split("<testcase ").slice(1).map((text) => {
    const attribute = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(text)?.[1]?.replace(/&(\w+);/g, (whole, entity: string) => ENTITIES[entity] ?? whole) ?? "";
    const outcome = text.includes("<skipped") ? "skipped" : /<(failure|error)[ />]/.test(text) ? "failed" : "passed";
    // Surefire numbers the rows of a parameterized class after its name.
    return { class: attribute("classname").replace(/\[.*/s, ""), name: attribute("name"), outcome };
  });
}

/** The tools name rows and parameters differently. */
export const methodOf = (test: ReportedTest): string => `${test.class}#${test.name.replace(/[[({].*/s, "").trim()}`;

/** For each test method, its rows' outcomes in alphabetical order. */
export function byMethod(tests: [method: string, outcome: string][]): Map<string, string[]> {
  return new Map([...Map.groupBy(tests, ([method]) => method)].map(([method, rows]) => [method, rows.map(([, outcome]) => outcome).sort()]));
}

/** Prints the first few, and gives their number. */
export function showDifferences(title: string, differences: string[]): number {
  for (const line of differences.slice(0, 5)) console.log(`  ${title}: ${line}`);
  return differences.length;
}
