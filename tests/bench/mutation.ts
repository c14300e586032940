// The classic mutants in Chromium on two workers, beside PIT on two threads. Arguments: the folders of laid-out suites.

import { pitMutants, runPit, testPatterns, THREADS, type Workload, workloadOf } from "../conformance/pit-run.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, median, rounded } from "./visit.ts";

const ROUNDS = 3;
const site = await serveSite();

async function fill(jarlab: JarlabPage, label: string, items: string[]): Promise<void> {
  await jarlab.page.getByLabel(label).fill(items.join(", "));
  await jarlab.page.keyboard.press("Tab");
}

async function race(jarlab: JarlabPage, suite: string, workload: Workload): Promise<number> {
  await jarlab.useWorkers(THREADS);
  await jarlab.drop([suite]);
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  await fill(jarlab, "Include classes", testPatterns(workload));
  await fill(jarlab, "Exclude classes", workload.excludedTests);
  await jarlab.chooseFamilies("Classic");
  await fill(jarlab, "Mutate only", [workload.package]);
  const seconds = await jarlab.judgeMutants(0);
  const caveats = await jarlab.score.locator("#left-out .badge").allTextContents();
  const lost = caveats.filter((outcome) => /over budget|unsupported/.test(outcome)).length;
  console.log(`${workload.title}: ${await jarlab.score.getByRole("heading").innerText()} ${await jarlab.runStatus.innerText()} ${lost} tests cannot run here.`);
  return seconds;
}

// Each time is that of a new browser's first run, from the click, with the download of the class library from this machine.
const sampleTimes = [];
for (let round = 0; round < ROUNDS; round++) {
  sampleTimes.push(
    await inNewBrowser(site, async (jarlab) => {
      await jarlab.useWorkers(THREADS);
      await jarlab.openSample("Lending library");
      return jarlab.judgeMutants();
    }),
  );
}
console.log(`The lending library's default mutants are judged in ${median(sampleTimes)} s (${sampleTimes.map(rounded).join(", ")})`);

const results: Record<string, { jarlab: number; peer: number }> = {};
for (const suite of process.argv.slice(2)) {
  const workload = workloadOf(suite);
  const ours = rounded(await inNewBrowser(site, (jarlab) => race(jarlab, suite, workload)));
  const theirs = rounded(runPit(suite));
  console.log(`${workload.title}: Jarlab ${ours} s, PIT ${theirs} s for ${pitMutants(suite).length} mutants. Jarlab is ${(theirs / ours).toFixed(2)} times as fast.`);
  results[workload.title] = { jarlab: ours, peer: theirs };
}
site.close();
const speeds = Object.values(results).map(({ jarlab, peer }) => peer / jarlab);
console.log(`In the geometric mean, Jarlab is ${(speeds.reduce((a, b) => a * b) ** (1 / speeds.length)).toFixed(2)} times as fast.`);
console.log(JSON.stringify(results));
