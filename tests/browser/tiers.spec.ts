// Nothing that a user can see may depend on whether code is interpreted or compiled.

import type { Report } from "../conformance/jarlab.ts";
import { builtProject } from "../support/inputs.ts";
import { expect, test } from "../support/test.ts";
import { generatedProject, TIERS, visitWithCompiler, watchCompiler } from "../support/tiers.ts";

const PROGRAMS = 12;

test("generated programs give HotSpot's sums, and the same steps, profiles and output in every tier", async ({ jarlab }, info) => {
  const project = generatedProject(PROGRAMS, info.outputPath());
  const [reports, hasCompiled]: [Report[], () => boolean] = [[], watchCompiler(jarlab.page)];
  for (const tier of TIERS) {
    await visitWithCompiler(jarlab, tier);
    // The same files would bring the last run's results back.
    if (reports.length > 0) await jarlab.deleteProject();
    await jarlab.drop([project]);
    await jarlab.runTests();
    reports.push(await jarlab.testResults<Report>());
    expect(hasCompiled()).toBe(tier !== "never");
  }
  expect(reports[0]?.tests.map((it) => it.outcome)).toEqual(Array(PROGRAMS + 11).fill("passed"));
  expect(reports.slice(1)).toEqual([reports[0], reports[0]]);
});

test("a mutant takes effect in code that is compiled and inlined already", async ({ jarlab }, info) => {
  const hasCompiled = watchCompiler(jarlab.page);
  await jarlab.useWorkers(1);
  await jarlab.drop([builtProject("hot", info.outputPath())]);
  await jarlab.judgeMutants();
  expect(hasCompiled()).toBe(true);
  const mutants = Object.values((await jarlab.mutationReport()).files).flatMap((file) => file.mutants);
  const sums = mutants.map((mutant) => /but was: <(-?\d+)>/.exec(mutant.statusReason ?? "")?.[1]);
  // In turn: `high` for `low`, `low` for `high`, `down` for `up`, `up` for `down`, and `last` for `first`.
  expect(sums).toEqual(expect.arrayContaining(["-40000", "-20000", "-120000", "60000", "840000"]));
});
