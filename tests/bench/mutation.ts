// Mutation testing in Chromium on two workers, beside HotSpot on the same mutants. Argument: the folder of Commons CLI's suite.

import { rmSync } from "node:fs";
import { join } from "node:path";

import { WORK } from "../conformance/hotspot.ts";
import { mutateOnJarlab } from "../conformance/jarlab.ts";
import { judgeOnHotSpot, LIKE_PIT } from "../conformance/peer.ts";
import { serveSite } from "../support/site.ts";
import { inNewBrowser, median, rounded } from "./visit.ts";

const ROUNDS = 3;
const PATIENCE_MILLISECONDS = 600_000;
const [suite = ""] = process.argv.slice(2);
const site = await serveSite();

// Each time is that of a new browser's first run, from the click, with the download of the class library from this machine.
const sampleTimes = [];
for (let round = 0; round < ROUNDS; round++) {
  sampleTimes.push(
    await inNewBrowser(site, async (jarlab) => {
      await jarlab.openSample("Lending library");
      await jarlab.useWorkers(LIKE_PIT.processes);
      return jarlab.judgeMutants();
    }),
  );
}
console.log(`The lending library is judged in ${median(sampleTimes)} s (${sampleTimes.map(rounded).join(", ")})`);

const exported = join(WORK, "bench-mutants");
rmSync(exported, { recursive: true, force: true });
const report = mutateOnJarlab(suite, exported);
const ours = await inNewBrowser(site, async (jarlab) => {
  await jarlab.drop([suite]);
  await jarlab.useWorkers(LIKE_PIT.processes);
  const seconds = await jarlab.judgeMutants(PATIENCE_MILLISECONDS);
  const mutants = Object.values((await jarlab.mutationReport()).files).flatMap((file) => file.mutants);
  const statuses = new Map(mutants.map((mutant) => [mutant.id, mutant.status]));
  const named: Record<string, string> = { killed: "Killed", timeout: "Timeout", survived: "Survived", not_covered: "NoCoverage" };
  const differing = report.mutants.filter((mutant) => statuses.get(mutant.id) !== named[mutant.verdict]);
  if (differing.length > 0) throw new Error(`${differing.length} verdicts in the page differ from the command line's`);
  return rounded(seconds);
});
const theirs = await judgeOnHotSpot(suite, report, exported);
const timeouts = [...theirs.verdicts.values()].filter(({ verdict }) => verdict === "timeout").length;
console.log(
  `Commons CLI, ${report.mutants.length} mutants: Jarlab ${ours} s, HotSpot ${rounded(theirs.seconds)} s (${timeouts} timeouts), ratio ${(ours / theirs.seconds).toFixed(2)}`,
);
site.close();
console.log(JSON.stringify({ "commons-cli": { jarlab: ours, peer: rounded(theirs.seconds) } }));
