// Compares covered lines and branches with JaCoCo's. Arguments: a laid-out suite, JaCoCo's agent, and its command line.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { ROOT, runOnHotSpot } from "./hotspot.ts";
import { runOnJarlab } from "./jarlab.ts";

const TOLERANCE = 0.01;

interface Line {
  isCovered: boolean;
  branches: number;
  taken: number;
}

const [suite = "", agent = "", reporter = ""] = process.argv.slice(2);

/** By `package/File.java:line`. */
async function jacocoLines(): Promise<Map<string, Line>> {
  const [data, xml] = [join(ROOT, "target/jacoco.exec"), join(ROOT, "target/jacoco.xml")];
  rmSync(data, { force: true });
  await runOnHotSpot(suite, [], [`-javaagent:${agent}=destfile=${data}`]);
  execFileSync("java", ["-jar", reporter, "report", data, "--classfiles", join(suite, "target/classes"), "--xml", xml, "--quiet"]);
  const lines = new Map<string, Line>();
  let [folder, file] = ["", ""];
  const elements = /<package name="(.*?)"|<sourcefile name="(.*?)"|<line nr="(\d+)" mi="\d+" ci="(\d+)" mb="(\d+)" cb="(\d+)"/g;
  for (const [, packageName, fileName, line, covered, missed, taken] of readFileSync(xml, "utf8").matchAll(elements)) {
    [folder, file] = [packageName ?? folder, fileName ?? file];
    if (line) lines.set(`${folder}/${file}:${line}`, { isCovered: Number(covered) > 0, branches: Number(missed) + Number(taken), taken: Number(taken) });
  }
  return lines;
}

function jarlabLines(): Map<string, Line> {
  const lines = new Map<string, Line>();
  for (const owner of runOnJarlab(suite).classes) {
    const at = (number: number): Line => {
      const place = `${[...owner.name.split(".").slice(0, -1), owner.source_file].join("/")}:${number}`;
      const line = lines.get(place) ?? { isCovered: false, branches: 0, taken: 0 };
      lines.set(place, line);
      return line;
    };
    owner.missed_lines.forEach(at);
    for (const number of owner.covered_lines) at(number).isCovered = true;
    for (const branch of owner.branches) {
      at(branch.line).branches += 1;
      at(branch.line).taken += Number(branch.taken > 0);
    }
  }
  return lines;
}

const [theirs, ours] = [await jacocoLines(), jarlabLines()];
const differences = { lines: 0, branches: 0 };
const totals = { lines: 0, branches: 0, filteredLines: [...ours.keys()].filter((place) => !theirs.has(place)).length, filteredBranches: 0 };
for (const [place, their] of theirs) {
  const our = ours.get(place) ?? { isCovered: false, branches: 0, taken: 0 };
  totals.lines += 1;
  if (our.isCovered !== their.isCovered) {
    differences.lines += 1;
    console.log(`${place}: covered ${our.isCovered ? "here only" : "in JaCoCo only"}`);
  }
  // Where JaCoCo counts fewer branches, it has filtered a construct of the compiler's.
  if (our.branches > their.branches) {
    totals.filteredBranches += our.branches;
    continue;
  }
  totals.branches += their.branches;
  differences.branches += Math.abs(our.taken - their.taken);
  if (our.taken !== their.taken) console.log(`${place}: ${our.taken} branches taken here, ${their.taken} in JaCoCo`);
}
for (const kind of ["lines", "branches"] as const) {
  const share = differences[kind] / totals[kind];
  console.log(`${differences[kind]} of ${totals[kind]} ${kind} differ (${(share * 100).toFixed(2)}%).`);
  if (!(share <= TOLERANCE)) process.exitCode = 1;
}
console.log(`Left aside, since JaCoCo filters them: ${totals.filteredLines} lines and ${totals.filteredBranches} branches.`);
