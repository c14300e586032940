// Checks that the page gives the command line's results, to the step and the probe. Arguments: laid-out suites.

import { basename } from "node:path";

import { chromium } from "@playwright/test";

import { JarlabPage } from "../support/jarlab-page.ts";
import { contextOptions, launchOptions, serveSite } from "../support/site.ts";
import { countDifferences, type Report, runOnJarlab } from "./jarlab.ts";

const PATIENCE_MILLISECONDS = 3_600_000;

const [site, browser] = [await serveSite(), await chromium.launch(launchOptions)];
for (const suite of process.argv.slice(2)) {
  const jarlab = new JarlabPage(await browser.newPage(contextOptions), site.address);
  await jarlab.visit();
  await jarlab.drop([suite]);
  await jarlab.runTests(PATIENCE_MILLISECONDS);
  const [status, inBrowser] = [await jarlab.runStatus.innerText(), await jarlab.testResults<Report>()];
  await jarlab.page.close();
  const [alone, together] = [runOnJarlab(suite, ["--profiles", "--jobs=1"]), runOnJarlab(suite, ["--profiles", "--jobs=4"])];
  const [jobs, page] = [countDifferences("4 jobs", alone, together), countDifferences("the page", alone, inBrowser)];
  console.log(`${basename(suite)}: ${status} From one native job, ${jobs} tests differ on four jobs, and ${page} in the page.`);
  if (jobs + page + jarlab.faults.length > 0) process.exitCode = 1;
}
await browser.close();
site.close();
