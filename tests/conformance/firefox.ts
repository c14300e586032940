// Checks that Firefox exports the very results that Chromium does: from a server, from its offline copy and from the one file.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { type BrowserContext, chromium, expect, firefox } from "@playwright/test";

import { JarlabPage } from "../support/jarlab-page.ts";
import { allExports, type Exports, runPipeline } from "../support/pipeline.ts";
import { contextOptions, DIST, launchOptions, ONE_FILE, serveSite, VIEWPORT } from "../support/site.ts";

const SAMPLES = process.argv.length > 2 ? process.argv.slice(2) : ["Lending library", "Apache Commons CLI"];
const PATIENCE_MILLISECONDS = 900_000;
const DIFFERENCES = join(DIST, "../target/firefox");

async function inNewTab<T>(context: BrowserContext, address: string, action: (jarlab: JarlabPage) => Promise<T>): Promise<T> {
  const jarlab = new JarlabPage(await context.newPage(), address);
  await jarlab.visit();
  const result = await action(jarlab);
  await jarlab.page.close();
  expect(jarlab.faults).toEqual([]);
  return result;
}

async function exportsAt(context: BrowserContext, address: string): Promise<Exports> {
  const all: Exports = {};
  for (const sample of SAMPLES) {
    const exports = await inNewTab(context, address, async (jarlab) => {
      const exports = await runPipeline(jarlab, sample, PATIENCE_MILLISECONDS);
      await jarlab.kept();
      await jarlab.page.reload();
      expect(await allExports(jarlab), "after a reload").toEqual(exports);
      await jarlab.visit();
      await jarlab.deleteProject();
      return exports;
    });
    for (const [name, text] of Object.entries(exports)) all[`${sample}, ${name}`] = text;
  }
  return all;
}

function compare(place: string, expected: Exports, found: Exports): void {
  const differing = Object.keys(expected).filter((name) => expected[name] !== found[name]);
  console.log(`Firefox, ${place}: ${differing.length} of ${Object.keys(expected).length} exports differ from Chromium's`);
  for (const name of differing) {
    mkdirSync(DIFFERENCES, { recursive: true });
    writeFileSync(join(DIFFERENCES, `${name}, Chromium`), expected[name] ?? "");
    writeFileSync(join(DIFFERENCES, `${name}, Firefox ${place}`), found[name] ?? "");
    console.log(`  ${name}: both are in ${DIFFERENCES}`);
    process.exitCode = 1;
  }
}

const site = await serveSite();
const reference = await chromium.launch(launchOptions);
const expected = await exportsAt(await reference.newContext(contextOptions), site.address).finally(() => reference.close());

// This channel drives an unchanged Firefox, through WebDriver BiDi. From 1.65 on, Playwright needs a command that Firefox 157 lacks.
const browser = await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
try {
  console.log(`Firefox ${browser.version()} beside Chromium ${reference.version()}`);
  const context = await browser.newContext({ viewport: VIEWPORT });
  compare("online", expected, await exportsAt(context, site.address));
  await inNewTab(context, site.address, (jarlab) => jarlab.offlineStatus.filter({ hasText: "Ready for offline use" }).waitFor());
  site.close();
  compare("offline", expected, await exportsAt(context, site.address));
  compare("from the one file", expected, await exportsAt(context, ONE_FILE));
} finally {
  await browser.close();
  site.close();
}
