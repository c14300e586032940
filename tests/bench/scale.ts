// Time, memory and responsiveness on large programs.

import { serveSite } from "../support/site.ts";
import { rounded, visit, workloadName } from "./visit.ts";

const site = await serveSite();
const results: Record<string, object> = {};
for (const jar of process.argv.slice(2)) {
  const { classes, dependencies, order, proof, longestTask, megabytes, verdict } = await visit(site, [jar], { watchMemory: true });
  const times = { order: rounded(order), proof: proof && rounded(proof), longestTask: rounded(longestTask) };
  results[workloadName(jar)] = { classes, dependencies, ...times, megabytes, verdict };
}
site.close();
console.table(results);
console.log(JSON.stringify(results));
