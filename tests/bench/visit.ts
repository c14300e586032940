// One visit: a new browser opens the page, files are dropped on it, and the page's own clock times the answer.

import { execFile } from "node:child_process";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { type Browser, chromium } from "@playwright/test";

import { JarlabPage } from "../support/jarlab-page.ts";
import { contextOptions, launchOptions, type Site } from "../support/site.ts";

const PATIENCE_SECONDS = 300;

/** Times are in seconds from the drop. */
export interface Timing {
  /** Until an order and its bound are on the screen. */
  order: number;
  /** Until the page says "proved optimal"; null if the work budget ended first. */
  proof: number | null;
  /** The longest that the page's own thread was busy. The browser reports nothing under 50 ms. */
  longestTask: number;
}

export interface Visit extends Timing {
  verdict: string;
  classes: number;
  dependencies: number;
  cost: number;
  /** The peak resident memory of the tab's process, worker included, if it was asked for. */
  megabytes?: number;
}

declare global {
  interface Window {
    timing: Promise<Timing>;
  }
}

export async function inNewBrowser<T>(site: Site, action: (jarlab: JarlabPage, browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(launchOptions);
  try {
    const jarlab = new JarlabPage(await browser.newPage(contextOptions), site.address);
    await jarlab.visit();
    return await action(jarlab, browser);
  } finally {
    await browser.close();
  }
}

export function visit(site: Site, paths: string[], { watchMemory = false } = {}): Promise<Visit> {
  return inNewBrowser(site, async (jarlab, browser) => {
    // About the time that a person needs to find a file.
    await sleep(1000);
    await jarlab.page.evaluate(startStopwatch, PATIENCE_SECONDS);
    await jarlab.drop(paths);
    const timing = jarlab.page.evaluate(() => window.timing);
    const [times, megabytes] = await Promise.all([timing, watchMemory ? peakMemory(browser, timing) : undefined]);
    const figure = async (title: string) => Number((await jarlab.figure(title).innerText()).replaceAll(",", ""));
    const figures = { classes: await figure("Classes"), dependencies: await figure("Dependencies"), cost: await figure("Cost") };
    if (jarlab.faults.length > 0) throw new Error(jarlab.faults.join("\n"));
    return { ...times, ...figures, verdict: await jarlab.verdict.innerText(), megabytes };
  });
}

/** Runs in the page. It names no inner function, since tsx would wrap that in a call which the page lacks. */
function startStopwatch(patience: number): void {
  window.timing = (async () => {
    let longestTask = 0;
    await new Promise((dropped) => addEventListener("drop", dropped, { capture: true }));
    const start = performance.now();
    new PerformanceObserver((tasks) => {
      longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration / 1000));
    }).observe({ type: "longtask" });
    for (let order; performance.now() - start < patience * 1000; ) {
      await new Promise(requestAnimationFrame);
      const [refusal, verdict, searching] = ["[role=alert]", ".verdict", ".search progress"].map((part) => document.querySelector(part));
      if (refusal) throw new Error(refusal.textContent);
      if (!verdict) continue;
      // A timer set in a frame's callback fires once that frame is painted.
      await new Promise((painted) => setTimeout(painted));
      const now = (performance.now() - start) / 1000;
      order ??= now;
      if (!searching) return { order, proof: verdict.classList.contains("proved") ? now : null, longestTask };
    }
    throw new Error(`no answer within ${patience} s`);
  })();
}

export async function peakMemory(browser: Browser, until: Promise<unknown>): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const ended = until.then(() => true);
  let kilobytes = 0;
  for (let isLast = false; !isLast; ) {
    isLast = await Promise.race([ended, sleep(100, false)]);
    const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", tabs.join(",")]);
    kilobytes = Math.max(kilobytes, ...stdout.trim().split(/\s+/).map(Number));
  }
  return Math.round(kilobytes / 1024);
}

/** `guava` for `…/guava-33.5.0-jre.jar`. */
export function workloadName(path: string): string {
  return basename(path).replace(/(-[\d.]+(-jre)?)?\.jar$/, "");
}

export function rounded(seconds: number): number {
  return Number(seconds.toFixed(3));
}

export function median(values: number[]): number {
  return rounded(values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN);
}
