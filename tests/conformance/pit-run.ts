// Runs PIT on a laid-out suite. Its report is kept, so that one run serves the race and the comparison.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { closeSync, copyFileSync, existsSync, globSync, openSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { bundled, copyOf, frameworkOf, librariesOf, OPTIONS, WORK } from "./hotspot.ts";

/** What both tools take of a suite. */
export interface Workload {
  title: string;
  /** The package of the classes to mutate, and of the tests. */
  package: string;
  /** Suite classes, whose members run on their own. */
  excludedTests: string[];
}

export const THREADS = 2;

const WORKLOADS: Record<string, Workload> = {
  cli: { title: "commons-cli", package: "org.apache.commons.cli", excludedTests: [] },
  csv: { title: "commons-csv", package: "org.apache.commons.csv", excludedTests: [] },
  joda: { title: "joda-time-format", package: "org.joda.time.format", excludedTests: ["org.joda.time.format.TestAll"] },
};

/** Each of our classic operators, as PIT's option names it and as its report does. */
const MUTATORS = {
  boundary: ["CONDITIONALS_BOUNDARY", "ConditionalsBoundaryMutator"],
  negation: ["NEGATE_CONDITIONALS", "NegateConditionalsMutator"],
  increment: ["INCREMENTS", "IncrementsMutator"],
  sign: ["INVERT_NEGS", "InvertNegsMutator"],
  math: ["MATH", "MathMutator"],
  void_call: ["VOID_METHOD_CALLS", "VoidMethodCallMutator"],
  return_true: ["TRUE_RETURNS", "BooleanTrueReturnValsMutator"],
  return_false: ["FALSE_RETURNS", "BooleanFalseReturnValsMutator"],
  return_zero: ["PRIMITIVE_RETURNS", "PrimitiveReturnsMutator"],
  return_empty: ["EMPTY_RETURNS", "EmptyObjectReturnValsMutator"],
  return_null: ["NULL_RETURNS", "NullReturnValsMutator"],
} as const;

/** Of a folder that the user names, both tools take the package that holds all its classes. */
export function workloadOf(suite: string): Workload {
  return WORKLOADS[basename(suite)] ?? { title: basename(suite), package: commonPackage(join(suite, "target/classes")), excludedTests: [] };
}

function commonPackage(classes: string): string {
  const files = globSync("*/**/*.class", { cwd: classes }).filter((file) => !file.startsWith("META-INF"));
  const [first = [], ...others] = files.map((file) => file.split("/").slice(0, -1));
  const length = first.findIndex((name, depth) => others.some((it) => it[depth] !== name));
  const name = first.slice(0, length < 0 ? undefined : length).join(".");
  if (name === "") throw new Error(`The classes in ${classes} do not lie within one package.`);
  return name;
}

/** The options with which `jarlab mutate` takes the same classes and tests. */
export function sameScope(suite: string): string[] {
  const workload = workloadOf(suite);
  return ["--targets", workload.package, ...testPatterns(workload).flatMap((it) => ["--include", it]), ...workload.excludedTests.flatMap((it) => ["--exclude", it])];
}

/** Surefire's patterns, within the package. */
export function testPatterns(workload: Workload): string[] {
  return ["Test*", "*Test", "*Tests", "*TestCase"].map((name) => `${workload.package}.**.${name}`);
}

function reportPath(suite: string): string {
  const job = JSON.stringify([process.env.PIT_CLASS_PATH?.split(":").map((jar) => basename(jar)), workloadOf(suite), MUTATORS]);
  return `${join(WORK, basename(suite))}.pit-${createHash("sha1").update(job).digest("hex").slice(0, 8)}.xml`;
}

/** Gives the seconds from the start of its process to the end. Without `testClasses`, PIT finds them in the package. */
export function runPit(suite: string, testClasses?: string[]): number {
  const [folder, workload] = [copyOf(suite), workloadOf(suite)];
  const { framework, jars } = frameworkOf(folder);
  // PIT runs JUnit 3's tests through JUnit 4, and takes the JUnit Platform whenever it finds that plugin.
  const own = (process.env.PIT_CLASS_PATH ?? "").split(":").filter((jar) => framework === "platform" || !jar.includes("junit5-plugin"));
  const hamcrest = bundled("runner").filter((jar) => jar.includes("/hamcrest-"));
  const classPath = [join(folder, "target/classes"), join(folder, "target/test-classes"), ...librariesOf(folder)];
  const options = {
    classPath: [...classPath, ...jars, ...hamcrest].join(),
    includeLaunchClasspath: "false",
    mutableCodePaths: join(folder, "target/classes"),
    sourceDirs: "src/main/java",
    targetClasses: `${workload.package}.*`,
    targetTests: testClasses?.flatMap((name) => [name, `${name}$*`]).join() ?? `${workload.package}.*`,
    excludedTestClasses: workload.excludedTests.join() || "none",
    mutators: Object.values(MUTATORS).map(([option]) => option).join(),
    threads: String(THREADS),
    skipFailingTests: "true",
    jvmArgs: OPTIONS.join(),
    outputFormats: "XML",
    reportDir: "pit",
  };
  const command = ["-cp", own.join(":"), "org.pitest.mutationtest.commandline.MutationCoverageReport", ...Object.entries(options).map(([name, value]) => `--${name}=${value}`)];
  const log = openSync(`${folder}.pit.log`, "w");
  const started = performance.now();
  execFileSync("java", command, { cwd: folder, stdio: ["ignore", log, log] });
  const seconds = (performance.now() - started) / 1000;
  closeSync(log);
  copyFileSync(join(folder, "pit/mutations.xml"), reportPath(suite));
  return seconds;
}

export interface PitMutant {
  class: string;
  method: string;
  line: number;
  /** Grows with its place in the method's code. */
  index: number;
  description: string;
  status: string;
  killer: string;
  /** These two are in our words. */
  operator: string;
  verdict: string;
}

/** Those of the last run, if there has been one. PIT writes each on a line of its own. */
export function pitMutants(suite: string): PitMutant[] {
  if (!existsSync(reportPath(suite))) runPit(suite);
  const lines = readFileSync(reportPath(suite), "utf8").split("\n");
  return lines.filter((line) => line.startsWith("<mutation ")).map((line) => {
    const text = (name: string): string => new RegExp(`<${name}>([^<]*)`).exec(line)?.[1]?.replaceAll("&lt;", "<").replaceAll("&gt;", ">") ?? "";
    const status = /status='(\w+)'/.exec(line)?.[1] ?? "";
    return {
      class: text("mutatedClass"),
      method: text("mutatedMethod"),
      line: Number(text("lineNumber")),
      index: Number(text("index")),
      description: text("description"),
      status,
      killer: text("killingTest"),
      operator: Object.entries(MUTATORS).find(([, [, name]]) => text("mutator").endsWith(`.${name}`))?.[0] ?? "",
      verdict: line.includes("detected='true'") ? "killed" : status === "NO_COVERAGE" ? "not_covered" : "survived",
    };
  });
}
