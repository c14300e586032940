// From the key to the verdicts, for tests that kill survivors of Commons CLI.

import { TestEditor } from "../support/editor.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";

/** By the survivor's id. Each has `==` for `equals`, and hundreds of tests reach it, so its test class is among the heaviest. */
const KILLERS = {
  ey8mrk4peht8v: `assertTrue(CommandLine.builder().addOption(new Option("a", "all", false, "")).get().hasOption(new String("all")));`,
  eh45wvm21t8gv: `assertEquals(1, new DefaultParser().parse(new Options(), new String[] { new String("--"), "-x" }).getArgs().length);`,
};

/**
 * The key comes once the compiler and the judges are warm, as it does after a person has typed. The page's own clock takes
 * the time until that survivor has its verdict, and the others that can be switched in have met the new test.
 */
async function timeEdit(editor: TestEditor, survivor: string, assertion: string): Promise<number> {
  const opened = performance.now();
  await editor.open(survivor);
  await editor.type(`\n\n    @org.junit.jupiter.api.Test\n    void addedByTheBenchmark() throws Exception {\n        org.junit.jupiter.api.Assertions.${assertion}\n    }`);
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
  const [{ running, checking, judged }, result] = [await clock.jsonValue(), await editor.result.innerText()];
  if (running === undefined || judged === undefined || !/This mutant .*killed now/.test(result)) throw new Error(result);
  const verdicts = checking ?? judged;
  const [warm, compiled, first, last] = [warming, running, verdicts, judged].map((seconds) => seconds.toFixed(2));
  const label = await editor.source.getAttribute("aria-label");
  console.log(`${label}, warm ${warm} s after it opened: compiled ${compiled} s after the key, the new kills after ${first} s, and all mutants after ${last} s.`);
  return verdicts;
}

/** The slowest of the edits, each in a page that `inOpenProject` gives with the project and its tests' sources open. */
export async function secondsToVerdicts(inOpenProject: (action: (jarlab: JarlabPage) => Promise<number>) => Promise<number>): Promise<number> {
  const times = [];
  for (const [survivor, assertion] of Object.entries(KILLERS)) {
    times.push(
      await inOpenProject(async (jarlab) => {
        await jarlab.judgeMutants(0);
        return timeEdit(new TestEditor(jarlab), survivor, assertion);
      }),
    );
  }
  return Math.max(...times);
}
