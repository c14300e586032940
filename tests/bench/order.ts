// From the drop of a JAR to its proved order, beside the time that jdeps takes to list the dependencies.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { DIST, serveSite } from "../support/site.ts";
import { median, visit, workloadName } from "./visit.ts";

const ROUNDS = 7;

function jdepsSeconds(jar: string): number {
  // jdeps refuses a multi-release JAR, as Guava is, unless it is told which release to read.
  const options = ["-v", "-filter:none", "--multi-release", "base", jar];
  const start = performance.now();
  const listing = execFileSync("jdeps", options, { maxBuffer: 1 << 30 });
  const seconds = (performance.now() - start) / 1000;
  if (!listing.includes(" -> ")) throw new Error(`jdeps listed no dependency of ${jar}`);
  return seconds;
}

function gzippedKilobytes(isCounted: (name: string) => boolean): number {
  const files = readdirSync(DIST, { withFileTypes: true }).filter((entry) => entry.isFile() && isCounted(entry.name));
  return Math.round(files.reduce((sum, { name }) => sum + gzipSync(readFileSync(join(DIST, name))).length, 0) / 1000);
}

const site = await serveSite();
const results: Record<string, { jarlab: number; peer: number }> = {};
for (const jar of process.argv.slice(2)) {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const { proof, verdict } = await visit(site, [jar]);
    if (proof === null) throw new Error(`${jar}: ${verdict}`);
    ours.push(proof);
    theirs.push(jdepsSeconds(jar));
  }
  const [name, jarlab, peer] = [workloadName(jar), median(ours), median(theirs)];
  results[name] = { jarlab, peer };
  console.log(`${name}: Jarlab ${jarlab} s, jdeps ${peer} s, ratio ${(jarlab / peer).toFixed(2)} (medians of ${ROUNDS})`);
}
site.close();

const [paint, page, worker] = [/^index\.html/, /^page/, /^worker/].map((names) => gzippedKilobytes((name) => names.test(name)));
console.log(`Gzipped: ${paint} kB for the first paint, ${page} kB more until the page takes files, and ${worker} kB for the worker, which loads last`);
console.log(JSON.stringify(results));
