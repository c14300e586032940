// Whole suites in Chromium on two workers, beside one HotSpot process. Arguments: the JUnit console's JAR, and laid-out suites.

import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { copyOf, OPTIONS } from "../conformance/hotspot.ts";
import type { Report } from "../conformance/jarlab.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, peakMemory, rounded } from "./visit.ts";

const WORKERS = 2;
/** So that tests which assume room for an array of gigabytes are skipped on both sides. */
const HEAP = "-Xmx1g";
const PATIENCE_MILLISECONDS = 1_800_000;
const [launcher = "", ...suites] = process.argv.slice(2);
const site = await serveSite();

function onHotSpot(suite: string, classes: Set<string>): { seconds: number; passed: number } {
  const cwd = copyOf(suite);
  const classPath = ["target/test-classes", "target/classes", launcher, "target/dependency/*"].join(":");
  const selection = [...classes].map((name) => `--select-class=${name}`);
  // A test may close standard output, so the count comes from the reports.
  const command = [...OPTIONS, HEAP, "-cp", classPath, "org.junit.platform.console.ConsoleLauncher", "execute", "--details=none", "--reports-dir=reports", ...selection];
  const start = performance.now();
  const { stderr } = spawnSync("java", command, { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
  const seconds = rounded((performance.now() - start) / 1000);
  const reports = globSync(join(cwd, "reports/*.xml")).map((path) => readFileSync(path, "utf8")).join("");
  const counts = [...reports.matchAll(/<testsuite .*?tests="(\d+)" skipped="(\d+)" failures="(\d+)" errors="(\d+)"/g)];
  const passed = counts.reduce((sum, [, all, ...others]) => sum + others.reduce((rest, count) => rest - Number(count), Number(all)), 0);
  if (passed === 0) throw new Error(`JUnit did not finish on HotSpot: ${stderr}`);
  return { seconds, passed };
}

const results: Record<string, { jarlab: number; peer: number }> = {};
for (const suite of suites) {
  const { seconds, megabytes, tests } = await inNewBrowser(site, async (jarlab, browser) => {
    await jarlab.useWorkers(WORKERS);
    await jarlab.drop([suite]);
    const megabytes = await peakMemory(browser, jarlab.runTests(PATIENCE_MILLISECONDS));
    return { megabytes, seconds: Number(await jarlab.runStatus.getAttribute("data-seconds")), ...(await jarlab.testResults<Report>()) };
  });
  console.log(`${basename(suite)} took ${rounded(seconds)} s in the page.`);
  const peer = onHotSpot(suite, new Set(tests.map((test) => test.class.replace(/\$.*/, ""))));
  const having = (outcome: string): number => tests.filter((test) => test.outcome === outcome).length;
  results[basename(suite)] = { jarlab: rounded(seconds), peer: peer.seconds };
  console.log(
    `${basename(suite)}: Jarlab ${rounded(seconds)} s, HotSpot ${peer.seconds} s, ratio ${(seconds / peer.seconds).toFixed(1)}. ` +
      `${having("passed")} tests pass here and ${peer.passed} there; ${having("over_budget")} are over budget. The tab took ${megabytes} MB.`,
  );
}
site.close();
console.log(JSON.stringify(results));
