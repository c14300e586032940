// Whole suites on two workers, in Chromium and on the command line, beside HotSpot.
// Arguments: the JARs of JUnit 5's and JUnit 6's console, and then the folders of laid-out suites or of built projects.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { copyOf, librariesOf, needsJUnit6, OPTIONS } from "../conformance/hotspot.ts";
import { runOnJarlab, type Test, testClassesOf } from "../conformance/jarlab.ts";
import { serveSite } from "../support/site.ts";
import { geometricMean, medians, secondsOf } from "./rounds.ts";
import { inNewBrowser, peakMemory } from "./visit.ts";

const WORKERS = 2;
/** So that tests which assume room for an array of gigabytes are skipped on both sides. */
const HEAP = "-Xmx1g";
const PATIENCE_MILLISECONDS = 1_800_000;
const [junit5 = "", junit6 = "", ...suites] = process.argv.slice(2);
const site = await serveSite();

/** The processes get the classes in turn, and run at once. */
async function onHotSpot(suite: string, classes: string[], processes: number): Promise<{ seconds: number; passed: number }> {
  const cwd = copyOf(suite);
  const classPath = ["target/test-classes", "target/classes", needsJUnit6(suite) ? junit6 : junit5, ...librariesOf(cwd)].join(":");
  const run = (share: number): Promise<unknown> => {
    const selection = classes.filter((_, index) => index % processes === share).map((name) => `--select-class=${name}`);
    // A test may close standard output, so the count comes from the reports.
    const launcher = ["org.junit.platform.console.ConsoleLauncher", "execute", "--details=none", `--reports-dir=reports/${share}`];
    return once(spawn("java", [...OPTIONS, HEAP, "-cp", classPath, ...launcher, ...selection], { cwd, stdio: "ignore" }), "exit");
  };
  const seconds = await secondsOf(() => Promise.all(Array.from({ length: processes }, (_, share) => run(share))));
  const reports = globSync(join(cwd, "reports/*/*.xml")).map((path) => readFileSync(path, "utf8")).join("");
  const counts = [...reports.matchAll(/<testsuite .*?tests="(\d+)" skipped="(\d+)" failures="(\d+)" errors="(\d+)"/g)];
  const passed = counts.reduce((sum, [, all, ...others]) => sum + others.reduce((rest, count) => rest - Number(count), Number(all)), 0);
  if (passed === 0) throw new Error(`JUnit did not finish on HotSpot in ${cwd}.`);
  return { seconds, passed };
}

const results: Record<string, { jarlab: number; commandLine: number; peer: number }> = {};
for (const suite of suites) {
  let [tests, megabytes, passed]: [Test[], number, number] = [[], 0, 0];
  const withProcesses = (count: number) => async (): Promise<number> => {
    const run = await onHotSpot(suite, testClassesOf(tests), count);
    passed = run.passed;
    return run.seconds;
  };
  const { commandLine, jarlab, alone, forked } = await medians({
    commandLine: () => secondsOf(() => ({ tests } = runOnJarlab(suite, ["--jobs", String(WORKERS)]))),
    jarlab: () =>
      inNewBrowser(site, async (page, browser) => {
        await page.useWorkers(WORKERS);
        await page.drop([suite]);
        megabytes = await peakMemory(browser, page.runTests(PATIENCE_MILLISECONDS));
        return Number(await page.runStatus.getAttribute("data-seconds"));
      }),
    forked: withProcesses(WORKERS),
    alone: withProcesses(1),
  });
  const [peer, having] = [Math.min(alone, forked), (outcome: string): number => tests.filter((test) => test.outcome === outcome).length];
  results[basename(suite)] = { jarlab, commandLine, peer };
  console.log(
    `${basename(suite)}: the page ${jarlab} s, the command line ${commandLine} s, HotSpot ${alone} s in one process and ${forked} s in two. The ratio is ${(jarlab / peer).toFixed(1)}. ` +
      `${having("passed")} tests pass here and ${passed} there; ${having("over_budget")} are over budget. The tab took ${megabytes} MB.`,
  );
}
site.close();
console.log(`In the geometric mean, the page takes ${geometricMean(Object.values(results).map(({ jarlab, peer }) => jarlab / peer))} times HotSpot's time.`);
console.log(JSON.stringify(results));
