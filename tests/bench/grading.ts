// Grades made-up hand-ins against the lending library. Each has the sample's sources, without another one of its test
// classes. The argument is the number of hand-ins.

import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { zipSync } from "fflate";

import { ROOT, WORK } from "../conformance/hotspot.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, peakMemory, rounded } from "./visit.ts";

const handIns = Number(process.argv[2]);
const sample = join(ROOT, "tests/samples/lending-library");
const sources = globSync("src/**/*.java", { cwd: sample }).sort();
const tests = sources.filter((it) => it.endsWith("Test.java"));
const entries = Array.from({ length: handIns }, (_, student) => {
  const own = sources.filter((it) => it !== tests[student % tests.length]);
  return own.map((path) => [`Student ${student}/${path}`, readFileSync(join(sample, path))] as const);
});
const archive = join(WORK, "hand-ins.zip");
mkdirSync(WORK, { recursive: true });
writeFileSync(archive, zipSync(Object.fromEntries(entries.flat())));

const site = await serveSite();
const seconds = await inNewBrowser(site, async (jarlab, browser) => {
  await jarlab.useWorkers(2);
  await jarlab.openSample("Lending library");
  const start = performance.now();
  await jarlab.grade(archive);
  const ended = jarlab.page.getByText(/^\d+ hand-ins graded/).waitFor({ timeout: 0 });
  const megabytes = await peakMemory(browser, ended);
  const taken = rounded((performance.now() - start) / 1000);
  console.log(`${handIns} hand-ins in ${taken} s, with ${megabytes} MB at the peak. The first row: ${await jarlab.rows.first().innerText()}`);
  return taken;
});
site.close();
console.log(JSON.stringify({ [`${handIns} hand-ins`]: { jarlab: seconds } }));
