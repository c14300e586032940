// Selects from generated tables of profiles: 10,000 and 70,000 tests, over 50,000 features.

import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import type { Page } from "@playwright/test";

import { serveSite } from "../support/site.ts";
import { inNewBrowser, median, peakMemory } from "./visit.ts";

const FOLDER = join(import.meta.dirname, "../../target/bench");
/** Each has a call count, five blocks and four branches. */
const METHODS = 5000;
const MODULE = 50;
const PATIENCE = 600_000;

/** Like a real suite: nearly every test uses a few core methods, most of its work is in one module, and some in others. */
function generate(tests: number): { path: string; features: number; cells: number } {
  let state = 1;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const skewed = (range: number, power: number) => Math.floor(range * random() ** power);
  const [lines, seen] = [["Test,Function frequency,Branches taken,Block percentage,Cost,Class,Method,Profile"], new Set<string>()];
  let cells = 0;
  for (let test = 0; test < tests; test++) {
    const module = skewed(METHODS / MODULE, 1.5);
    const draws = (count: number, draw: () => number) => Array.from({ length: count }, draw);
    const methods = new Set([...draws(8, () => skewed(12, 2)), ...draws(10 + skewed(60, 2), () => module * MODULE + skewed(MODULE, 2)), ...draws(6, () => skewed(METHODS, 1.5))]);
    let [calls, branches, blocks, profile] = [0, 0, 0, ""];
    for (const method of methods) {
      const count = 1 + skewed(40, 6);
      const ways = [0, 1, 2, 3].filter((way) => random() < 0.9 - 0.2 * way);
      const parts = ["b0", ...ways.flatMap((way) => [`b${way + 1}`, `w${way}`])];
      profile += ` m${method}x${count} ${parts.join(" ")}`;
      for (const part of ["", ...parts]) seen.add(`${method}${part}`);
      [calls, branches, blocks, cells] = [calls + count, branches + ways.length, blocks + 1 + ways.length, cells + 1 + parts.length];
    }
    lines.push(`app.Module${module}Test#case${test},${calls},${branches},${((100 * blocks) / (5 * METHODS)).toFixed(4)},${calls + 50},,,${profile.trim()}`);
  }
  for (let method = 0; method < METHODS; method++) lines.push(`,,,,,app.Module${Math.floor(method / MODULE)},f${method}(),m${method}`);
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, `profiles-${tests}.csv`);
  writeFileSync(path, lines.join("\n"));
  return { path, features: seen.size, cells };
}

/** Until the answer and a new picture are on the screen. */
async function seconds(page: Page, action: () => Promise<unknown>, answer: string): Promise<number> {
  await page.evaluate(() => document.querySelector(".ground svg")?.classList.add("stale"));
  const start = performance.now();
  await action();
  await page.waitForFunction((text) => document.querySelector(".chosen p")?.textContent.includes(text) && document.querySelector(".ground svg:not(.stale)"), answer, { timeout: PATIENCE });
  return (performance.now() - start) / 1000;
}

function visit(path: string): Promise<{ drop: number; budget: number; pan: number; megabytes: number }> {
  return inNewBrowser(site, async (jarlab, browser) => {
    const { page } = jarlab;
    await sleep(1000);
    const timing = (async () => ({
      drop: await seconds(page, () => jarlab.drop([path]), "keep 100%"),
      budget: await seconds(page, () => page.getByRole("slider", { name: "Budget" }).fill("30"), "(30%)"),
      pan: await seconds(page, () => page.locator(".frame").press("+"), "(30%)"),
    }))();
    const [times, megabytes] = await Promise.all([timing, peakMemory(browser, timing)]);
    if (jarlab.faults.length > 0) throw new Error(jarlab.faults.join("\n"));
    return { ...times, megabytes };
  });
}

const site = await serveSite();
const results: Record<string, object> = {};
for (const [tests, rounds] of [[10_000, 3], [70_000, 1]] as const) {
  const { path, features, cells } = generate(tests);
  const visits: Awaited<ReturnType<typeof visit>>[] = [];
  while (visits.length < rounds) visits.push(await visit(path));
  const [drop, budget, pan, megabytes] = (["drop", "budget", "pan", "megabytes"] as const).map((key) => median(visits.map((it) => it[key])));
  console.log(`${tests} tests, ${features} features, ${Math.round(cells / tests)} a test, ${Math.round(statSync(path).size / 1e6)} MB of CSV:`);
  console.log(`  from the drop to all coverage ${drop} s, then to 30% ${budget} s, a zoom ${pan} s; the tab takes ${megabytes} MB`);
  results[`${tests} tests`] = { drop, budget, pan, megabytes };
}
site.close();
console.log(JSON.stringify(results));
