// From the key to the verdicts, for an edit to one test class.

import { TestEditor } from "../support/editor.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";

/**
 * On an open project with the sources of its JUnit 5 tests. It opens the test class of the survivor that most tests reach, and adds
 * a test that calls one of those. The key comes once the compiler and the judges are warm, as it does after a person has typed.
 * The page's own clock takes the time until that survivor has its verdict, and the others that can be switched in have met the new test.
 */
export async function secondsToVerdicts(jarlab: JarlabPage): Promise<number> {
  const editor = new TestEditor(jarlab);
  await jarlab.judgeMutants(0);
  const report = await jarlab.mutationReport();
  const mutants = Object.values(report.files).flatMap(({ mutants }) => mutants);
  const [survivor] = mutants.filter(({ status }) => status === "Survived").toSorted((a, b) => (b.coveredBy?.length ?? 0) - (a.coveredBy?.length ?? 0));
  if (!survivor) throw new Error("No mutant survives.");
  const opened = performance.now();
  await editor.open(survivor.id);
  const label = (await editor.source.getAttribute("aria-label")) ?? "";
  const own = new RegExp(`^${/(\w+)\.java$/.exec(label)?.[1]}\\.(\\w+)$`);
  const names = Object.values(report.testFiles ?? {}).flatMap(({ tests }) => tests.filter(({ id }) => survivor.coveredBy?.includes(id)).map(({ name }) => name));
  const method = names.map((name) => own.exec(name.replace("#", ".").split(".").slice(-2).join("."))?.[1]).find(Boolean);
  if (!method) throw new Error(`No test without parameters reaches the survivor in the ${label}.`);
  await editor.type(`\n\n    @org.junit.jupiter.api.Test\n    void addedByTheBenchmark() throws Exception {\n        ${method}();\n    }`);
  await editor.warm();
  const warming = (performance.now() - opened) / 1000;
  const clock = await editor.result.evaluateHandle((result) => {
    const times: Record<string, number> = {};
    let start = 0;
    addEventListener("keydown", ({ timeStamp }) => (start = timeStamp), true);
    new MutationObserver(() => (times[result.dataset.stage ?? ""] ??= (performance.now() - start) / 1000)).observe(result, { attributeFilter: ["data-stage"] });
    return times;
  });
  await editor.run("judged", "rejected");
  const { running, checking, judged } = await clock.jsonValue();
  if (running === undefined || judged === undefined) throw new Error(await editor.result.innerText());
  const verdicts = checking ?? judged;
  const [warm, compiled, first, last] = [warming, running, verdicts, judged].map((seconds) => seconds.toFixed(2));
  console.log(`${label}, warm ${warm} s after it opened: compiled ${compiled} s after the key, the first verdicts after ${first} s, and all mutants after ${last} s.`);
  return verdicts;
}
