// From the key to the verdicts, for an edit to one test class.

import { TestEditor } from "../support/editor.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";

/** Any JUnit 5 class can take it. It changes the class, so all of the class's tests run on the survivors again. */
const TEST = "\n\n    @org.junit.jupiter.api.Test\n    void addedByTheBenchmark() {\n        org.junit.jupiter.api.Assertions.assertEquals(2, 1 + 1);\n    }";

/**
 * On an open project with the sources of its JUnit 5 tests. It edits the test class of the survivor that most tests reach. The key comes once
 * the compiler and the judges are warm, as it does after a person has typed, and the page's own clock takes the time until the survivors have their verdicts.
 */
export async function secondsToVerdicts(jarlab: JarlabPage): Promise<number> {
  const editor = new TestEditor(jarlab);
  await jarlab.judgeMutants(0);
  const mutants = Object.values((await jarlab.mutationReport()).files).flatMap(({ mutants }) => mutants);
  const [survivor] = mutants.filter(({ status }) => status === "Survived").toSorted((a, b) => (b.coveredBy?.length ?? 0) - (a.coveredBy?.length ?? 0));
  if (!survivor) throw new Error("No mutant survives.");
  const opened = performance.now();
  await editor.open(survivor.id);
  await editor.type(TEST);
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
  console.log(`${await editor.source.getAttribute("aria-label")}, warm ${warm} s after it opened: compiled ${compiled} s after the key, the survivors judged after ${first} s, and all mutants after ${last} s.`);
  return verdicts;
}
