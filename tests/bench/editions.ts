// The one-file edition beside the hosted one: the start, the sample's first test result, and memory. Argument: the file.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

import { JarlabPage } from "../support/jarlab-page.ts";
import { contextOptions, launchOptions, serveSite } from "../support/site.ts";
import { median, peakMemory } from "./visit.ts";

const ROUNDS = 5;
const [file = ""] = process.argv.slice(2);

interface Measures {
  start: number;
  order: number;
  firstResult: number;
  megabytes: number;
}

async function seconds(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

async function measure(address: string): Promise<Measures> {
  const browser = await chromium.launch(launchOptions);
  try {
    const jarlab = new JarlabPage(await browser.newPage(contextOptions), address);
    const shown = (selector: string) => jarlab.page.waitForFunction((selector) => document.querySelector(selector), selector);
    const start = await seconds(async () => {
      await jarlab.page.goto(address, { waitUntil: "commit" });
      await shown(".start");
    });
    const order = await seconds(() => Promise.all([jarlab.page.getByRole("button", { name: "Lending library" }).click(), shown(".verdict")]));
    await jarlab.show("Tests");
    const firstResult = await seconds(() => Promise.all([jarlab.button("Run tests").click(), shown(".rows .outcome")]));
    const megabytes = await peakMemory(browser, jarlab.button("Run tests").waitFor());
    if (jarlab.faults.length > 0) throw new Error(jarlab.faults.join("\n"));
    return { start, order, firstResult, megabytes };
  } finally {
    await browser.close();
  }
}

const site = await serveSite();
const [hosted, oneFile]: [Measures[], Measures[]] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  hosted.push(await measure(site.address));
  oneFile.push(await measure(pathToFileURL(file).href));
}
site.close();

const medians = (all: Measures[]) => Object.fromEntries((["start", "order", "firstResult", "megabytes"] as const).map((name) => [name, median(all.map((one) => one[name]))]));
console.log(`${file} has ${(statSync(file).size / 1e6).toFixed(1)} MB. Medians of ${ROUNDS}:`);
console.log(JSON.stringify({ hosted: medians(hosted), oneFile: medians(oneFile) }));
