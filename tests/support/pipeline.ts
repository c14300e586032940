// Everything that Jarlab does, on a sample. The offline tests and the comparison with Firefox share it.

import { expect } from "@playwright/test";

import type { JarlabPage } from "./jarlab-page.ts";

export type Exports = Record<string, string>;

/** Gives each exported result under its name. Equal inputs give equal texts. */
export async function runPipeline(jarlab: JarlabPage, sample = "Lending library", timeout?: number): Promise<Exports> {
  const exports: Exports = {};
  await jarlab.openSample(sample);
  await expect(jarlab.verdict).toContainText("proved optimal");
  for (const title of ["Test plan as CSV", "Test plan as Markdown", "Graph as JSON", "Graph as SVG"]) {
    exports[title] = (await jarlab.export(title)).buffer.toString();
  }

  await jarlab.runTests(timeout);
  await expect(jarlab.runStatus).toContainText(/\d passed/);
  await expect(jarlab.runStatus).not.toContainText("failed");
  exports.Tests = JSON.stringify(await jarlab.testResults(), null, 1);

  await jarlab.judgeMutants(timeout);
  await expect(jarlab.score).toContainText(/The tests kill \d+ of \d+ mutants/);
  exports.Verdicts = (await jarlab.export("Verdicts as CSV")).buffer.toString();

  await jarlab.show("Selection");
  await expect(jarlab.page.locator(".chosen p")).toContainText("keep 100%");
  await jarlab.button("Export").click();
  exports.Selection = (await jarlab.download("Save selection.csv")).buffer.toString();

  return exports;
}
