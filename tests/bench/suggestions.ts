// From the click to the suggested test, for a seeded sample of each project's survivors.
// Arguments: the folders of laid-out suites or of built projects.

import { basename } from "node:path";

import { TestEditor } from "../support/editor.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, median } from "./visit.ts";

const SURVIVORS = 15;
const site = await serveSite();

async function timeSuggestions(jarlab: JarlabPage, suite: string): Promise<number> {
  await jarlab.drop([suite]);
  await jarlab.judgeMutants(0);
  const mutants = Object.values((await jarlab.mutationReport()).files).flatMap((file) => file.mutants);
  // An id is a hash, so the first ones are a sample.
  const survivors = mutants.filter((it) => it.status === "Survived").map((it) => it.id).sort().slice(0, SURVIVORS);
  const [editor, times] = [new TestEditor(jarlab), { found: [] as number[], fruitless: [] as number[] }];
  await jarlab.button("List").click();
  for (const id of survivors) {
    await jarlab.page.getByLabel("Search the mutants").fill(id);
    await jarlab.rows.first().click();
    await jarlab.button("Suggest a test").waitFor();
    const start = performance.now();
    const isFound = await editor.suggest();
    times[isFound ? "found" : "fruitless"].push((performance.now() - start) / 1000);
  }
  for (const [kind, seconds] of Object.entries(times)) console.log(`${basename(suite)}, ${kind}: median ${median(seconds)} s, of ${seconds.map((it) => it.toFixed(1)).join(", ")}.`);
  return median(times.found);
}

const results: Record<string, { jarlab: number }> = {};
for (const suite of process.argv.slice(2)) results[basename(suite)] = { jarlab: await inNewBrowser(site, (jarlab) => timeSuggestions(jarlab, suite)) };
site.close();
console.log(JSON.stringify(results));
