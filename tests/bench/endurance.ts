// The tab's memory while two workers judge all the member swaps of Joda-Time. Arguments: its suite's folder, and a pattern of the tests to run.

import { setTimeout as sleep } from "node:timers/promises";

import { serveSite } from "../support/site.ts";
import { inNewBrowser, peakMemory, rounded } from "./visit.ts";

const SAMPLE_MILLISECONDS = 5000;
const PARTS = 5;
const [suite = "", tests = ""] = process.argv.slice(2);
const site = await serveSite();

const result = await inNewBrowser(site, async (jarlab, browser) => {
  await jarlab.useWorkers(2);
  await jarlab.drop([suite]);
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  await jarlab.page.getByLabel("Include classes").fill(tests);
  await jarlab.chooseFamilies("Member swaps");
  const judging = jarlab.judgeMutants(0);
  const ended = judging.then(() => true);
  const samples: number[] = [];
  for (let isLast = false; !isLast; ) {
    const interval = Promise.race([ended, sleep(SAMPLE_MILLISECONDS, false)]);
    samples.push(await peakMemory(browser, interval));
    isLast = await interval;
  }
  const peaks = Array.from({ length: PARTS }, (_, part) => Math.max(...samples.slice((part * samples.length) / PARTS, Math.ceil(((part + 1) * samples.length) / PARTS))));
  console.log(await jarlab.score.innerText());
  return { seconds: rounded(await judging), megabytes: peaks };
});
site.close();
console.log(`After ${result.seconds} s. The tab's peak in each fifth of that time: ${result.megabytes.join(", ")} MB`);
console.log(JSON.stringify({ "joda-time": result }));
