// Replays consecutive commits. After each, a cached run has to equal a fresh one, and `select --diff` has to give every
// test whose outcome or profile has changed. Arguments: a Git repository, a folder of JARs, and the last commit.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";

import { median } from "../bench/visit.ts";
import { bundled, WORK } from "./hotspot.ts";
import { jarlab, type MutationReport, type Test } from "./jarlab.ts";

const COMMITS = 30;
const [repository = "", libraries = "", last = "HEAD"] = process.argv.slice(2);
const folder = join(WORK, "history");
const [project, cache, diff] = ["project", "cache", "change.diff"].map((it) => join(folder, it)) as [string, string, string];

interface Probed {
  probe: number;
}

interface ProfiledRun {
  tests: (Test & { profile: [number, number][] })[];
  probes: { name: string; methods: { name: string; descriptor: string; calls: number; blocks: Probed[]; branches: Probed[] }[] }[];
}

const git = (...command: string[]): Buffer => execFileSync("git", ["-C", repository, ...command], { maxBuffer: 1 << 30 });

/** Leaves the commit as `mvn test-compile` would, but for what its plugins do. */
function checkOut(commit: string): void {
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project, { recursive: true });
  execFileSync("tar", ["-x", "-C", project], { input: git("archive", commit) });
  rmSync(join(project, "pom.xml"), { force: true });
  cpSync(libraries, join(project, "target/dependency"), { recursive: true });
  const classPath = ["target/classes", "target/dependency/*", ...bundled("junit5")].join(":");
  for (const [set, output] of [["main", "target/classes"], ["test", "target/test-classes"]] as const) {
    const sources = globSync(`src/${set}/java/**/*.java`, { cwd: project }).filter((it) => !it.endsWith("module-info.java"));
    execFileSync("javac", ["-g", "-nowarn", "-proc:none", "--release", "21", "-encoding", "UTF-8", "-cp", classPath, "-d", output, ...sources], { cwd: project, stdio: "pipe" });
    const resources = join(project, `src/${set}/resources`);
    if (existsSync(resources)) cpSync(resources, join(project, output), { recursive: true });
  }
}

function timed<Report>(command: string, ...options: string[]): [Report, number] {
  const start = performance.now();
  const report = jarlab([command, project, "--json", ...options]) as Report;
  return [report, (performance.now() - start) / 1000];
}

/** By test: its outcome, and its profile in names that hold across builds. */
function behaviours(): Map<string, string> {
  const [{ tests, probes }] = timed<ProfiledRun>("test", "--profiles");
  const names: string[] = [];
  for (const owner of probes) {
    for (const { name, descriptor, calls, blocks, branches } of owner.methods) {
      for (const probe of [calls, ...[...blocks, ...branches].map((it) => it.probe)]) names[probe] = `${owner.name} ${name}${descriptor} ${probe - calls}`;
    }
  }
  return new Map(tests.map((test) => [test.id, [test.outcome, ...test.profile.map(([probe, count]) => `${names[probe]} ${count}`).sort()].join("\n")]));
}

const [first = "", ...commits] = git("rev-list", "--first-parent", "--reverse", `--max-count=${COMMITS + 1}`, last).toString().trim().split("\n");
rmSync(folder, { recursive: true, force: true });
checkOut(first);
timed("mutate", "--cache", cache);
let [earlier, before] = [first, behaviours()];
const rows: { changesJava: boolean; ratio: number; diffSeconds: number; share: number }[] = [];
for (const commit of commits) {
  try {
    checkOut(commit);
  } catch {
    console.log(`${commit.slice(0, 7)} does not compile, so its change counts with the next commit's.`);
    continue;
  }
  writeFileSync(diff, git("diff", earlier, commit));
  const [cached, cachedSeconds] = timed<MutationReport & { reused?: number }>("mutate", "--cache", cache);
  const [fresh, freshSeconds] = timed<MutationReport>("mutate");
  const [changed, diffSeconds] = timed<MutationReport>("mutate", "--diff", diff);
  const selected = new Set(timed<{ selected: string[] }>("select", "--diff", diff)[0].selected);
  const now = behaviours();
  const missed = [...now].filter(([id, it]) => before.get(id) !== it && !selected.has(id)).map(([id]) => id);
  const differing = fresh.mutants.filter((it, index) => !isDeepStrictEqual(it, cached.mutants[index])).map((it) => it.id);
  console.log(
    `${commit.slice(0, 7)}: fresh ${freshSeconds.toFixed(1)} s, cached ${cachedSeconds.toFixed(1)} s with ${cached.reused} of ${fresh.mutants.length} reused,`,
    `${changed.mutants.length} of the diff in ${diffSeconds.toFixed(1)} s, ${selected.size} of ${now.size} tests selected.`,
  );
  for (const [what, ids] of [["Tests missed", missed], ["Mutants that differ", differing]] as const) {
    if (ids.length === 0) continue;
    console.log(`  ${what}: ${ids.length}, such as ${ids.slice(0, 3).join(", ")}`);
    process.exitCode = 1;
  }
  const changesJava = git("diff", "--name-only", earlier, commit, "--", "*.java").length > 0;
  rows.push({ changesJava, ratio: cachedSeconds / freshSeconds, diffSeconds, share: selected.size / now.size });
  [earlier, before] = [commit, now];
}
for (const [title, some] of [["All", rows], ["With a change to Java", rows.filter((it) => it.changesJava)]] as const) {
  const spread = (key: "ratio" | "diffSeconds" | "share") => `${median(some.map((it) => it[key])).toFixed(3)} (at most ${Math.max(...some.map((it) => it[key])).toFixed(3)})`;
  console.log(`${title}: ${some.length} commits. Medians: cached to fresh ${spread("ratio")}, seconds for the diff ${spread("diffSeconds")}, share selected ${spread("share")}.`);
}
