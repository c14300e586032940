// Drops each graph of a folder of benchmarks, and checks the page's answer against the known optimum.
//
// The folder holds optima.csv, with the columns `name` and `cost`, and graphs/NAME.json.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { serveSite } from "../support/site.ts";
import { rounded, visit } from "./visit.ts";

/** The page shows four decimals, and the table has six. */
const TOLERANCE = 0.0000505;

const folder = process.argv[2] ?? ".";
const lines = readFileSync(join(folder, "optima.csv"), "utf8").trim().split(/\r?\n/);
const [header = [], ...rows] = lines.map((line) => line.split(","));

const site = await serveSite();
const results: Record<string, object> = {};
for (const row of rows) {
  const [name, optimum] = [String(row[header.indexOf("name")]), Number(row[header.indexOf("cost")])];
  const { classes, cost, proof } = await visit(site, [join(folder, "graphs", `${name}.json`)]);
  const isRight = proof !== null && Math.abs(cost - optimum) <= TOLERANCE;
  results[name] = { classes, optimum, cost, proof: proof && rounded(proof), isRight };
  if (!isRight) process.exitCode = 1;
}
site.close();
console.table(results);
console.log(JSON.stringify(results));
