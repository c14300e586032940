// The classic mutants on two workers, in Chromium and on the command line, beside PIT on two threads.
// Arguments: the folders of laid-out suites or of built projects.

import { describe, isDead, mutateOnJarlab, type MutationReport, testClassesOf } from "../conformance/jarlab.ts";
import { counterparts, differs } from "../conformance/pit-pairs.ts";
import { pitMutants, runPit, sameScope, testPatterns, THREADS, type Workload, workloadOf } from "../conformance/pit-run.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { serveSite } from "../support/site.ts";
import { geometricMean, medians, secondsOf } from "./rounds.ts";
import { inNewBrowser } from "./visit.ts";

const site = await serveSite();

async function fill(jarlab: JarlabPage, label: string, items: string[]): Promise<void> {
  await jarlab.page.getByLabel(label).fill(items.join(", "));
  await jarlab.page.keyboard.press("Tab");
}

/** The time is that of a new browser's first run, from the click, with the download of the class library from this machine. */
async function onThePage(jarlab: JarlabPage, suite: string, workload: Workload, expected: MutationReport): Promise<number> {
  await jarlab.useWorkers(THREADS);
  await jarlab.drop([suite]);
  await jarlab.show("Tests");
  await jarlab.button("Settings").click();
  await fill(jarlab, "Include classes", testPatterns(workload));
  await fill(jarlab, "Exclude classes", workload.excludedTests);
  await jarlab.chooseFamilies("Classic");
  await jarlab.page.getByLabel("Ignore noise").uncheck();
  await fill(jarlab, "Mutate only", [workload.package]);
  const seconds = await jarlab.judgeMutants(0);
  const mutants = Object.values((await jarlab.mutationReport()).files).flatMap((file) => file.mutants);
  const dead = new Set(mutants.filter((it) => isDead(it.status.toLowerCase())).map((it) => it.id));
  const differing = expected.mutants.filter((it) => isDead(it.verdict) !== dead.has(it.id));
  if (differing.length > 0) throw new Error(`The page and the command line differ on ${differing.map(describe).join(", ")}.`);
  return seconds;
}

function compareVerdicts(suite: string, { mutants, tests }: MutationReport): void {
  const theirs = pitMutants(suite);
  const pairs = counterparts(theirs, mutants);
  const differing = [...pairs].filter(differs);
  const lost = tests.filter((test) => test.outcome === "over_budget" || test.outcome === "unsupported");
  console.log(`  ${tests.length} tests, of which ${lost.length} cannot run here. Jarlab has ${mutants.length} mutants and PIT ${theirs.length}.`);
  console.log(`  Of ${pairs.size} pairs, ${differing.length} differ in their verdict.`);
  for (const [their, our] of differing) console.log(`    ${describe(our)}: ${our.verdict}, and ${their.status} for PIT`);
}

const results: Record<string, { jarlab: number; commandLine: number; peer: number }> = {};
for (const suite of process.argv.slice(2)) {
  const workload = workloadOf(suite);
  let report: MutationReport = { mutants: [], tests: [] };
  const options = ["--operators", "classic", "--jobs", String(THREADS), ...sameScope(suite)];
  const times = await medians({
    commandLine: () => secondsOf(() => (report = mutateOnJarlab(suite, undefined, options))),
    jarlab: () => inNewBrowser(site, (jarlab) => onThePage(jarlab, suite, workload, report)),
    peer: () => runPit(suite, testClassesOf(report.tests)),
  });
  const speed = (times.peer / times.jarlab).toFixed(1);
  console.log(`${workload.title}: the page ${times.jarlab} s, the command line ${times.commandLine} s, PIT ${times.peer} s. The page is ${speed} times as fast.`);
  compareVerdicts(suite, report);
  results[workload.title] = times;
}
site.close();
console.log(`In the geometric mean, the page is ${geometricMean(Object.values(results).map(({ jarlab, peer }) => peer / jarlab))} times as fast.`);
console.log(JSON.stringify(results));
