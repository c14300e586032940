// Whole suites in Chromium on two workers, beside one HotSpot process. Arguments: the JUnit console's JAR, and laid-out suites.

import { spawnSync } from "node:child_process";
import { basename } from "node:path";

import { copyOf, OPTIONS } from "../conformance/hotspot.ts";
import type { Report } from "../conformance/jarlab.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, peakMemory, rounded } from "./visit.ts";

const WORKERS = 2;
const PATIENCE_MILLISECONDS = 1_800_000;
const [launcher = "", ...suites] = process.argv.slice(2);
const site = await serveSite();

function onHotSpot(suite: string, classes: Set<string>): { seconds: number; passed: number } {
  const cwd = copyOf(suite);
  const classPath = ["target/test-classes", "target/classes", launcher, "target/dependency/*"].join(":");
  const selection = [...classes].map((name) => `--select-class=${name}`);
  const command = [...OPTIONS, "-cp", classPath, "org.junit.platform.console.ConsoleLauncher", "execute", "--details=summary", ...selection];
  const start = performance.now();
  const { stdout, stderr } = spawnSync("java", command, { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
  const passed = /(\d+) tests successful/.exec(stdout)?.[1];
  if (passed === undefined) throw new Error(`JUnit did not finish on HotSpot: ${stderr}`);
  return { seconds: rounded((performance.now() - start) / 1000), passed: Number(passed) };
}

const results: Record<string, { jarlab: number; peer: number }> = {};
for (const suite of suites) {
  const { seconds, megabytes, tests } = await inNewBrowser(site, async (jarlab, browser) => {
    await jarlab.drop([suite]);
    await jarlab.useWorkers(WORKERS);
    const megabytes = await peakMemory(browser, jarlab.runTests(PATIENCE_MILLISECONDS));
    return { megabytes, seconds: Number(await jarlab.runStatus.getAttribute("data-seconds")), ...(await jarlab.testResults<Report>()) };
  });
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
