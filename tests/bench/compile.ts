// Compiles sources in Chromium beside a cold javac, and then times an edit. Arguments: a folder of libraries, and JARs of sources.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { unzipSync } from "fflate";

import { bundled, WORK } from "../conformance/hotspot.ts";
import { writeFolder } from "../support/inputs.ts";
import { serveSite } from "../support/site.ts";
import { secondsToVerdicts } from "./editing.ts";
import { inNewBrowser, median, rounded, visit } from "./visit.ts";

const ROUNDS = 3;
const PATIENCE_MILLISECONDS = 300_000;
const [libraries = "", ...jars] = process.argv.slice(2);
const site = await serveSite();

function coldJavac(): number {
  const folder = join(WORK, "javac");
  const sources = Object.fromEntries(jars.flatMap((jar) => Object.entries(unzipSync(readFileSync(jar), { filter: ({ name }) => name.endsWith(".java") }))));
  rmSync(folder, { recursive: true, force: true });
  writeFolder(folder, sources);
  const classPath = [join(libraries, "*"), ...bundled("junit5")].join(":");
  const start = performance.now();
  execFileSync("javac", ["-g", "-proc:none", "-nowarn", "-cp", classPath, "-d", "classes", ...Object.keys(sources)], { cwd: folder, stdio: "pipe" });
  return rounded((performance.now() - start) / 1000);
}

const [ours, theirs]: [number[], number[]] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  ours.push(rounded((await visit(site, [...jars, libraries])).order));
  theirs.push(coldJavac());
}
const [jarlab, peer] = [median(ours), median(theirs)];
console.log(`From the drop to the order: Jarlab ${jarlab} s (${ours.join(", ")}), javac ${peer} s (${theirs.join(", ")}), ratio ${(jarlab / peer).toFixed(2)}.`);

const edit = rounded(
  await secondsToVerdicts((action) =>
    inNewBrowser(site, async (page) => {
      await page.drop([...jars, libraries]);
      await page.verdict.waitFor({ timeout: PATIENCE_MILLISECONDS });
      return action(page);
    }),
  ),
);
console.log(`From the key to the verdicts of an edited test: ${edit} s.`);
site.close();
console.log(JSON.stringify({ "commons-cli": { jarlab, peer }, edit: { jarlab: edit } }));
