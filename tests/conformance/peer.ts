// Judges exported mutants on HotSpot: it verifies each, and runs the test classes that cover it, each in a fresh
// class loader, up to the first kill.

import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

import { bundled, copyOf, OPTIONS, testClasses, WORK } from "./hotspot.ts";
import type { MutationReport, ReportedMutant } from "./jarlab.ts";

export interface PeerVerdict {
  verdict: "killed" | "timeout" | "survived" | "not_covered" | "not_loaded";
  /** The killing test, and its failure. */
  cause?: string;
}

export interface PeerResult {
  verdicts: Map<string, PeerVerdict>;
  /** Tests that pass on Jarlab and not here. They never kill here. */
  failingHere: string[];
}

interface CleanRun {
  milliseconds: number;
  /** As `class#method`. */
  methods: Set<string>;
  failures: string[];
}

const PROCESSES = 2;
const CLEAN_MILLISECONDS = 600_000;
/** A test times out at this many times its class's clean run, plus the constant. */
const TIMEOUT_FACTOR = 10;
const TIMEOUT_MILLISECONDS = 4000;

/** Each process has a network of its own, so that tests reach no other host and never meet at a port. */
const ON_LOOPBACK = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** A process that starts again after a mutant has ended it. */
class Minion {
  private readonly command: string[];
  private readonly folder: string;
  private running?: { child: ChildProcessByStdio<Writable, Readable, null>; lines: AsyncIterator<string> };

  constructor(command: string[], folder: string) {
    this.command = command;
    this.folder = folder;
  }

  /** The job's replies. If the process ends, the last is `exit`. */
  async run(mutant: string, testClass: string, milliseconds: number, leftOut: string[], ignored: string[]): Promise<string[][]> {
    if (this.running === undefined) {
      const child = spawn("unshare", [...ON_LOOPBACK, "java", ...this.command], { cwd: this.folder, stdio: ["pipe", "pipe", "ignore"] });
      child.stdin.on("error", () => undefined);
      this.running = { child, lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
    }
    const { child, lines } = this.running;
    const job = [mutant, testClass, String(Math.round(milliseconds)), leftOut.join("\n"), ignored.join("\n")];
    child.stdin.write(`${job.map(encodeURIComponent).join("\t")}\n`);
    const replies: string[][] = [];
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value === "done") return replies;
      replies.push(line.value.split("\t").map((field) => new URLSearchParams(`f=${field}`).get("f") ?? ""));
    }
    this.running = undefined;
    return [...replies, ["exit"]];
  }

  close(): void {
    this.running?.child.stdin.end();
  }
}

const methodOf = (test: string): string => /^[^#]*#[^([ ]*/.exec(test)?.[0] ?? test;
const topLevelClassOf = (test: string): string => test.split(/[#$]/)[0] ?? test;

/** The driver's names for a suite's frameworks, and its libraries with what Jarlab would add to them. */
function frameworksOf(folder: string): { frameworks: string[]; libraries: string[] } {
  const has = (jar: string): boolean => globSync(`target/dependency/${jar}.jar`, { cwd: folder }).length > 0;
  const [junit4, testng] = [has("junit-[34]*"), has("testng-[0-9]*")];
  const platform = has("junit-{jupiter,platform}-*") || (!junit4 && !testng);
  const own = "target/dependency/*";
  const ours = platform ? bundled(has("junit-platform-*-6.*") ? "junit6" : "junit5") : [];
  const libraries = [...(has("junit-platform-launcher-*") ? [own, ...ours] : [...ours, own]), ...(junit4 ? bundled("junit4") : [])];
  const frameworks = Object.entries({ junit4, platform, testng }).filter(([, isThere]) => isThere);
  return { frameworks: frameworks.map(([name]) => name), libraries };
}

function prepare(suite: string, tested: Set<string>): { folder: string; classes: string[]; command: string[] } {
  const folder = copyOf(suite);
  const runner = bundled("runner");
  rmSync(join(WORK, "peer"), { recursive: true, force: true });
  execFileSync("javac", ["-proc:none", "-d", join(WORK, "peer"), "-cp", runner.join(":"), ...globSync(join(import.meta.dirname, "peer/jarlab/*.java"))]);
  const { frameworks, libraries } = frameworksOf(folder);
  const classPath = [join(WORK, "peer"), ...libraries, ...runner].join(":");
  // Without a build, the classes that have other names are members of suites.
  const classes = globSync("{pom.xml,build.gradle*}", { cwd: folder }).length > 0 ? [...tested].sort() : testClasses(folder).filter((name) => tested.has(name));
  return { folder, classes, command: [...OPTIONS, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true", "-cp", classPath, "jarlab.Peer", frameworks.join(), ...classes] };
}

async function inTurn<T>(minions: Minion[], items: T[], work: (minion: Minion, item: T) => Promise<void>): Promise<void> {
  const waiting = items.values();
  await Promise.all(minions.map(async (minion) => {
    for (const item of waiting) await work(minion, item);
  }));
}

/**
 * `report` has covering tests, and `exported` holds a folder of class files for each of its mutants.
 * A mutant that `meetsAll` runs the test classes that do not cover it too.
 */
export async function judgeOnHotSpot(suite: string, report: MutationReport, exported: string, meetsAll: (mutant: ReportedMutant) => boolean): Promise<PeerResult> {
  const tested = new Set(report.tests.map((test) => topLevelClassOf(test.id)));
  const { folder, classes, command } = prepare(suite, tested);
  const notPassing = report.tests.filter((test) => test.outcome !== "passed");
  const leftOut = [...new Set(notPassing.filter((test) => test.outcome === "over_budget" || test.outcome === "unsupported").map((test) => methodOf(test.id)))];
  const minions = Array.from({ length: PROCESSES }, () => new Minion(command, folder));

  const cleanRuns = new Map<string, CleanRun>();
  const classesOfMethod = new Map<string, string[]>();
  await inTurn(minions, classes, async (minion, name) => {
    const before = performance.now();
    const replies = await minion.run("", name, CLEAN_MILLISECONDS, leftOut, []);
    if (replies.at(-1)?.[0] === "exit") throw new Error(`HotSpot ended in the clean run of ${name}.`);
    const broken = replies.find(([event, test]) => event === "failed" && test === name);
    if (broken !== undefined) throw new Error(`HotSpot cannot run ${name}: ${broken[2]}`);
    const methods = new Set(replies.map(([, test = ""]) => methodOf(test)));
    cleanRuns.set(name, { milliseconds: performance.now() - before, methods, failures: replies.filter(([event]) => event === "failed").map(([, test = ""]) => test) });
    for (const method of methods) classesOfMethod.set(method, [...(classesOfMethod.get(method) ?? []), name]);
  });

  // The build may leave some out, by their tags.
  const listed = new Set(report.tests.map((test) => methodOf(test.id)));
  leftOut.push(...[...classesOfMethod.keys()].filter((method) => !listed.has(method)));

  const judge = async (minion: Minion, mutant: ReportedMutant): Promise<PeerVerdict> => {
    const classFiles = join(exported, mutant.id);
    const [refusal] = await minion.run(classFiles, "", CLEAN_MILLISECONDS, [], []);
    if (refusal !== undefined) return { verdict: "not_loaded", cause: refusal.join(" ") };

    const methods = new Set(mutant.covered_by?.map(methodOf));
    // What is no test, such as a method that sets its class up, takes the whole class.
    const wholeClasses = new Set([...methods].filter((method) => !classesOfMethod.has(method)).map(topLevelClassOf));
    const covering = new Set([...[...methods].flatMap((method) => classesOfMethod.get(method) ?? []), ...wholeClasses]);
    const cost = (name: string): number => (name.includes(topLevelClassOf(mutant.class).replace(/.*\./, "")) ? 0 : CLEAN_MILLISECONDS) + (cleanRuns.get(name)?.milliseconds ?? 0);
    const ordered = classes.filter((name) => covering.has(name) || meetsAll(mutant)).sort((a, b) => cost(a) - cost(b));
    // Only to save time: the order changes no verdict.
    for (const name of new Set([...mutant.killed_by.map(topLevelClassOf), ...ordered])) {
      const clean = cleanRuns.get(name);
      if (clean === undefined) continue;
      const ignored = [...clean.failures, ...notPassing.map((test) => test.id).filter((test) => clean.methods.has(methodOf(test)))];
      const patience = clean.milliseconds * TIMEOUT_FACTOR + TIMEOUT_MILLISECONDS;
      const replies = await minion.run(classFiles, name, patience, leftOut, ignored);
      const [event, ...cause] = replies.find(([kind]) => kind === "killed" || kind === "timeout" || kind === "exit") ?? [];
      if (event !== undefined) return { verdict: event === "timeout" ? "timeout" : "killed", cause: cause.join(": ") || name };
    }
    return { verdict: covering.size > 0 ? "survived" : "not_covered" };
  };
  const verdicts = new Map<string, PeerVerdict>();
  await inTurn(minions, report.mutants, async (minion, mutant) => {
    verdicts.set(mutant.id, await judge(minion, mutant));
  });
  for (const minion of minions) minion.close();

  const passing = new Set(report.tests.filter((test) => test.outcome === "passed").map((test) => test.id));
  return { verdicts, failingHere: [...cleanRuns.values()].flatMap((run) => run.failures).filter((test) => passing.has(test)) };
}

/** A test method, as `class#method`, and the folder of a mutant's class files. An empty name stands for the original. */
export interface SingleRun {
  test: string;
  classFiles: string;
}

/** Runs each method alone, and gives the failure of each run that has one. */
export async function runAloneOnHotSpot(suite: string, runs: SingleRun[]): Promise<Map<SingleRun, string>> {
  const tests = [...new Set(runs.map((run) => run.test))];
  const { folder, command } = prepare(suite, new Set(tests.map(topLevelClassOf)));
  const minions = Array.from({ length: PROCESSES }, () => new Minion(command, folder));
  const failures = new Map<SingleRun, string>();
  await inTurn(minions, runs, async (minion, run) => {
    const replies = await minion.run(run.classFiles, topLevelClassOf(run.test), CLEAN_MILLISECONDS, tests.filter((test) => test !== run.test), []);
    const failure = replies.find(([event = ""]) => ["failed", "killed", "timeout", "exit"].includes(event));
    if (failure !== undefined) failures.set(run, failure.join(": "));
  });
  for (const minion of minions) minion.close();
  return failures;
}

/** What a suite's tests are compiled against, from the suite's folder. */
export const classPathOf = (suite: string): string => ["target/classes", "target/test-classes", ...frameworksOf(suite).libraries].join(":");
