// Checks that no result depends on the compiler, on the page or the command line.
// Arguments: laid-out suites, `generated`, or `mutants` and then a suite.

import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";

import { inNewBrowser } from "../bench/visit.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { generatedProject, TIERS, visitWithCompiler } from "../support/tiers.ts";
import { WORK } from "./hotspot.ts";
import { countDifferences, mutateOnJarlab, type Report, runOnJarlab } from "./jarlab.ts";

const PROGRAMS = 200;
/** The interpreter would take a quarter of an hour over four performance tests. So they end early, at the same step in each tier. */
const BUDGET_IN_MILLIONS = "500";
const PATIENCE_MILLISECONDS = 7_200_000;
const site = await serveSite();

/** The interpreter comes first. `check` says whether all is well. */
async function inEachTier(suite: string, check: (jarlab: JarlabPage, title: string) => Promise<boolean>): Promise<void> {
  for (const tier of TIERS) {
    await inNewBrowser(site, async (jarlab) => {
      await visitWithCompiler(jarlab, tier);
      await jarlab.drop([suite]);
      if (!(await check(jarlab, `${basename(suite)}, compiling ${tier}`))) process.exitCode = 1;
      if (jarlab.faults.length > 0) throw new Error(jarlab.faults.join("\n"));
    });
  }
}

/** `run` gives a command's report. Each has to equal that of the first tier. */
function onTheCommandLine<T>(suite: string, run: () => T, count: (title: string, found: T, interpreted: T) => number): void {
  let interpreted: T | undefined;
  for (const tier of TIERS) {
    process.env.JARLAB_COMPILER = tier;
    const [title, found] = [`${basename(suite)}, compiling ${tier} on the command line`, run()];
    const differences = count(title, found, (interpreted ??= found));
    console.log(`${title}: ${differences} differ.`);
    if (differences > 0) process.exitCode = 1;
  }
}

/** Prints the first few. */
function countUnequal(some: unknown[], others: unknown[]): number {
  const unequal = some.map((it, index) => [it, others[index]]).filter(([one, other]) => !isDeepStrictEqual(one, other));
  for (const pair of unequal.slice(0, 3)) console.log(pair.map((it) => `  ${JSON.stringify(it)}`).join("\n"));
  return unequal.length;
}

async function compareTests(suite: string, isRight: (report: Report) => boolean): Promise<void> {
  let interpreted: Report | undefined;
  await inEachTier(suite, async (jarlab, title) => {
    await jarlab.show("Tests");
    await jarlab.button("Settings").click();
    await jarlab.page.getByLabel("Step budget").fill(BUDGET_IN_MILLIONS);
    await jarlab.runTests(PATIENCE_MILLISECONDS);
    const report = await jarlab.testResults<Report>();
    interpreted ??= report;
    const differences = countDifferences(title, interpreted, report);
    console.log(`${title}: ${await jarlab.runStatus.innerText()} ${differences} tests differ.`);
    return differences === 0 && isRight(report);
  });
  const run = (): Report => runOnJarlab(suite, ["--profiles", "--step-budget", `${BUDGET_IN_MILLIONS}000000`]);
  onTheCommandLine(suite, run, (title, found, own) => countDifferences(title, interpreted ?? own, found));
}

async function compareVerdicts(suite: string): Promise<void> {
  let interpreted: unknown[] | undefined;
  await inEachTier(suite, async (jarlab, title) => {
    const seconds = await jarlab.judgeMutants(PATIENCE_MILLISECONDS);
    const mutants = Object.values((await jarlab.mutationReport()).files).flatMap((file) => file.mutants);
    interpreted ??= mutants;
    const differences = countUnequal(interpreted, mutants);
    console.log(`${title}: ${mutants.length} mutants in ${seconds.toFixed(1)} s. ${differences} differ in their verdict, tests or failure.`);
    return differences === 0;
  });
  onTheCommandLine(suite, () => mutateOnJarlab(suite, undefined).mutants, (_, found, own) => countUnequal(own, found));
}

const pending = process.argv.slice(2);
for (let suite = pending.shift(); suite !== undefined; suite = pending.shift()) {
  if (suite === "mutants") {
    await compareVerdicts(pending.shift() ?? "");
  } else if (suite === "generated") {
    rmSync(join(WORK, suite), { recursive: true, force: true });
    await compareTests(generatedProject(PROGRAMS, join(WORK, suite)), (report) => report.tests.every((test) => test.outcome === "passed"));
  } else {
    await compareTests(suite, () => true);
  }
}
site.close();
