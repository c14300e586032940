// Our virtual machine in Chromium, beside HotSpot's interpreter and its compiler. Argument: the folder of the compiled workloads.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import type { Browser } from "@playwright/test";

import type { JarlabPage } from "../support/jarlab-page.ts";
import { DIST, serveSite } from "../support/site.ts";
import { inNewBrowser, median, peakMemory, rounded } from "./visit.ts";

const ROUNDS = 3;
const [folder = ""] = process.argv.slice(2);
const site = await serveSite();

interface Report {
  tests: { outcome: string; output?: string }[];
}

/** From the click to the last result, by the page's own clock. It includes the start of the worker and of Java. */
async function runProgram(jarlab: JarlabPage, name: string): Promise<{ seconds: number; outcome?: string; output?: string }> {
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  await jarlab.page.getByLabel("Test programs").fill(name);
  await jarlab.runTests();
  const seconds = Number(await jarlab.runStatus.getAttribute("data-seconds"));
  return { seconds, ...(await jarlab.testResults<Report>()).tests[0] };
}

function onHotSpot(name: string, options: string[]): { seconds: number; output: string } {
  const start = performance.now();
  const output = execFileSync("java", [...options, "-cp", folder, name], { encoding: "utf8" });
  return { seconds: (performance.now() - start) / 1000, output };
}

async function race(jarlab: JarlabPage): Promise<Record<string, { jarlab: number; peer: number }>> {
  const results: Record<string, { jarlab: number; peer: number }> = {};
  await jarlab.drop([folder]);
  const workloads = readdirSync(join(import.meta.dirname, "workloads")).map((file) => file.replace(".java", ""));
  const ratios: [toInterpreter: number[], toCompiler: number[]] = [[], []];
  for (const name of workloads) {
    const [here, there] = [await runProgram(jarlab, name), onHotSpot(name, ["-Xint"])];
    if (here.output !== there.output) throw new Error(`${name} printed ${here.output} here, and ${there.output} on HotSpot`);
    const [own, peer, plain] = [rounded(here.seconds), rounded(there.seconds), rounded(onHotSpot(name, []).seconds)];
    results[name.toLowerCase()] = { jarlab: own, peer };
    ratios[0].push(own / peer);
    ratios[1].push(own / plain);
    console.log(`${name}: Jarlab ${own} s; java -Xint ${peer} s, ratio ${(own / peer).toFixed(2)}; java ${plain} s, ratio ${(own / plain).toFixed(2)}`);
  }
  const [toInterpreter, toCompiler] = ratios.map((all) => (all.reduce((a, b) => a * b) ** (1 / all.length)).toFixed(2));
  console.log(`Geometric means of the ratios: ${toInterpreter} to java -Xint, and ${toCompiler} to java`);
  return results;
}

/** The first run downloads. After a reload the browser has the files, but no worker has run. */
async function firstResult(jarlab: JarlabPage): Promise<void> {
  const fetched = new Set<string>();
  await jarlab.openSample("Lending library");
  jarlab.page.on("request", (request) => fetched.add(request.url()));
  await jarlab.runTests();
  const files = [...fetched].filter((url) => url.startsWith(site.address)).map((url) => url.slice(site.address.length));
  const size = (file: string): number => (file.endsWith(".zip") ? readFileSync : (path: string) => gzipSync(readFileSync(path)))(join(DIST, file)).length;
  console.log(`The first run of the sample downloads ${(files.reduce((sum, file) => sum + size(file), 0) / 1e6).toFixed(1)} MB: ${files.join(", ")}`);

  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await jarlab.visit();
    await jarlab.deleteProject();
    await jarlab.openSample("Lending library");
    await jarlab.show("Tests");
    const start = performance.now();
    await jarlab.button("Run tests").click();
    await jarlab.page.waitForFunction(() => document.querySelector(".rows .outcome"));
    times.push((performance.now() - start) / 1000);
    await jarlab.button("Run tests").waitFor();
  }
  console.log(`The sample's first result shows ${median(times)} s after the click; all are there after ${rounded(Number(await jarlab.runStatus.getAttribute("data-seconds")))} s`);
}

async function memory(jarlab: JarlabPage, browser: Browser): Promise<void> {
  await jarlab.drop([folder]);
  const before = await peakMemory(browser, jarlab.verdict.waitFor());
  const running = runProgram(jarlab, "Hog");
  const megabytes = await peakMemory(browser, running);
  if ((await running).outcome !== "over_budget") throw new Error("the heap did not fill up");
  console.log(`A worker whose heap and files are full takes ${megabytes - before} MB, and the whole tab ${megabytes} MB`);
}

const results = await inNewBrowser(site, race);
await inNewBrowser(site, firstResult);
await inNewBrowser(site, memory);
site.close();
console.log(JSON.stringify(results));
